#include "reconcile/ranker/candidates.h"

#include "reconcile/mentions/relations.h"

namespace reconcile::ranker {
namespace {

constexpr int near_for_pronoun = 36;
constexpr int near_for_noun = 24;
/// The log odds of coreferring that a mention needs. It needs more for a pair that shares no word and is two sentences
/// apart, and more again from three.
constexpr float least_odds = -4;
constexpr float least_odds_at_two = -2;
constexpr float least_odds_from_three = -1;

bool are_compatible(const DocumentFeatures& described, int antecedent, int anaphor) {
  const Profile& a = described.mentions[antecedent];
  const Profile& m = described.mentions[anaphor];
  return a.is_speech_pronoun() == m.is_speech_pronoun() && number_agreement(a, m) != Agreement::clash &&
         animacy_agreement(a, m) != Agreement::clash &&
         !genders_clash(described.facts[antecedent].gender, described.facts[anaphor].gender) && !a.range.nests(m.range);
}

/// Pairs that disagree so plainly, or are so unlikely, that they are not worth scoring.
bool is_hopeless(const DocumentFeatures& described, int antecedent, int anaphor, std::span<const float> in_chain) {
  const Profile& a = described.mentions[antecedent];
  const Profile& m = described.mentions[anaphor];
  if (described.facts[antecedent].lemma == described.facts[anaphor].lemma) return false;
  const int apart = m.sentence - a.sentence;
  const float needed = apart == 2 ? least_odds_at_two : least_odds_from_three;
  const auto is_unlikely = [&](int of) { return in_chain[of] < needed && !described.mentions[of].is_pronoun(); };
  if (apart >= 2 && (is_unlikely(antecedent) || is_unlikely(anaphor)) && !a.content.intersects(m.content)) return true;
  if (a.is_pronoun() && m.is_pronoun())
    return a.pronoun.group != m.pronoun.group && !a.is_speech_pronoun() && !m.is_speech_pronoun();
  // The name finder's types, and so a name's animacy, are often wrong.
  if (a.is_proper || m.is_proper) return false;
  if (!a.is_pronoun() && !m.is_pronoun() && described.facts[anaphor].kind != definite &&
      described.facts[anaphor].kind != demonstrative)
    return !a.content.intersects(m.content) && anaphor - antecedent > 4;
  // An animal is "it", and so is a party to a contract.
  const bool may_be_it = m.is(PronounGroup::it) && !a.is_pronoun() && a.determiner == Determiner::the;
  return (animacy_agreement(a, m) == Agreement::clash && !may_be_it) ||
         (number_agreement(a, m) == Agreement::clash && !a.is(PronounGroup::they) && !m.is(PronounGroup::they) &&
          !a.is(PronounGroup::we) && !m.is(PronounGroup::we));
}

}  // namespace

bool is_live(const DocumentFeatures& described, int mention, float in_chain) {
  return in_chain > least_odds || described.source == MentionSource::given || described.mentions[mention].is_pronoun();
}

void add_candidates(const DocumentFeatures& described, int anaphor, std::span<const float> in_chain,
                    CandidatePairs& found) {
  const Profiles& mentions = described.mentions;
  const Profile& m = mentions[anaphor];
  const int nearest = std::max(0, anaphor - (described.breadth == Breadth::wide ? most_near_candidates
                                             : m.is_pronoun()                   ? near_for_pronoun
                                                                                : near_for_noun));
  thread_local std::vector<int> far;
  far.assign(described.far_antecedents(anaphor).begin(), described.far_antecedents(anaphor).end());
  std::erase_if(far, [&](int antecedent) { return antecedent >= nearest; });
  std::ranges::sort(far, std::greater());
  far.erase(std::unique(far.begin(), far.end()), far.end());

  found.rows.resize((found.antecedents.size() + (anaphor - nearest) + far.size()) * pair_feature_count);
  // In a book, far mentions have left the cache.
  for (const int antecedent : far) {
    const auto* bytes = reinterpret_cast<const char*>(&mentions[antecedent]);
    for (std::size_t offset = 0; offset < sizeof(Profile); offset += 60) __builtin_prefetch(bytes + offset);
    __builtin_prefetch(&described.facts[antecedent]);
  }
  NearerCandidates nearer;
  const bool prunes = described.breadth == Breadth::narrow && described.source != MentionSource::given;
  const auto consider = [&](int antecedent) {
    const bool compatible = are_compatible(described, antecedent, anaphor);
    if (in_chain.empty() || (is_live(described, antecedent, in_chain[antecedent]) &&
                             !(prunes && is_hopeless(described, antecedent, anaphor, in_chain)))) {
      describe_pair(described, antecedent, anaphor, compatible, nearer,
                    &found.rows[found.antecedents.size() * pair_feature_count]);
      found.antecedents.push_back(antecedent);
    }
    nearer.compatible += compatible ? 1 : 0;
    nearer.compatible_nouns += compatible && !mentions[antecedent].is_pronoun() ? 1 : 0;
    nearer.compatible_subjects += compatible && mentions[antecedent].is_subject() ? 1 : 0;
    nearer.same_lemma += described.facts[antecedent].lemma == described.facts[anaphor].lemma ? 1 : 0;
  };
  for (int antecedent = anaphor - 1; antecedent >= nearest; --antecedent) consider(antecedent);
  std::ranges::for_each(far, consider);
  found.rows.resize(found.antecedents.size() * pair_feature_count);
}

}  // namespace reconcile::ranker
