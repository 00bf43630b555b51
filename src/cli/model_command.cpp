#include "commands.h"
#include "reconcile/accurate/accurate_resolver.h"
#include "reconcile/models/model.h"

namespace reconcile::cli {
namespace {

std::string pull(const std::string& name, const Arguments& arguments) {
  if (rules_config(name) || Manifest::of(find_model(name)).kind != "accurate")
    return name + " is complete as it is; there is nothing to pull.\n";
  Options settings("{}", name);
  apply_overrides(settings, with_encoder(arguments.list("set"), arguments.text("encoder", "")));
  return fmt::format("The encoder of {} is in {}\n", name, pull_encoder(find_model(name), settings));
}

void model(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.positional();
  const bool as_json = arguments.has("json");
  if (words.size() == 1 && words[0] == "list") return write_report(arguments, list_models(as_json));
  if (words.size() != 2 || !is_any(words[0], "info", "pull"))
    throw UsageError("model takes 'list', 'info MODEL' or 'pull MODEL'");
  if (arguments.has("weights")) {
    if (words[0] != "info") throw UsageError("--weights goes with 'model info'");
    return write_report(arguments, describe_weights(words[1], as_json));
  }
  write_report(arguments, words[0] == "info" ? describe_model(words[1], as_json) : pull(words[1], arguments));
}

}  // namespace

Command model_command() {
  return {"model",
          "list the built-in models, describe one, or fetch its encoder",
          "reconcile model list [--json]\n       reconcile model info NAME|FILE [--weights] [--json]\n"
          "       reconcile model pull NAME|FILE [--encoder DIR]",
          {flag::json,
           {"weights", Flag::Takes::nothing, "", "show the thresholds and the largest weights, by feature"},
           flag::encoder,
           flag::set},
          "  reconcile model list\n"
          "  reconcile model info --json my.model\n"
          "  reconcile model info --weights reconcile\n"
          "  reconcile model pull accurate\n",
          model};
}

}  // namespace reconcile::cli
