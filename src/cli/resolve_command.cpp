#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "commands.h"
#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/models/resolve_run.h"

namespace reconcile::cli {
namespace {

Model open_model(const Arguments& arguments) {
  const std::vector<std::string> overrides = with_encoder(arguments.list("set"), arguments.text("encoder", ""));
  if (!arguments.has("config")) return Model::open(arguments.text("model", "default"), overrides);
  if (arguments.has("model")) throw UsageError("give --model or --config, not both");
  return Model::for_config(arguments.text("config", ""), overrides);
}

/// Plain text will need the annotator too, and on two cores it loads meanwhile.
Model chosen_model(const Arguments& arguments, const Batch& batch) {
  const bool is_annotated = is_any(format_of_input(batch.inputs[0]), Format::conll, Format::conllu);
  if (is_annotated || arguments.has("annotator")) return open_model(arguments);
  std::optional<Model> model;
  run_together({[&] { model.emplace(open_model(arguments)); }, built_in_annotator, built_in_lexicon});
  return std::move(model).value();
}

/// Everything besides an input that its output depends on.
WordId fingerprint(const Arguments& arguments, const Model& model, const ResolveRun& run) {
  WordId id = mix(model.fingerprint(), hash_bytes(RECONCILE_VERSION));
  for (const char* name :
       {"from", "to", "mentions", "annotate", "threshold", "rewrite-threshold", "singletons", "with"}) {
    id = mix(id, hash_bytes(join(arguments.list(name), ",")));
  }
  for (const char* name : {"text-field", "rewrite", "rewrite-confidence", "rewrite-style", "rewrite-every"})
    id = mix(id, hash_bytes(join(arguments.list(name), ",")));
  if (run.names) id = mix(id, run.names->fingerprint());
  return mix(id, hash_bytes(annotator_fingerprint(run.annotation.annotator.get())));
}

void resolve(const Arguments& arguments) {
#ifdef __GLIBC__
  // What one stage of a book has freed then goes back to the system, and leaves no hole too small for the next.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
  Batch batch = batch_from(arguments);
  ResolveRun run{
      .annotation = annotation_options(arguments),
      .options = {.mentions = arguments.choice("mentions", mention_source_names).value_or(MentionSource::predicted),
                  .threshold = arguments.probability("threshold")},
      .writing = write_options(arguments, batch),
      .mentions_were_chosen = arguments.has("mentions")};
  const std::optional<Singletons> singletons = arguments.choice("singletons", singleton_names);
  const std::string config = arguments.text("config", "");
  refuse_overwriting({arguments.text("model", ""), arguments.text("annotator", ""), arguments.text("names", ""), config,
                      default_model_path(config)},
                     batch.output);
  if (arguments.has("names"))
    run.names = std::make_shared<const KnownNames>(read_names_file(arguments.text("names", "")));
  const Model model = chosen_model(arguments, batch);
  run.fit_to(model, singletons);
  log::info("model: {}", model.name());
  if (batch.inputs[0] == standard_stream && isatty(STDIN_FILENO) != 0)
    log::info("reading standard input; end it with Ctrl-D");
  batch.resumes = arguments.has("resume");
  batch.fingerprint = fingerprint(arguments, model, run);
  batch.process = [&](Record& record, Format format) { return resolve_record(model, run, record, format); };
  batch.run();
}

}  // namespace

Command resolve_command() {
  using enum Flag::Takes;
  return {"resolve",
          "find the entities in documents",
          "reconcile resolve [OPTIONS] [INPUT...]\n\nInputs are files or folders; with none, standard input is read.",
          {{"model,m", one, "NAME|FILE", "a trained file, or a built-in model", built_in_resolvers},
           {"config", one, "FILE", "run a config, or the model that train wrote for it"},
           flag::set,
           flag::output_or_folder,
           flag::from,
           flag::to,
           flag::with,
           flag::include,
           flag::text_field,
           flag::mentions,
           flag::annotate,
           flag::annotator,
           flag::encoder,
           {"threshold", one, "X", "least probability for a link (default: the model's)"},
           {"names", one, "FILE", "a CSV table of people and firms that you know, as --to entities writes"},
           flag::rewrite,
           flag::rewrite_style,
           flag::rewrite_every,
           {"rewrite-confidence", one, "X", "least confidence in a name that is written (default: the model's)"},
           {"rewrite-threshold", one, "X", "least probability of a replaced word's own link (default: any)"},
           {"singletons", one, "keep|drop", "entities mentioned once (default: the model's convention)"},
           flag::keep_going,
           {"resume", Flag::Takes::nothing, "", "skip files done before with the same input, model and options"}},
          "  echo 'Clara parked her scooter.' | reconcile resolve\n"
          "  reconcile resolve story.txt --to resolved\n"
          "  reconcile resolve notes.md --to resolved --rewrite-every paragraph --names people.csv\n"
          "  reconcile resolve novel.txt -o novel.html\n"
          "  reconcile resolve articles/ --to jsonl -o entities/ --keep-going --resume\n"
          "  reconcile resolve ontonotes/development --include '*gold_conll' -o dev.response\n",
          resolve};
}

}  // namespace reconcile::cli
