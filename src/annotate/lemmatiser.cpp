#include "reconcile/annotate/lemmatiser.h"

#include <map>

namespace reconcile {
namespace {

using Rule = Lemmatiser::Rule;
constexpr std::size_t longest_suffix = 5;

constexpr int context_count = longest_suffix + 2;

/// From the most telling, the whole word, to the tag alone.
WordId context_of(std::string_view lower, Tag tag, int rank) {
  if (rank == 0) return mix(mix(hash_bytes(lower), "word"_w), static_cast<WordId>(tag));
  const std::size_t size = std::min<std::size_t>(context_count - 1 - rank, lower.size());
  return mix(hash_bytes(lower.substr(lower.size() - size)), static_cast<WordId>(tag));
}

Rule rule_for(std::string_view form, std::string_view lemma, Tag tag) {
  const bool keeps_case =
      is_proper_noun(tag) || (is_capitalised(form) && is_capitalised(lemma) && is_any(tag, Tag::JJ, Tag::NN, Tag::NNS));
  const std::string base = keeps_case ? std::string(form) : lower_case(form);
  const auto shared = std::ranges::mismatch(base, lemma).in1 - base.begin();
  return {keeps_case, static_cast<std::uint8_t>(std::ssize(base) - shared), std::string(lemma.substr(shared))};
}

}  // namespace

void Lemmatiser::train(const std::vector<const Document*>& documents) {
  struct Votes {
    std::map<Rule, int> rules;
    WordId shorter = 0;

    [[nodiscard]] const Rule& best() const {
      return std::ranges::max_element(rules, {}, [](const auto& entry) { return entry.second; })->first;
    }
  };
  std::map<WordId, Votes> votes;
  for (const Document* document : documents) {
    for (int token = 0; token < document->size(); ++token) {
      if (document->lemmas[token].empty()) continue;
      const Rule rule = rule_for(document->form(token), document->lemmas[token], document->tags[token]);
      const std::string lower = lower_case(document->form(token));
      std::array<WordId, context_count> contexts{};
      for (int i = 0; i < context_count; ++i) contexts[i] = context_of(lower, document->tags[token], i);
      // Suffixes are for unknown words, which rare words predict best, so each word votes on them once.
      const bool is_new = !votes.contains(contexts[0]);
      for (int i = 0; i < (is_new ? count(contexts) : 1); ++i) {
        const bool fits_suffix = i == 0 || i + 1 == count(contexts) || rule.strip <= count(contexts) - 1 - i;
        if (!fits_suffix) break;
        Votes& of_context = votes[contexts[i]];
        ++of_context.rules[rule];
        of_context.shorter = i + 1 < count(contexts) ? contexts[i + 1] : 0;
      }
    }
  }
  std::vector<WordId> kept;
  for (const auto& [context, of_context] : votes) {
    const auto shorter = votes.find(of_context.shorter);
    if (shorter != votes.end() && shorter->second.best() == of_context.best()) continue;
    kept.push_back(context);
    rules_.push_back(of_context.best());
  }
  contexts_ = FeatureIndex(kept);
}

std::string Lemmatiser::lemma(std::string_view form, Tag tag) const {
  std::string lower = lower_case(form);
  for (int rank = 0; rank < context_count; ++rank) {
    const int found = contexts_[context_of(lower, tag, rank)];
    if (found < 0) continue;
    const Rule& rule = rules_[found];
    const std::string_view base = rule.keeps_case != 0 ? form : lower;
    if (rule.strip > base.size() || (rule.strip == base.size() && rule.append.empty())) continue;
    // A rule learned from another word must not cut a character in two.
    const bool cuts_character = rule.strip > 0 && (base[base.size() - rule.strip] & 0xC0) == 0x80;
    if (!cuts_character && (rule.append.empty() || (rule.append[0] & 0xC0) != 0x80))
      return std::string(base.substr(0, base.size() - rule.strip)) + rule.append;
  }
  return lower;
}

}  // namespace reconcile
