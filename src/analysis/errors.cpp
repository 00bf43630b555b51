#include "reconcile/analysis/errors.h"

#include <fmt/format.h>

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

  std::vector<int> entity_of;
  std::vector<std::vector<int>> chains;
};

/// A pronoun takes the nearest earlier mention; others the nearest name, else the nearest nominal, else the nearest.
int spanning_antecedent(const Profile& anaphor, const std::array<int, 3>& last_of_type) {
  if (anaphor.is_pronoun()) return std::ranges::max(last_of_type);
  return *std::ranges::find_if(last_of_type, [](int mention) { return mention != nothing; });
}

/// Counts the earlier mentions with which each makes a target pair, without trying every pair.
class TargetPairs {
 public:
  /// By whether the earlier one is proper.
  std::array<long, 2> add(const Profile& mention) {
    std::array<long, 2> pairs{};
    if (mention.is_pronoun()) return pairs;
    // All of them, less those with the head and those with the text, plus those taken off twice.
    constexpr WordId any = 0;
    for (const WordId head : {any, mention.head_word}) {
      for (const WordId text : {any, mention.text}) {
        std::array<long, 2>& seen = seen_[{head, text}];
        for (const int is_proper : {0, 1})
          pairs[is_proper] += ((head == any) == (text == any) ? 1 : -1) * seen[is_proper];
        ++seen[mention.is_proper ? 1 : 0];
      }
    }
    return pairs;
  }

 private:
  std::map<std::pair<WordId, WordId>, std::array<long, 2>> seen_;
};

/// Returns the mentions where the other side starts a further entity within one of this side's.
std::vector<int> add_link_errors(const Document& document, const Profiles& mentions, const Side& side,
                                 const Side& other, LinkErrors& errors) {
  std::vector<int> cut_off;
  errors.latest.clear();
  for (const std::vector<int>& chain : side.chains) {
    std::map<int, std::array<long, 3>> pieces;  // The mentions so far in each of the other side's entities, by type.
    std::array<long, 3> earlier{};
    std::array<int, 3> last_of_type{nothing, nothing, nothing};
    for (const int m : chain) {
      const int type = static_cast<int>(mentions[m].type());
      const bool starts_piece = !other.has(m) || !pieces.contains(other.entity_of[m]);
      const int a = m == chain[0] ? nothing : spanning_antecedent(mentions[m], last_of_type);
      std::array<long, 3> unlinked{};
      std::array<long, 3>& linked = other.has(m) ? pieces[other.entity_of[m]] : unlinked;
      for (int i = 0; i < count(earlier); ++i) errors.pairs[type][i] += earlier[i] - linked[i];
      ++earlier[type];
      ++linked[type];
      last_of_type[type] = m;
      if (!starts_piece || a == nothing) continue;
      if (other.has(m) && pieces.size() > 1) cut_off.push_back(m);
      errors.latest.push_back({mentions[a].range, mentions[m].range});
      ++errors.spanning[type][static_cast<int>(mentions[a].type())];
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
    TargetPairs in_chain;
    std::map<int, TargetPairs> in_piece;
    for (const int m : chain) {
      const std::array<long, 2> all = in_chain.add(mentions[m]);
      const auto linked = response.has(m) ? in_piece[response.entity_of[m]].add(mentions[m]) : std::array<long, 2>{};
      for (const int is_proper : {0, 1}) {
        target_pairs += all[is_proper];
        missed_target_pairs[is_proper + mentions[m].is_proper] += all[is_proper] - linked[is_proper];
      }
    }
  }
  return {in_key, in_response};
}

std::string in_context(const Document& document, TokenRange range) {
  const Span around =
      document.span({std::max(0, range.begin - context_words), std::min(document.size(), range.end + context_words)});
  const Span span = document.span(range);
  return on_one_line(fmt::format("{}[{}]{}", document.view({around.begin, span.begin}), document.view(span),
                                 document.view({span.end, around.end})));
}

std::string genre_of(std::string_view name) {
  if (name.starts_with('(')) name.remove_prefix(1);
  if (name.find('/') != std::string_view::npos) return std::string(name.substr(0, name.find('/')));
  return name.starts_with("GUM_") ? std::string(name.substr(4, name.find('_', 4) - 4)) : "all";
}

}  // namespace reconcile
