#include "reconcile/encoder/subwords.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "reconcile/core/files.h"
#include "reconcile/core/names.h"
#include "reconcile/core/text.h"
#include "reconcile/core/word.h"

namespace reconcile::encoder {
namespace {

enum class Run : std::uint8_t { letters, numbers, spaces, others };

Run run_of(CodePoint point) {
  if (point.is_letter()) return Run::letters;
  if (point.kind == CharKind::digit) return Run::numbers;
  // Unicode's White_Space, which leaves out most control and zero-width characters.
  const char32_t c = point.value;
  const bool is_space = c < 0xA0 ? (c >= '\t' && c <= '\r') || c == ' ' || c == 0x85
                                 : point.kind == CharKind::space && c != 0x200B && c != 0xFEFF;
  return is_space ? Run::spaces : Run::others;
}

/// No merge crosses a piece: a clitic, a run of one kind with at most one space before it, or other white space.
std::size_t piece_size(std::string_view text) {
  for (const std::string_view clitic : {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}) {
    if (text.starts_with(clitic)) return clitic.size();
  }
  const Run run = run_of(code_point_at(text, text[0] == ' ' && text.size() > 1 ? 1 : 0));
  std::size_t end = text[0] == ' ' ? 1 : 0;
  std::size_t last = 0;
  for (CodePoint point; end < text.size() && run_of(point = code_point_at(text, end)) == run; end += point.size)
    last = end;
  return run == Run::spaces && end < text.size() && last > 0 ? last : end;
}

/// The vocabulary writes each byte as a printable character.
std::array<std::string, 256> byte_symbols() {
  std::array<std::string, 256> symbols;
  int next_spare = 256;
  for (int byte = 0; byte < 256; ++byte) {
    const bool is_printable = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
    const int point = is_printable ? byte : next_spare++;
    symbols[byte] = point < 0x80
                        ? std::string{static_cast<char>(point)}
                        : std::string{static_cast<char>(0xC0 | point >> 6), static_cast<char>(0x80 | (point & 0x3F))};
  }
  return symbols;
}

}  // namespace

Subwords Subwords::read(const std::string& path) {
  Subwords subwords;
  try {
    const nlohmann::json json = nlohmann::json::parse(read_file(path));
    const nlohmann::json& vocabulary = json.at("model").at("vocab");
    subwords.opening = json.at("post_processor").at("cls").at(1);
    subwords.closing = json.at("post_processor").at("sep").at(1);
    std::ranges::transform(byte_symbols(), subwords.byte_ids_.begin(),
                           [&](const std::string& symbol) { return vocabulary.at(symbol).get<int>(); });
    for (const nlohmann::json& merge : json.at("model").at("merges")) {
      const std::string both =
          merge.is_string() ? merge.get<std::string>() : join(merge.get<std::vector<std::string>>(), " ");
      const std::string left = both.substr(0, both.find(' '));
      const std::string right = both.substr(both.find(' ') + 1);
      subwords.merges_.push_back(
          {{vocabulary.at(left), vocabulary.at(right)}, count(subwords.merges_), vocabulary.at(left + right)});
    }
  } catch (const nlohmann::json::exception&) {
    throw InputError({path}, "not a byte-level tokenizer", "use an encoder of the RoBERTa family");
  }
  std::ranges::sort(subwords.merges_, {}, &Merge::pair);
  return subwords;
}

void Subwords::encode(std::string_view text, std::vector<int>& ids) const {
  while (!text.empty()) {
    const std::size_t size = piece_size(text);
    encode_piece(text.substr(0, size), ids);
    text.remove_prefix(size);
  }
}

void Subwords::encode_piece(std::string_view piece, std::vector<int>& ids) const {
  const int first = count(ids);
  for (const unsigned char byte : piece) ids.push_back(byte_ids_[byte]);
  while (true) {
    const Merge* best = nullptr;
    int place = 0;
    for (int i = first; i + 1 < count(ids); ++i) {
      const std::array pair{ids[i], ids[i + 1]};
      const auto found = std::ranges::lower_bound(merges_, pair, {}, &Merge::pair);
      if (found == merges_.end() || found->pair != pair || (best != nullptr && found->rank >= best->rank)) continue;
      best = &*found;
      place = i;
    }
    if (best == nullptr) return;
    ids[place] = best->merged;
    ids.erase(ids.begin() + place + 1);
  }
}

bool Subwords::fits(int vocabulary) const {
  const auto is_known = [&](int id) { return id >= 0 && id < vocabulary; };
  return is_known(opening) && is_known(closing) && std::ranges::all_of(byte_ids_, is_known) &&
         std::ranges::all_of(merges_, is_known, &Merge::merged);
}

}  // namespace reconcile::encoder
