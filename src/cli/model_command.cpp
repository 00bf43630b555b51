#include "commands.h"
#include "reconcile/pipeline/catalogue.h"

namespace reconcile::cli {
namespace {

void model(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.positional();
  const bool as_json = arguments.has("json");
  if (words.size() == 1 && words[0] == "list") return write_file(std::string(standard_stream), list_models(as_json));
  if (words.size() != 2 || words[0] != "info") throw UsageError("model takes 'list', or 'info MODEL'");
  write_file(std::string(standard_stream), describe_model(words[1], as_json));
}

}  // namespace

Command model_command() {
  return {"model",
          "list the built-in models, or describe one",
          "reconcile model list [--json]\n       reconcile model info NAME|FILE [--json]",
          {flag::json},
          "  reconcile model list\n"
          "  reconcile model info default\n"
          "  reconcile model info --json my.model\n",
          model};
}

}  // namespace reconcile::cli
