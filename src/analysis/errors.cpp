#include "reconcile/analysis/errors.h"

#include <fmt/core.h>

#include <set>

#include "reconcile/mentions/relations.h"

namespace reconcile {
namespace {

constexpr int context_words = 6;

/// One side's entities, over the mentions of both.
struct Side {
  Side(const Entities& entities, const std::vector<TokenRange>& ranges)
      : entity_of(entity_of_each(ranges, entities)), chains(entities.size()) {
    for (int mention = 0; mention < count(ranges); ++mention) {
      if (has(mention)) chains[entity_of[mention]].push_back(mention);
    }
  }
  [[nodiscard]] bool has(int mention) const { return entity_of[mention] != nothing; }
  [[nodiscard]] bool links(int a, int m) const { return has(a) && entity_of[a] == entity_of[m]; }

  std::vector<int> entity_of;
  std::vector<std::vector<int>> chains;
};

std::string in_context(const Document& document, TokenRange range) {
  const Span around =
      document.span({std::max(0, range.begin - context_words), std::min(document.size(), range.end + context_words)});
  const Span span = document.span(range);
  return on_one_line(fmt::format("{}[{}]{}", document.view({around.begin, span.begin}), document.view(span),
                                 document.view({span.end, around.end})));
}

/// A pronoun takes the nearest earlier mention; others the nearest name, else the nearest nominal, else the nearest.
int spanning_antecedent(const Profiles& mentions, std::span<const int> earlier, int anaphor) {
  if (mentions[anaphor].is_pronoun()) return earlier.back();
  return *std::min_element(earlier.rbegin(), earlier.rend(),
                           [&](int a, int b) { return mentions[a].type() < mentions[b].type(); });
}

/// Returns the mentions where the other side starts a further entity within one of this side's.
std::vector<int> add_link_errors(const Document& document, const Profiles& mentions, const Side& side,
                                 const Side& other, LinkErrors& errors) {
  std::vector<int> cut_off;
  const auto cell = [&](ByTypes& table, int a, int m) -> long& {
    return table[static_cast<int>(mentions[m].type())][static_cast<int>(mentions[a].type())];
  };
  for (const std::vector<int>& chain : side.chains) {
    std::set<int> pieces;
    for (int i = 0; i < count(chain); ++i) {
      const int m = chain[i];
      for (int j = 0; j < i; ++j) cell(errors.pairs, chain[j], m) += other.links(chain[j], m) ? 0 : 1;
      const bool starts_piece = !other.has(m) || pieces.insert(other.entity_of[m]).second;
      if (!starts_piece || i == 0) continue;
      if (other.has(m) && pieces.size() > 1) cut_off.push_back(m);
      const int a = spanning_antecedent(mentions, std::span(chain).first(i), m);
      ++cell(errors.spanning, a, m);
      HeadPair& heads =
          errors.heads[{lower_case(document.form(mentions[a].head)), lower_case(document.form(mentions[m].head))}];
      if (heads.times == 0)
        heads = {0, document.name, in_context(document, mentions[a].range), in_context(document, mentions[m].range)};
      ++heads.times;
    }
    errors.divided_entities += pieces.size() > 1 ? 1 : 0;
    errors.unmatched_entities += pieces.empty() && !chain.empty() ? 1 : 0;
  }
  return cut_off;
}

}  // namespace

std::pair<MentionErrors, MentionErrors> ErrorAnalysis::add(const DocumentPair& pair, const Lexicon& lexicon) {
  const Document& document = pair.record->document;
  genres[genre_of(document.name)] += score_entities(pair.key, pair.response);
  Entities both = pair.key;
  both.insert(both.end(), pair.response.begin(), pair.response.end());
  const std::vector<TokenRange> ranges = mention_ranges(both);
  const Context context(document, lexicon);
  const Profiles mentions = describe_mentions(context, ranges);
  const Side key(pair.key, ranges);
  const Side response(pair.response, ranges);
  MentionErrors in_key;
  MentionErrors in_response;
  for (const int m : add_link_errors(document, mentions, key, response, recall))
    in_key[ranges[m]] = MentionError::split;
  for (const int m : add_link_errors(document, mentions, response, key, precision))
    in_response[ranges[m]] = MentionError::merged;

  std::map<int, std::pair<long, long>> twinless_by_head;
  for (int m = 0; m < count(mentions); ++m) {
    if (!response.has(m)) ++twinless_by_head[mentions[m].root].first;
    if (!key.has(m)) ++twinless_by_head[mentions[m].root].second;
  }
  for (int m = 0; m < count(mentions); ++m) {
    if (key.has(m) && response.has(m)) continue;
    const auto [only_key, only_response] = twinless_by_head[mentions[m].root];
    const MentionError lone = key.has(m) ? MentionError::missed : MentionError::spurious;
    (key.has(m) ? in_key : in_response)[ranges[m]] = only_key > 0 && only_response > 0 ? MentionError::boundary : lone;
  }
  for (const auto& [head, twinless] : twinless_by_head) {
    const long paired = std::min(twinless.first, twinless.second);
    wrongly_bounded += paired;
    recall.unmatched_mentions += twinless.first - paired;
    precision.unmatched_mentions += twinless.second - paired;
  }
  for (const std::vector<int>& chain : key.chains) {
    for (int i = 0; i < count(chain); ++i) {
      for (const int a : std::span(chain).first(i)) {
        if (!is_target_pair(mentions[a], mentions[chain[i]])) continue;
        ++target_pairs;
        if (!response.links(a, chain[i])) ++missed_target_pairs[mentions[a].is_proper + mentions[chain[i]].is_proper];
      }
    }
  }
  return {in_key, in_response};
}

std::string genre_of(std::string_view name) {
  if (name.starts_with('(')) name.remove_prefix(1);
  if (name.find('/') != std::string_view::npos) return std::string(name.substr(0, name.find('/')));
  return name.starts_with("GUM_") ? std::string(name.substr(4, name.find('_', 4) - 4)) : "all";
}

}  // namespace reconcile
