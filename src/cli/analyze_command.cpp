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
  if (arguments.text("to", "html") != "html" || (arguments.has("to") && arguments.has("json")))
    throw UsageError("analyze writes text, --json or --to html");
  const bool as_page =
      arguments.has("to") || (format_of_extension(arguments.output()) == Format::html && !arguments.has("json"));
  const int top = arguments.integer("top", 0).value_or(10);
  refuse_overwriting(find_files(paths, input), arguments.output());
  std::vector<Record> key = read_corpus({paths[0]}, input, Depth::all_layers);
  const std::vector<DocumentPair> pairs =
      pair_documents(key, read_for_scoring(paths[1], input, pairing.match), pairing);
  parallel_for(count(key), [&](int i) { complete_layers(key[i].document); });
  if (as_page) return write_file(arguments.output(), error_page(pairs, built_in_lexicon()));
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
                              {"to", Flag::Takes::one, "html", "write a page of the key against the response"},
                              {"top", Flag::Takes::one, "N", "how many head pairs to list (default: 10)"}}),
          "  reconcile analyze dev.conll dev.response\n"
          "  reconcile analyze dev.conll dev.response -o errors.html\n"
          "  reconcile analyze --json --top 50 dev.conll dev.response\n",
          analyze};
}

}  // namespace reconcile::cli
