#include <filesystem>

#include "commands.h"
#include "reconcile/evaluation/drop_in.h"
#include "reconcile/evaluation/pairing.h"
#include "reconcile/metrics/report.h"

namespace reconcile::cli {
namespace {

std::string as_scorer_pl(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.positional();
  if (!is_drop_in_metric(words[0])) {
    throw UsageError(
        fmt::format("{} is not a metric; the choices are muc, bcub, ceafm, ceafe, blanc, lea, all", excerpt(words[0])));
  }
  for (const char* name : {"json", "per-document", "singletons", "match", "corefud", "from", "include"}) {
    if (arguments.has(name))
      throw UsageError(fmt::format("--{} goes with 'score KEY RESPONSE', without a metric", name));
  }
  refuse_overwriting({words[1], words[2]}, arguments.output());
  return drop_in_report(words[0], words[1], words[2], words.size() == 4 ? std::optional(words[3]) : std::nullopt);
}

std::string as_table(const Arguments& arguments) {
  const InputOptions input = arguments.input_options();
  const Pairing pairing = pairing_from(arguments, Mismatch::warn);
  refuse_overwriting(find_files(arguments.positional(), input), arguments.output());
  const std::vector<Record> key = read_for_scoring(arguments.positional()[0], input, pairing.match);
  const std::vector<Record> response = read_for_scoring(arguments.positional()[1], input, pairing.match);
  const std::vector<Tally> tallies = score_each(pair_documents(key, response, pairing));
  std::vector<NamedTally> documents;
  for (int i = 0; i < count(key) && arguments.has("per-document"); ++i)
    documents.push_back({key[i].document.name, tallies[i]});
  return (arguments.has("json") ? score_json : score_table)(sum(tallies), documents);
}

void score(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.positional();
  const bool lacks_file = words.size() == 2 && is_drop_in_metric(words[0]) && !std::filesystem::exists(words[0]);
  if (words.size() < 2 || words.size() > 4 || lacks_file)
    throw UsageError("score takes KEY RESPONSE, or METRIC KEY RESPONSE [NAME]");
  write_report(arguments, words.size() == 2 ? as_table(arguments) : as_scorer_pl(arguments));
}

}  // namespace

Command score_command() {
  return {"score",
          "score a response against a key",
          "reconcile score [OPTIONS] KEY RESPONSE\n       reconcile score METRIC KEY RESPONSE [NAME]\n\n"
          "The second form prints what scorer.pl v8.01 prints. METRIC is muc, bcub, ceafm, ceafe, blanc, lea or all;\n"
          "NAME is one document, or 'none' for totals only.",
          with_scoring_flags({{"per-document", Flag::Takes::nothing, "", "add a row for each document"}, flag::json}),
          "  reconcile score dev.conll dev.response\n"
          "  reconcile score --json --singletons drop key.conllu response.conllu\n"
          "  reconcile score all dev.conll dev.response none\n",
          score};
}

}  // namespace reconcile::cli
