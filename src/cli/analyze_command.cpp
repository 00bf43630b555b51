#include "commands.h"
#include "reconcile/analysis/errors.h"
#include "reconcile/core/parallel.h"
#include "reconcile/models/model.h"

namespace reconcile::cli {
namespace {

void analyze(const Arguments& arguments) {
  const std::vector<std::string>& paths = arguments.positional();
  if (paths.size() != 2) throw UsageError("analyze takes KEY RESPONSE");
  const InputOptions input = arguments.input_options();
  const Pairing pairing = pairing_from(arguments, Mismatch::refuse);
  const std::string to = arguments.text("to", "");
  if (arguments.has("to") && (!is_any(to, "html", "jsonl") || arguments.has("json")))
    throw UsageError("analyze writes text, --json, --to jsonl or --to html");
  const bool as_page = arguments.has("to")
                           ? to == "html"
                           : format_of_extension(arguments.output()) == Format::html && !arguments.has("json");
  const int top = arguments.integer("top", 0).value_or(10);
  refuse_overwriting(find_files(paths, input), arguments.output());
  std::vector<Record> key = read_corpus({paths[0]}, input, Depth::all_layers);
  const std::vector<DocumentPair> pairs =
      pair_documents(key, read_for_scoring(paths[1], input, pairing.match), pairing);
  parallel_for(count(key), [&](int i) { complete_layers(key[i].document); });
  if (as_page) return write_file(arguments.output(), error_page(pairs, built_in_lexicon()));
  if (to == "jsonl") {
    std::string records;
    for (const DocumentPair& pair : pairs) records += error_records(pair, built_in_lexicon());
    return write_file(arguments.output(), records);
  }
  ErrorAnalysis analysis;
  for (const DocumentPair& pair : pairs) analysis.add(pair, built_in_lexicon());
  write_report(arguments, arguments.has("json") ? analysis.json(top) : analysis.text(top));
}

}  // namespace

Command analyze_command() {
  return {"analyze",
          "show what kinds of error a response makes",
          "reconcile analyze [OPTIONS] KEY RESPONSE",
          with_scoring_flags({flag::json,
                              {"to", Flag::Takes::one, "html|jsonl",
                               "write a page of the key against the response, or a record for each error"},
                              {"top", Flag::Takes::one, "N", "how many head pairs to list (default: 10)"}}),
          "  reconcile analyze dev.conll dev.response\n"
          "  reconcile analyze dev.conll dev.response -o errors.html\n"
          "  reconcile analyze dev.conll dev.response --to jsonl -o errors.jsonl\n"
          "  reconcile analyze --json --top 50 dev.conll dev.response\n",
          analyze};
}

}  // namespace reconcile::cli
