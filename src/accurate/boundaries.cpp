#include "boundaries.h"

#include <map>

#include "reconcile/accurate/inputs.h"
#include "reconcile/core/parallel.h"

namespace reconcile::accurate {
namespace {

constexpr int place_width = Head::boundary_width;

bool splits_brackets(const Document& document, TokenRange range) {
  int depth = 0;
  for (int token = range.begin; token < range.end && depth >= 0; ++token) {
    if (is_any(document.words[token], "("_w, "["_w)) ++depth;
    if (is_any(document.words[token], ")"_w, "]"_w)) --depth;
  }
  return depth != 0;
}

TokenRange likeliest_range(const ranker::DocumentFeatures& described, int m, const Head& head, const Matrix& words,
                           const float* query) {
  const Profile& mention = described.mentions[m];
  const TokenRange sentence = described.context.document.sentences[mention.sentence];
  const TokenRange seen{std::max({0, sentence.begin - 1, mention.root - start_places}),
                        std::min({words.rows, sentence.end + 1, mention.root + end_places + 1})};
  Matrix nearby(seen.size(), words.columns);
  std::copy(words[seen.begin], words[seen.end], nearby[0]);
  // A word has a key for each side, as the word inside the boundary and as the one outside.
  const Matrix keys = head.boundary_keys(nearby);
  std::array<std::pair<float, int>, 2> best{{{-1e30F, mention.range.begin}, {-1e30F, mention.range.last()}}};
  for (int place = 0; place < boundary_places; ++place) {
    const BoundaryFeatures features = boundary_features(described, m, place);
    if (features[0] == 0) continue;
    const int side = place < start_places ? 0 : 1;
    const int token = boundary_token(mention, place);
    const int outside = std::clamp(token + 2 * side - 1, seen.begin, seen.last());
    std::array<const float*, 3 + std::tuple_size_v<BoundaryFeatures>> rows{
        query + side * place_width, keys[token - seen.begin] + side * place_width,
        keys[outside - seen.begin] + (2 + side) * place_width};
    std::ranges::transform(features, rows.begin() + 3, [&](int row) { return head.boundary_embeddings[row]; });
    std::array<float, place_width> hidden{};
    sum_rows(hidden.data(), rows, place_width);
    for (float& unit : hidden) unit = std::max(unit, 0.0F);
    best[side] = std::max(best[side], {dot(hidden.data(), head.boundary_weights[0], place_width), token});
  }
  // The two ends are chosen apart, so neither knows of a bracket that the other leaves open.
  const TokenRange likeliest{best[0].second, best[1].second + 1};
  return splits_brackets(described.context.document, likeliest) ? mention.range : likeliest;
}

}  // namespace

void move_boundaries(Entities& entities, const ranker::DocumentFeatures& described, const Head& head,
                     const WordStates& states, const Matrix& queries) {
  std::vector<Mention*> mentions;
  for (Entity& entity : entities) {
    for (Mention& mention : entity) mentions.push_back(&mention);
  }
  std::sort(mentions.begin(), mentions.end(), [](const Mention* a, const Mention* b) { return a->range < b->range; });
  std::vector<TokenRange> wanted(mentions.size());
  parallel_for(count(mentions), [&](int i) {
    const auto profile = std::partition_point(described.mentions.begin(), described.mentions.end(),
                                              [&](const Profile& other) { return other.range < mentions[i]->range; });
    const auto m = static_cast<int>(profile - described.mentions.begin());
    wanted[i] = has_movable_boundaries(described, m) ? likeliest_range(described, m, head, states.words, queries[m])
                                                     : profile->range;
  });

  // No mention that could overlap another is further from it in the list.
  constexpr int reach = 4 * boundary_places;
  std::map<TokenRange, TokenRange> moved;
  // A second round, since one move may clear the way for another.
  for (int step = 0; step < 2 * count(mentions); ++step) {
    const int i = step % count(mentions);
    Mention& mention = *mentions[i];
    const auto is_in_the_way = [&](const Mention* other) {
      return other->range == wanted[i] || other->range.crosses(wanted[i]);
    };
    if (std::any_of(mentions.begin() + std::max(0, i - reach), mentions.begin() + std::min(count(mentions), i + reach),
                    is_in_the_way))
      continue;
    moved[mention.range] = wanted[i];
    mention.range = wanted[i];
    mention.label = {std::max(mention.label.begin, wanted[i].begin), std::min(mention.label.end, wanted[i].end)};
    if (mention.label.size() <= 0) mention.label = wanted[i];
  }
  for (Mention* mention : mentions) {
    for (Alternative& alternative : mention->alternatives) {
      if (moved.contains(alternative.range)) alternative.range = moved[alternative.range];
    }
  }
  sort_entities(entities);
}

}  // namespace reconcile::accurate
