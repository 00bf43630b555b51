#include "reconcile/ranker/taught_examples.h"

#include <map>
#include <numeric>

#include "reconcile/core/parallel.h"

namespace reconcile::ranker {
namespace {

/// How far a link in the text's own labels overrules the teacher. Those labels follow other conventions.
constexpr float label_weight = 0.7F;

class Marker {
 public:
  Marker(const DocumentFeatures& described, const Lesson& lesson)
      : described_(described), lesson_(lesson), theirs_(described.size(), nothing), chain_(described.size(), nothing) {
    std::map<HeadKey, int> ours_at;
    for (int m = 0; m < described.size(); ++m) ours_at.emplace(head_key_of(described.context, range(m)), m);
    const auto ours = [&](TokenRange span) {
      const auto found = ours_at.find(head_key_of(described.context, span));
      return found == ours_at.end() ? nothing : found->second;
    };
    for (const Lesson::Judged& judged : lesson.mentions) {
      const int m = ours_.emplace_back(ours(judged.range));
      if (m != nothing) theirs_[m] = count(ours_) - 1;
      const auto likeliest = std::ranges::max_element(judged.links, {}, &Lesson::Link::probability);
      const bool is_linked = likeliest != judged.links.end() && new_entity_share(judged) < 0.5F;
      entity_.push_back(is_linked ? entity_[likeliest->antecedent] : count(entity_));
    }
    for (int chain = 0; chain < count(lesson.chains); ++chain) {
      for (const TokenRange span : lesson.chains[chain]) {
        if (const int m = ours(span); m != nothing) chain_[m] = chain;
      }
    }
  }

  void mark(Example& example) const {
    for (const int theirs : theirs_)
      example.taught.in_chain.push_back(theirs == nothing ? 0 : lesson_.mentions[theirs].in_chain);
    for (int m = 0; m < described_.size(); ++m) {
      // Such a mention would be pruned.
      constexpr float least_in_chain = 0.002F;
      if (example.taught.in_chain[m] < least_in_chain && chain_[m] == nothing) continue;
      const int first = example.pairs.size();
      add_candidates(described_, m, {}, example.pairs);
      example.anaphors.push_back({m, first, example.pairs.size(), true});
      example.taught.links.resize(example.pairs.size());
      const std::span<const int> candidates = std::span(example.pairs.antecedents).subspan(first);
      const std::span<float> targets = std::span(example.taught.links).subspan(first);
      if (theirs_[m] != nothing) follow_teacher(lesson_.mentions[theirs_[m]], candidates, targets);
      if (chain_[m] != nothing) follow_labels(m, candidates, targets, example.taught.in_chain);
    }
  }

 private:
  [[nodiscard]] TokenRange range(int m) const { return described_.mentions[m].range; }

  static float new_entity_share(const Lesson::Judged& judged) {
    return std::accumulate(judged.links.begin(), judged.links.end(), 1.0F,
                           [](float left, Lesson::Link link) { return left - link.probability; });
  }

  /// The teacher reaches further back. What it gives to a mention that we do not consider goes to the nearest one of
  /// the same entity.
  void follow_teacher(const Lesson::Judged& judged, std::span<const int> candidates, std::span<float> targets) const {
    for (const Lesson::Link link : judged.links) {
      auto found = std::ranges::find(candidates, ours_[link.antecedent]);
      if (found == candidates.end()) {
        found = std::ranges::find_if(candidates, [&](int a) {
          return theirs_[a] != nothing && entity_[theirs_[a]] == entity_[link.antecedent];
        });
      }
      if (found != candidates.end()) targets[found - candidates.begin()] += link.probability;
    }
  }

  void follow_labels(int m, std::span<const int> candidates, std::span<float> targets,
                     std::vector<float>& in_chain) const {
    if (!is_linked_by_all_conventions(described_, m)) return;
    const auto weight = [&](int i) {
      constexpr float overlooked = 0.01F;
      const int a = candidates[i];
      if (chain_[a] != chain_[m] || range(a).nests(range(m))) return 0.0F;
      return targets[i] + (is_free_standing(described_, a) ? overlooked : 0);
    };
    float total = 0;
    for (int i = 0; i < count(candidates); ++i) total += weight(i);
    // The teacher may be as right with a pronoun that the labels leave out.
    float agreeing = 0;
    for (int i = 0; i < count(candidates); ++i)
      agreeing += chain_[candidates[i]] == chain_[m] || chain_[candidates[i]] == nothing ? targets[i] : 0;
    if (total == 0 || agreeing > label_weight) return;
    for (int i = 0; i < count(candidates); ++i) {
      const float added = label_weight * weight(i) / total;
      targets[i] = (1 - label_weight) * targets[i] + added;
      in_chain[candidates[i]] = std::max(in_chain[candidates[i]], added);
    }
    in_chain[m] = std::max(in_chain[m], label_weight);
  }

  const DocumentFeatures& described_;
  const Lesson& lesson_;
  std::vector<int> theirs_;  ///< For each of our mentions.
  std::vector<int> chain_;
  std::vector<int> ours_;  ///< For each of the teacher's.
  std::vector<int> entity_;
};

}  // namespace

Example make_taught_example(const DocumentFeatures& described, const MentionFeatures& features, const Lesson& lesson) {
  Example example = unlabelled_example(described, features);
  example.referring.assign(described.size(), Label::unknown);
  example.taught.states = lesson.states;
  Marker(described, lesson).mark(example);
  example.pairs.rows.shrink_to_fit();
  return example;
}

std::vector<Example> read_taught_examples(const std::string& path, const Weights& weights, const Lexicon& lexicon) {
  const auto lessons = ModelFile::open(path).get<std::vector<Lesson>>("lessons");
  std::vector<Example> examples(lessons.size());
  parallel_for(count(lessons), [&](int i) {
    examples[i] = make_taught_example(
        {{lessons[i].document, lexicon}, weights.chooser, *weights.vectors, MentionSource::predicted},
        weights.mention_features, lessons[i]);
  });
  return examples;
}

}  // namespace reconcile::ranker
