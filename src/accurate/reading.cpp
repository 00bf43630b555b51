#include "reading.h"

#include "reconcile/accurate/inputs.h"
#include "reconcile/core/parallel.h"

namespace reconcile::accurate {
namespace {

// As in scripts/accurate/encoder.py. A window keeps the states of its core, and sees a margin on each side.
constexpr int core = 446;
constexpr int margin = 32;
constexpr int most_subwords = 8;
static_assert(core + 2 * margin + 2 <= encoder::Transformer::longest_window);
/// Far more than those subwords can hold. It bounds the time that one endless word takes.
constexpr std::size_t most_word_bytes = 256;

struct Subwords {
  std::vector<int> ids;
  std::vector<int> first_of_word;  ///< And last the number of ids.
};

Subwords split_words(const Document& document, const encoder::Subwords& tokenizer) {
  Subwords split;
  for (const std::string_view word : spell_words(document)) {
    const int first = split.first_of_word.emplace_back(count(split.ids));
    tokenizer.encode(word.substr(0, most_word_bytes), split.ids);
    split.ids.resize(std::clamp(count(split.ids), first + 1, first + most_subwords), tokenizer.closing);
  }
  split.first_of_word.push_back(count(split.ids));
  return split;
}

}  // namespace

WordStates read_document(const Document& document, const encoder::Transformer& transformer, int frozen_layers,
                         const Head& head) {
  const Subwords split = split_words(document, transformer.subwords);
  const std::vector<int>& first_of = split.first_of_word;
  const int size = count(split.ids);
  // The text's two ends need no margin, so the cores there are longer.
  const int shared = size - 2 * margin;
  const int windows = std::max(std::min(size, 1), (shared + core - 1) / core);
  WordStates states{{document.size(), Head::word_width}, {document.size(), Head::match_width}};
  parallel_for(windows, [&](int window) {
    const auto edge = [&](std::int64_t number) {
 return number == 0 ? 0 : number == windows ? size : margin + static_cast<int>(shared * number / windows); };
    const int start = std::max(0, edge(window) - margin);
    std::vector<int> ids{transformer.subwords.opening};
    ids.insert(ids.end(), split.ids.begin() + start, split.ids.begin() + std::min(size, edge(window + 1) + margin));
    ids.push_back(transformer.subwords.closing);

    // A word goes with the window whose core it begins in; the margin holds the rest of it.
    const auto word_at = [&](int subword) {
      return static_cast<int>(std::ranges::lower_bound(first_of, subword) - first_of.begin());
    };
    const TokenRange words{word_at(edge(window)), word_at(edge(window + 1))};
    const int first = first_of[words.begin];
    const Matrix of_subwords = transformer.run(ids, frozen_layers, {1 + first - start, 1 + first_of[words.end] - start});
    Matrix pooled(words.size(), of_subwords.columns);
    for (int word = words.begin; word < words.end; ++word) {
      const float share = 1 / static_cast<float>(first_of[word + 1] - first_of[word]);
      for (int subword = first_of[word]; subword < first_of[word + 1]; ++subword)
        add_scaled(pooled[word - words.begin], of_subwords[subword - first], share, pooled.columns);
    }
    const WordStates kept = head.keep(pooled);
    std::ranges::copy(kept.words.values, states.words[words.begin]);
    std::ranges::copy(kept.meanings.values, states.meanings[words.begin]);
  });
  return states;
}

}  // namespace reconcile::accurate
