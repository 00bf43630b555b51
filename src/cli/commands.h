#pragma once

#include <fmt/core.h>

#include <string_view>
#include <vector>

#include "arguments.h"
#include "reconcile/pipeline/layers.h"

namespace reconcile::cli {

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view usage;
  std::vector<Flag> flags;
  std::string_view examples;
  void (*run)(const Arguments&);
};

Command resolve_command();
Command train_command();
Command score_command();
Command analyze_command();
Command compare_command();
Command model_command();

// Flags that several commands share.
namespace flag {
using enum Flag::Takes;
constexpr Flag output{"output,o", one, "PATH", "write here, not to standard output"};
constexpr Flag from{"from", one, "FORMAT", "the input's format (default: by extension or first lines)"};
constexpr Flag include{"include", one, "GLOB", "in folders, read only the files that match"};
constexpr Flag set{"set", one_each_time, "KEY=VALUE", "override a config key; may be repeated"};
constexpr Flag mentions{"mentions", one, "SOURCE", "predicted (default), or the input's spans as given or candidates"};
constexpr Flag annotate{"annotate", one, "missing|all",
                        "predict the layers that the input lacks (default), or all but words, sentences and speakers"};
constexpr Flag annotator{"annotator", one, "FILE", "a trained annotator, in place of the built-in one"};
constexpr Flag scored_singletons{"singletons", one, "keep|drop", "entities mentioned once (default: keep)"};
constexpr Flag json{"json", Flag::Takes::nothing, "", "print JSON"};
}  // namespace flag

inline AnnotationOptions annotation_options(const Arguments& arguments) {
  return {arguments.choice("annotate", annotate_names).value_or(Annotate::missing),
          arguments.has("annotator") ? open_annotator(arguments.text("annotator", "")) : nullptr};
}

}  // namespace reconcile::cli
