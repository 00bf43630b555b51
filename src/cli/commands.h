#pragma once

#include <fmt/format.h>

#include <string_view>
#include <vector>

#include "arguments.h"
#include "reconcile/core/output.h"
#include "reconcile/pipeline/batch.h"
#include "reconcile/pipeline/catalogue.h"
#include "reconcile/pipeline/layers.h"
#include "reconcile/score/corpus.h"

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
Command convert_command();
Command model_command();
Command manual_command();
/// All of them, each with the flags that every command has.
std::vector<Command> commands();

// Flags that several commands share.
namespace flag {
using enum Flag::Takes;
constexpr Flag output{"output,o", one, "PATH", "write here, not to standard output"};
constexpr Flag output_or_folder{"output,o", one, "PATH",
                                "a file, or a folder/ to mirror the inputs in (default: standard output)"};
constexpr Flag to{"to", one, "FORMAT",
                  "pretty, resolved, html, jsonl, conll, conllu or e2e (default: by -o, else the input's)"};
constexpr Flag with{"with", one_each_time, "FIELDS", "add resolved, alternatives or both to jsonl"};
constexpr Flag keep_going{"keep-going", Flag::Takes::nothing, "", "report a bad record or file, and go on"};
constexpr Flag match{"match", one, "HOW", "match mentions by exact span (default), head or partial span"};
constexpr Flag corefud{"corefud", Flag::Takes::nothing, "", "as the CorefUD scorer: --match head --singletons drop"};
constexpr Flag from{"from", one, "FORMAT", "the input's format (default: by extension or first lines)"};
constexpr Flag include{"include", one, "GLOB", "in folders, read only the files that match"};
constexpr Flag set{"set", one_each_time, "KEY=VALUE", "override a config key; may be repeated"};
constexpr Flag mentions{"mentions", one, "SOURCE", "predicted (default), or the input's spans as given or candidates"};
constexpr Flag annotate{"annotate", one, "missing|all",
                        "predict the layers that the input lacks (default), or all but words, sentences and speakers"};
constexpr Flag annotator{"annotator", one, "FILE", "a trained annotator, in place of the built-in one"};
constexpr Flag encoder{"encoder", one, "DIR", "a local copy of the accurate model's encoder"};
constexpr Flag scored_singletons{"singletons", one, "keep|drop", "entities mentioned once (default: keep)"};
constexpr Flag json{"json", Flag::Takes::nothing, "", "print JSON"};
}  // namespace flag

AnnotationOptions annotation_options(const Arguments& arguments);
/// For what people read, in which the names and words of the input must not drive their terminal.
void write_report(const Arguments& arguments, std::string_view text);
Batch batch_from(const Arguments& arguments);
/// `--with` also makes JSON Lines the batch's default output.
WriteOptions write_options(const Arguments& arguments, Batch& batch);
/// A command's own flags, then those of every command that reads a key and a response.
std::vector<Flag> with_scoring_flags(std::vector<Flag> own);
Pairing pairing_from(const Arguments& arguments, Mismatch mismatch);

}  // namespace reconcile::cli
