#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "reconcile/core/files.h"
#include "reconcile/core/names.h"
#include "reconcile/learn/word_vectors.h"

namespace reconcile {
namespace {

constexpr int most_dimensions = 4096;

class VectorReader {
 public:
  VectorReader(const std::string& path, int most_words)
      : source_(open_for_reading(path)), where_{path, 1}, most_words_(most_words) {}

  VectorFile read() {
    top_up();
    refuse_binary(rest_, where_.file);
    if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
    const std::optional<int> promised = read_header();
    const bool is_binary = promised && !next_line_is_text();
    const int wanted = std::min(most_words_, promised.value_or(most_words_));
    for (; count(file_.words) < wanted && !trim(rest_).empty(); top_up())
      is_binary ? read_binary_row() : read_text_row();
    if (promised && count(file_.words) < wanted)
      fail_truncated(fmt::format("it promises {} words and holds {}", *promised, file_.words.size()));
    if (promised && wanted == *promised && !trim(rest_).empty()) {
      throw InputError(where_,
                       fmt::format("there is more than the {} words of {} values that the first line promises",
                                   *promised, file_.vectors.columns),
                       "correct the first line");
    }
    if (file_.words.empty()) throw InputError({where_.file}, "holds no vectors", "give a word2vec or GloVe file");
    if (!std::ranges::all_of(file_.vectors.values, [](float value) { return std::isfinite(value); })) {
      throw InputError({where_.file}, "holds values that are not finite numbers", "export the vectors again");
    }
    file_.vectors.rows = count(file_.words);
    return std::move(file_);
  }

 private:
  /// Keeps more than the longest row in view, so that a file of gigabytes is never in memory whole.
  void top_up() {
    constexpr std::size_t longest_row = 1 << 18;
    if (rest_.size() > longest_row || std::feof(source_.get()) != 0) return;
    const std::size_t kept = rest_.size();
    bytes_.erase(0, bytes_.size() - kept).resize(4 * longest_row);
    bytes_.resize(kept + std::fread(&bytes_[kept], 1, bytes_.size() - kept, source_.get()));
    rest_ = bytes_;
  }

  [[noreturn]] void fail_truncated(std::string_view detail) const {
    throw InputError(where_, fmt::format("the vector file is truncated: {}", detail), "download or export it again");
  }

  /// word2vec begins with its size; GloVe has no header.
  std::optional<int> read_header() {
    std::string_view after = rest_;
    split_on_spaces(take_line(after), fields_);
    const auto words = fields_.size() == 2 ? parse_number<int>(fields_[0]) : std::nullopt;
    const auto dimensions = words ? parse_number<int>(fields_[1]) : std::nullopt;
    file_.vectors.columns = dimensions.value_or(count(fields_) - 1);
    if (file_.vectors.columns < 1 || file_.vectors.columns > most_dimensions) {
      throw InputError(where_, "not a vector file",
                       "give word2vec's binary or text format, or GloVe's text, uncompressed");
    }
    if (!dimensions) return std::nullopt;
    rest_ = after;
    ++where_.line;
    return words;
  }

  bool next_line_is_text() {
    std::string_view after = rest_;
    split_on_spaces(take_line(after), fields_);
    const auto is_number = [](std::string_view field) { return parse_number<double>(field).has_value(); };
    return count(fields_) > std::min(2, file_.vectors.columns) &&
           std::all_of(fields_.begin() + 1, fields_.end(), is_number);
  }

  void read_binary_row() {
    while (rest_.starts_with('\n')) rest_.remove_prefix(1);
    const std::size_t space = rest_.find(' ');
    const std::size_t size = file_.vectors.columns * sizeof(float);
    if (space == std::string_view::npos || rest_.size() - space - 1 < size)
      fail_truncated(fmt::format("word {} is cut short", file_.words.size() + 1));
    file_.words.emplace_back(rest_.substr(0, space));
    AlignedVector<float>& values = file_.vectors.values;
    values.resize(values.size() + file_.vectors.columns);
    std::memcpy(&values[values.size() - file_.vectors.columns], &rest_[space + 1], size);
    rest_.remove_prefix(space + 1 + size);
    ++where_.line;
  }

  void read_text_row() {
    split_on_spaces(take_line(rest_), fields_);
    // A few of GloVe's words hold spaces.
    int first_value = count(fields_);
    while (first_value > 1 && parse_number<double>(fields_[first_value - 1])) --first_value;
    if (!fields_.empty()) {
      if (count(fields_) - first_value != file_.vectors.columns) {
        throw InputError(where_,
                         fmt::format("the row has {} values where the others have {}", count(fields_) - first_value,
                                     file_.vectors.columns),
                         "every row is a word and the same number of values; the file may be truncated");
      }
      file_.words.emplace_back(fields_[0].begin(), fields_[first_value - 1].end());
      for (int i = first_value; i < count(fields_); ++i)
        file_.vectors.values.push_back(static_cast<float>(parse_number<double>(fields_[i]).value_or(0)));
    }
    ++where_.line;
  }

  File source_;
  std::string bytes_;
  std::string_view rest_;
  Location where_;
  int most_words_;
  std::vector<std::string_view> fields_;
  VectorFile file_;
};

}  // namespace

VectorFile read_vector_file(const std::string& path, int most_words) { return VectorReader(path, most_words).read(); }

}  // namespace reconcile
