#include "commands.h"
#include "reconcile/batches/conversion.h"

namespace reconcile::cli {
namespace {

void convert(const Arguments& arguments) {
  Batch batch = batch_from(arguments);
  if (!batch.to && !format_of_extension(batch.output))
    throw UsageError("convert needs --to FORMAT, or an output with a format's extension");
  const WriteOptions options = write_options(arguments, batch);
  batch.process = [&](Record& record, Format format) { return convert_record(record, format, options); };
  batch.run();
}

}  // namespace

Command convert_command() {
  return {"convert",
          "write documents and their coreference in another format",
          "reconcile convert [OPTIONS] [INPUT...] --to FORMAT",
          {flag::to, flag::output_or_folder, flag::from, flag::with, flag::rewrite, flag::rewrite_style,
           flag::rewrite_every, flag::include, flag::text_field, flag::keep_going},
          "  reconcile convert dev.conll --to e2e -o dev.jsonlines\n"
          "  reconcile convert corrected.jsonl --to resolved\n",
          convert};
}

}  // namespace reconcile::cli
