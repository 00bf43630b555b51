#include <fmt/format.h>

#include "reconcile/analysis/errors.h"
#include "reconcile/core/json.h"
#include "reconcile/metrics/report.h"

namespace reconcile {
namespace {

constexpr auto types = mention_type_names.names;

using HeadEntry = const std::pair<const std::pair<std::string, std::string>, HeadPair>*;

std::vector<HeadEntry> commonest(const LinkErrors& errors, int most) {
  std::vector<HeadEntry> entries;
  entries.reserve(errors.heads.size());
  for (const auto& entry : errors.heads) entries.push_back(&entry);
  std::ranges::stable_sort(entries, std::greater(), [](HeadEntry entry) { return entry->second.times; });
  entries.resize(std::min(count(entries), most));
  return entries;
}

std::string type_table(const ErrorAnalysis& analysis) {
  std::string text =
      fmt::format("{:<22}{:>20}{:>20}\n{:<10}{:<12}{:>9}{:>11}{:>9}{:>11}\n", "Link errors", "Spanning tree",
                  "All pairs", "Anaphor", "Antecedent", "Recall", "Precision", "Recall", "Precision");
  for (int m = 0; m < count(types); ++m) {
    for (int a = 0; a < count(types); ++a) {
      text +=
          fmt::format("{:<10}{:<12}{:9}{:11}{:9}{:11}\n", types[m], types[a], analysis.recall.spanning[m][a],
                      analysis.precision.spanning[m][a], analysis.recall.pairs[m][a], analysis.precision.pairs[m][a]);
    }
  }
  return text;
}

std::string head_list(std::string_view title, const LinkErrors& errors, int most) {
  std::string text = fmt::format("\n{} (antecedent, anaphor)\n", title);
  for (const HeadEntry entry : commonest(errors, most)) {
    const HeadPair& example = entry->second;
    text += fmt::format("{:5}  {}, {}  in {}\n         {}\n         {}\n", example.times, entry->first.first,
                        entry->first.second, example.document, example.antecedent, example.anaphor);
  }
  return errors.heads.empty() ? "" : text;
}

Json errors_json(const LinkErrors& errors, int most) {
  Json json{{"head_pairs", Json::array()}};
  for (int m = 0; m < count(types); ++m) {
    for (int a = 0; a < count(types); ++a) {
      json["by_type"].push_back({{"anaphor", types[m]},
                                 {"antecedent", types[a]},
                                 {"spanning_tree", errors.spanning[m][a]},
                                 {"pairs", errors.pairs[m][a]}});
    }
  }
  for (const HeadEntry entry : commonest(errors, most)) {
    const HeadPair& example = entry->second;
    json["head_pairs"].push_back(
        {{"antecedent", entry->first.first},
         {"anaphor", entry->first.second},
         {"count", example.times},
         {"example",
          {{"document", example.document}, {"antecedent", example.antecedent}, {"anaphor", example.anaphor}}}});
  }
  return json;
}

}  // namespace

std::string ErrorAnalysis::text(int most_head_pairs) const {
  std::vector<NamedTally> rows;
  rows.reserve(genres.size());
  for (const auto& [genre, tally] : genres) rows.push_back({genre, tally});
  return type_table(*this) +
         fmt::format(
             "\nOf {} coreferent pairs with no pronoun, exact match or head match, the response misses\n"
             "  {} proper-proper, {} nominal-nominal and {} mixed.\n\n"
             "Mentions: {} missed, {} spurious, {} wrongly bounded\nEntities: {} missed, {} spurious, {} split, {} "
             "merged\n\n",
             target_pairs, missed_target_pairs[2], missed_target_pairs[0], missed_target_pairs[1],
             recall.unmatched_mentions, precision.unmatched_mentions, wrongly_bounded, recall.unmatched_entities,
             precision.unmatched_entities, recall.divided_entities, precision.divided_entities) +
         f1_table("Genre (F1)", rows) + head_list("Commonest missed links", recall, most_head_pairs) +
         head_list("Commonest wrong links", precision, most_head_pairs);
}

std::string ErrorAnalysis::json(int most_head_pairs) const {
  Json json{{"recall_errors", errors_json(recall, most_head_pairs)},
            {"precision_errors", errors_json(precision, most_head_pairs)},
            {"target_pairs",
             {{"coreferent", target_pairs},
              {"missed",
               {{"proper_proper", missed_target_pairs[2]},
                {"nominal_nominal", missed_target_pairs[0]},
                {"mixed", missed_target_pairs[1]}}}}},
            {"mentions",
             {{"missed", recall.unmatched_mentions},
              {"spurious", precision.unmatched_mentions},
              {"wrongly_bounded", wrongly_bounded}}},
            {"entities",
             {{"missed", recall.unmatched_entities},
              {"spurious", precision.unmatched_entities},
              {"split", recall.divided_entities},
              {"merged", precision.divided_entities}}}};
  for (const auto& [genre, tally] : genres) json["genres"][genre] = parse_json(score_json(tally), {});
  return as_line(json);
}

}  // namespace reconcile
