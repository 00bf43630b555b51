#include "reading.h"

#include "reconcile/accurate/inputs.h"
#include "reconcile/core/parallel.h"

namespace reconcile::accurate {
namespace {

// As in scripts/accurate/encoder.py. A window keeps only the states of its core.
constexpr int core = 446;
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

std::vector<int> core_edges(int subwords) {
  // The text's two ends need no margin, so the cores there are longer.
  const std::int64_t shared = subwords - 2 * margin;
  const std::int64_t windows = (shared + core - 1) / core;
  std::vector<int> edges{0};
  for (int window = 1; window < windows; ++window)
    edges.push_back(margin + static_cast<int>(shared * window / windows));
  if (subwords > 0) edges.push_back(subwords);
  return edges;
}

WordStates read_document(const Document& document, const encoder::Transformer& transformer, int frozen_layers,
                         const Head& head) {
  const Subwords split = split_words(document, transformer.subwords);
  const std::vector<int>& first_of = split.first_of_word;
  const int size = count(split.ids);
  const std::vector<int> edges = core_edges(size);
  WordStates states{{document.size(), Head::word_width}, {document.size(), Head::match_width}};
  parallel_for(count(edges) - 1, [&](int window) {
    const int start = std::max(0, edges[window] - margin);
    std::vector<int> ids{transformer.subwords.opening};
    ids.insert(ids.end(), split.ids.begin() + start, split.ids.begin() + std::min(size, edges[window + 1] + margin));
    ids.push_back(transformer.subwords.closing);

    // A word goes with the window whose core it begins in; the margin holds the rest of it.
    const auto word_at = [&](int subword) {
      return static_cast<int>(std::ranges::lower_bound(first_of, subword) - first_of.begin());
    };
    const TokenRange words{word_at(edges[window]), word_at(edges[window + 1])};
    const int first = first_of[words.begin];
    const Matrix of_subwords =
        transformer.run(ids, frozen_layers, {1 + first - start, 1 + first_of[words.end] - start});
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
