#include "commands.h"
#include "reconcile/analysis/errors.h"
#include "reconcile/core/parallel.h"
#include "reconcile/pipeline/resolve_run.h"

namespace reconcile::cli {
namespace {

void analyze(const Arguments& arguments) {
  const std::vector<std::string>& paths = arguments.positional();
  if (paths.size() != 2) throw UsageError("analyze takes KEY RESPONSE");
  const InputOptions input = arguments.input_options();
  const Singletons singletons = arguments.choice("singletons", singleton_names).value_or(Singletons::keep);
  const int top = arguments.integer("top", 0).value_or(10);
  refuse_overwriting(find_files(paths, input), arguments.output());
  std::vector<Record> key = read_corpus({paths[0]}, input, Depth::all_layers);
  const std::vector<DocumentPair> pairs =
      pair_documents(key, read_corpus({paths[1]}, input, Depth::coreference), singletons, Mismatch::refuse);
  parallel_for(count(key), [&](int i) { complete_layers(key[i].document); });
  ErrorAnalysis analysis;
  for (const DocumentPair& pair : pairs) analysis.add(pair, built_in_lexicon());
  write_file(arguments.output(), arguments.has("json") ? analysis.json(top) : analysis.text(top));
}

}  // namespace

Command analyze_command() {
  return {"analyze",
          "show what kinds of error a response makes",
          "reconcile analyze [OPTIONS] KEY RESPONSE",
          {flag::json,
           {"top", Flag::Takes::one, "N", "how many head pairs to list (default: 10)"},
           flag::scored_singletons,
           flag::output,
           flag::from,
           flag::include},
          "  reconcile analyze dev.conll dev.response\n"
          "  reconcile analyze --json --top 50 dev.conll dev.response\n",
          analyze};
}

}  // namespace reconcile::cli
