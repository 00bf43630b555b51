#pragma once

#include <fmt/format.h>

#include <string_view>
#include <vector>

#include "arguments.h"
#include "reconcile/batches/batch.h"
#include "reconcile/core/output.h"
#include "reconcile/evaluation/pairing.h"
#include "reconcile/models/catalogue.h"
#include "reconcile/models/config.h"
#include "reconcile/models/layers.h"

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
Command import_command();
Command export_command();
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
constexpr Flag to{"to", one, "FORMAT", "the output's format (default: by -o, else the input's)",
                  names_in<output_formats>};
constexpr Flag with{"with", one_each_time, "FIELDS", "fields to add to jsonl, with commas between",
                    names_in<extra_field_names>};
constexpr Flag keep_going{"keep-going", Flag::Takes::nothing, "", "report a bad record or file, and go on"};
constexpr Flag match{"match", one, "HOW", "how mentions must match (default: exact)", names_in<match_names>};
constexpr Flag corefud{"corefud", Flag::Takes::nothing, "", "as the CorefUD scorer: --match head --singletons drop"};
constexpr Flag from{"from", one, "FORMAT", "the input's format (default: by extension or first lines)",
                    names_in<input_formats>};
constexpr Flag include{"include", one_each_time, "GLOB",
                       "in folders, read only the files that match; repeat it for several"};
constexpr Flag text_field{"text-field", one, "NAME", "the JSON key or CSV column that holds the text (default: text)"};
constexpr Flag rewrite{"rewrite", one_each_time, "KINDS",
                       "what to replace by names, with commas between (default: pronouns)",
                       names_in<rewrite_kind_names>};
constexpr Flag rewrite_style{"rewrite-style", one, "replace|gloss",
                             "replace the word (default), or add the name: she [Clara]"};
constexpr Flag rewrite_every{"rewrite-every", one, "UNIT", "name an entity once in each (default: mention)",
                             names_in<rewrite_unit_names>};
constexpr Flag set{"set", one_each_time, "KEY=VALUE", "override a config key; may be repeated. Each stage has a choice",
                   stage_choices};
constexpr Flag mentions{"mentions", one, "SOURCE", "predict them (default), or take the input's spans",
                        names_in<mention_source_names>};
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
/// The paths given, or else standard input.
std::vector<std::string> inputs_of(const Arguments& arguments);
Batch batch_from(const Arguments& arguments);
/// `--with` also makes JSON Lines the batch's default output.
WriteOptions write_options(const Arguments& arguments, Batch& batch);
/// A command's own flags, then those of every command that reads a key and a response.
std::vector<Flag> with_scoring_flags(std::vector<Flag> own);
Pairing pairing_from(const Arguments& arguments, Mismatch mismatch);

}  // namespace reconcile::cli
