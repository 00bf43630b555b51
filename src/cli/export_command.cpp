#include "commands.h"
#include "reconcile/core/parallel.h"
#include "reconcile/models/model.h"
#include "reconcile/pairwise/pairwise_resolver.h"

namespace reconcile::cli {
namespace {

enum class PairFormat : std::uint8_t { csv, svmlight };
constexpr auto pair_format_names = names_of<PairFormat>("csv", "svmlight");

using Columns = std::span<const RowBuilder::Column>;

std::string header(Columns columns, PairFormat format) {
  std::string line = format == PairFormat::csv ? join(pair_id_columns, ",") + ",label" : "#";
  for (int i = 0; i < count(columns); ++i)
    line += format == PairFormat::csv ? "," + columns[i].name : fmt::format(" {}:{}", i + 1, columns[i].name);
  return line + "\n";
}

void add_csv_row(std::string& rows, Columns columns, const PairId& id, const Row& row, bool has_key) {
  const auto [a_start, a_end, start, end] = id.offsets;
  rows += fmt::format("{},{},{},{},{},{}", text_cell(id.document), a_start, a_end, start, end,
                      row.is_positive() ? "1"
                      : has_key         ? "0"
                                        : "");
  for (const RowBuilder::Column& column : columns) {
    const float value = row[column.place];
    rows += value == 0 ? ",0" : value == 1 ? ",1" : fmt::format(",{}", value);
  }
  rows += '\n';
}

void add_svmlight_row(std::string& rows, Columns columns, const PairId& id, const Row& row, bool has_key) {
  rows += row.is_positive() ? "+1" : has_key ? "-1" : "0";
  for (int i = 0; i < count(columns); ++i) {
    if (const float value = row[columns[i].place]; value != 0)
      fmt::format_to(std::back_inserter(rows), " {}:{}", i + 1, value);
  }
  const auto [a_start, a_end, start, end] = id.offsets;
  rows += fmt::format(" # {} {} {} {} {}\n", a_start, a_end, start, end, on_one_line(id.document));
}

void export_pairs(const Arguments& arguments) {
  const std::vector<std::string> inputs = inputs_of(arguments);
  const PairFormat format = arguments.choice("to", pair_format_names).value_or(PairFormat::csv);
  const std::string name = arguments.text("config", "conll.json");
  const Options config = open_config(name, arguments.list("set"));
  Setup setup(config);
  const auto* pairs = dynamic_cast<const PairSource*>(setup.run.resolver.get());
  if (pairs == nullptr) throw UsageError("export writes the pairs of a pairwise config, such as conll.json");
  const MentionSource source = arguments.choice("mentions", mention_source_names).value_or(setup.mentions);
  const Model model(name, std::move(setup.run),
                    setup.lexicon ? build_lexicon(*setup.lexicon) : std::optional<Lexicon>());
  const AnnotationOptions annotation = model.annotation(annotation_options(arguments));
  refuse_overwriting(find_files(inputs, arguments.input_options()), arguments.output());
  refuse_overwriting({name}, arguments.output());

  Output output(arguments.output());
  output.write(header(pairs->columns(), format));
  RecordReader reader(inputs, arguments.input_options());
  NameRegister names;
  run_ordered([&]() -> Job {
    std::optional<Record> next = reader.next();
    if (!next) return {};
    return [&, record = std::make_shared<Record>(std::move(*next))]() -> OrderedStep {
      parse_record(*record, Depth::all_layers);
      complete_layers(record->document, annotation);
      const Entities& key = key_of(*record);
      record->document.given_mentions = record->candidates.value_or(mention_ranges(key));
      const bool has_candidates = record->candidates && !arguments.has("mentions");
      std::string rows;
      pairs->list_pairs({record->document, model.lexicon()}, has_candidates ? MentionSource::candidates : source, key,
                        [&](const PairId& id, const Row& row) {
                          (format == PairFormat::csv ? add_csv_row : add_svmlight_row)(rows, pairs->columns(), id, row,
                                                                                       !key.empty());
                        });
      return [&, record, rows = std::move(rows)] {
        names.add(record->document.name, record->location);
        output.write(rows);
      };
    };
  });
  output.commit();
}

}  // namespace

Command export_command() {
  using enum Flag::Takes;
  return {"export",
          "write pairs of mentions with their features, for another learner",
          "reconcile export [--config FILE] [OPTIONS] [INPUT...]",
          {{"config", one, "FILE", "a pairwise config (default: conll.json)"},
           flag::set,
           {"to", one, "FORMAT", "the output's format (default: csv)", names_in<pair_format_names>},
           flag::output,
           flag::from,
           flag::include,
           flag::text_field,
           flag::mentions,
           flag::annotate,
           flag::annotator},
          "  reconcile export --config conll.json train.conll -o train.csv\n"
          "  reconcile export dev.conll --mentions given --to svmlight -o dev.svm\n",
          export_pairs};
}

}  // namespace reconcile::cli
