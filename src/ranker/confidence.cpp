#include <numeric>

#include "links.h"

namespace reconcile::ranker {
namespace {

class ConfidenceFinder {
 public:
  ConfidenceFinder(const DocumentFeatures& described, const Ranking& ranking, const Calibration& calibration,
                   Links& links)
      : described_(described),
        ranking_(ranking),
        calibration_(calibration),
        links_(links),
        reached_(described.size(), 1) {}

  /// `members` are one entity's mentions.
  void add_for_name(const std::vector<int>& members, float of_group) {
    if (members.size() == 1) {
      links_.mentions[members[0]].confidence = of_group;
      return;
    }
    const Document& document = described_.context.document;
    Entity copied;
    copied.reserve(members.size());
    for (const int m : members) {
      const Mention& mention = links_.mentions[m];
      copied.push_back({.range = mention.range, .type = mention.type, .label = mention.label, .known = mention.known});
    }
    const int named = members[&best_name(document, copied) - copied.data()];
    const bool is_known = known_as(copied) != nothing;
    const auto words = [&](int m) {
      const TokenRange label = links_.mentions[m].label;
      return std::span(document.words).subspan(label.begin, label.size());
    };
    const auto bears_name = [&](int m) {
      if (is_known) return links_.mentions[m].known != nothing;
      return m == named || (is_proper(m) && std::ranges::equal(words(m), words(named)));
    };
    // "The miller" says again what "a miller" did, so a pronoun needs no path beyond it.
    const auto repeats_name = [&](int m) {
      const auto less_article = [&](int of) {
        return words(of).subspan(is_any(words(of)[0], "a"_w, "an"_w, "the"_w) ? 1 : 0);
      };
      return !is_known && !described_.mentions[m].is_pronoun() &&
             std::ranges::equal(less_article(m), less_article(named));
    };
    // Up to the name, `reached_` is the chance of belonging with the first mention. The name's own then ties them to
    // it.
    bool is_past_name = false;
    int last_noun = members[0];
    for (const int m : members) {
      if (m != members[0]) follow_links(m, last_noun);
      if (bears_name(m) || repeats_name(m)) {
        for (auto earlier = members.begin(); !is_past_name && *earlier != m; ++earlier)
          reached_[*earlier] *= reached_[m];
        reached_[m] = 1;
        is_past_name = true;
      }
      if (!described_.mentions[m].is_pronoun()) last_noun = m;
    }
    last_noun = members[0];
    for (const int m : members) {
      const Profile& mention = described_.mentions[m];
      if (!mention.is_pronoun()) last_noun = m;
      const NameCalibration::Sort sort = !mention.is_pronoun()         ? NameCalibration::of_noun
                                         : mention.is_speech_pronoun() ? NameCalibration::of_speaker
                                                                       : NameCalibration::of_pronoun;
      links_.mentions[m].confidence =
          of_group * (bears_name(m) ? 1 : calibrated(m, sort, last_noun, is_known || is_proper(named)));
    }
  }

  /// The same for each pronoun and the last noun phrase before it, whatever that is linked to.
  void add_for_anchors(const std::vector<int>& members) {
    int anchor = nothing;
    for (auto m = members.begin(), since = m; m != members.end(); ++m) {
      Mention& mention = links_.mentions[*m];
      if (!described_.mentions[*m].is_pronoun()) {
        // What came before is reached through this phrase's own link.
        for (; since != m; ++since) reached_[*since] *= mention.probability.value_or(1);
        reached_[anchor = *m] = 1;
      } else if (anchor != nothing && !described_.mentions[*m].is_speech_pronoun()) {
        follow_links(*m, anchor);
        mention.anchor = links_.mentions[anchor].label;
        mention.anchor_confidence = calibrated(*m, NameCalibration::of_anchor, anchor, is_proper(anchor));
      }
    }
  }

 private:
  [[nodiscard]] bool is_proper(int m) const { return links_.mentions[m].type == MentionType::name; }

  /// Takes the mean of what the ranker's antecedents in the entity have so far, by their probabilities. Where another
  /// stage made the link, it takes that of the nearest noun.
  void follow_links(int m, int last_noun) {
    constexpr float fallback_weight = 0.01F;
    float total = fallback_weight;
    float sum = fallback_weight * reached_[last_noun];
    for (const auto [antecedent, probability] : ranking_.choices[m]) {
      if (links_.entity_of[antecedent] != links_.entity_of[m]) continue;
      total += probability;
      sum += probability * reached_[antecedent];
    }
    reached_[m] = links_.mentions[m].probability.value_or(1) * sum / total;
  }

  [[nodiscard]] float calibrated(int m, NameCalibration::Sort sort, int last_noun, bool has_proper_name) const {
    constexpr int farthest = 10;
    // The doubts along a long chain are not independent, so their product says little once it is small.
    constexpr float least_path = 0.25F;
    const Profile& mention = described_.mentions[m];
    const auto sign = [](bool holds) { return holds ? 1.0 : 0.0; };
    // A labelled speaker's "I" is no less sure for being far from the label.
    const int sentences = mention.is_speech_pronoun() ? 0 : mention.sentence - described_.mentions[last_noun].sentence;
    const NameCalibration::Signs signs{1,
                                       log_odds(std::max(reached_[m], least_path)),
                                       log_odds(links_.mentions[m].probability.value_or(reached_[m])),
                                       std::log1p(std::min(sentences, farthest)),
                                       sign(has_proper_name),
                                       sign(mention.is(PronounGroup::it)),
                                       sign(mention.is(PronounGroup::they))};
    if (calibration_.name_samples != nullptr) calibration_.name_samples->push_back({mention.range, sort, signs});
    const NameCalibration::Signs& weights = calibration_.of_names->weights.at(sort);
    return static_cast<float>(logistic(std::inner_product(signs.begin(), signs.end(), weights.begin(), 0.0)));
  }

  const DocumentFeatures& described_;
  const Ranking& ranking_;
  const Calibration& calibration_;
  Links& links_;
  std::vector<float> reached_;
};

}  // namespace

void add_confidence(const DocumentFeatures& described, const Ranking& ranking, const Groups& groups,
                    const Calibration& calibration, Links& links) {
  std::vector<std::vector<int>> mentions_of(links.constraints.size());
  for (int m = 0; m < described.size(); ++m) mentions_of[links.entity_of[m]].push_back(m);
  ConfidenceFinder finder(described, ranking, calibration, links);
  for (int entity = 0; entity < count(mentions_of); ++entity) {
    if (mentions_of[entity].empty()) continue;
    finder.add_for_name(mentions_of[entity], groups.contains(entity) ? groups.at(entity).confidence : 1);
    finder.add_for_anchors(mentions_of[entity]);
  }
}

}  // namespace reconcile::ranker
