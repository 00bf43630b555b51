#include "reconcile/metrics/matching.h"

#include <map>

#include "reconcile/metrics/assignment.h"

namespace reconcile {
namespace {

int head_of(const Mention& mention) { return mention.head == nothing ? mention.range.last() : mention.head; }

bool holds(const Mention& mention, int token) {
  return mention.range.contains(token) &&
         std::ranges::none_of(mention.gaps, [&](TokenRange gap) { return gap.contains(token); });
}

int shared_words(const Mention& left, const Mention& right) {
  int shared = 0;
  for (int token = std::max(left.range.begin, right.range.begin); token < std::min(left.range.end, right.range.end);
       ++token) {
    shared += holds(left, token) && holds(right, token) ? 1 : 0;
  }
  return shared;
}

bool are_identical(const Mention& key, const Mention& response, Match match) {
  return key.range == response.range && key.gaps == response.gaps &&
         (match != Match::head || head_of(key) == head_of(response));
}

/// The share of the key's mention that the response's covers, or 0 if they may not match.
double overlap(const Mention& key, const Mention& response, Match match) {
  const int shared = shared_words(key, response);
  const bool may_match = match == Match::head
                             ? head_of(key) == head_of(response)
                             : holds(response, head_of(key)) && shared == shared_words(response, response);
  return may_match ? 1.0 * shared / shared_words(key, key) : 0;
}

/// In order of start, then end, which is how ties are broken.
template <class Side>
auto in_order(Side& entities) {
  std::vector<decltype(&entities[0][0])> mentions;
  for (auto& entity : entities) {
    for (auto& mention : entity) {
      if (mention.range.size() > 0) mentions.push_back(&mention);
    }
  }
  std::ranges::stable_sort(mentions, {},
                           [](const Mention* mention) { return std::pair(mention->range.begin, mention->range.end); });
  return mentions;
}

}  // namespace

void match_mentions(const Entities& key, Entities& response, Match match) {
  if (match == Match::exact) return;
  const std::vector<const Mention*> keys = in_order(key);
  const std::vector<Mention*> answers = in_order(response);
  std::multimap<int, int> key_by_head;
  for (int k = 0; k < count(keys); ++k) key_by_head.emplace(head_of(*keys[k]), k);

  // An identical pair outweighs any rearrangement of the others, and a tie goes to the earlier mentions.
  constexpr double identical_weight = 1e3;
  const double tie_break = 1e-5 / (count(keys) + count(answers) + 1);
  std::vector<std::vector<WeightedEdge>> edges(answers.size());
  for (int r = 0; r < count(answers); ++r) {
    const Mention& answer = *answers[r];
    for (auto entry = key_by_head.lower_bound(answer.range.begin); entry != key_by_head.lower_bound(answer.range.end);
         ++entry) {
      const Mention& wanted = *keys[entry->second];
      const double weight = are_identical(wanted, answer, match) ? identical_weight : overlap(wanted, answer, match);
      if (weight > 0) edges[r].push_back({entry->second, weight - tie_break * (r + entry->second)});
    }
  }
  const std::vector<WeightedEdge> chosen = best_assignment(edges, count(keys));
  for (int r = 0; r < count(answers); ++r) {
    if (chosen[r].column == nothing) {
      // Its span may equal that of a key mention which it does not match.
      answers[r]->empty_node = r + 1;
    } else {
      *answers[r] = *keys[chosen[r].column];
    }
  }
}

}  // namespace reconcile
