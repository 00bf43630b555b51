#include "external_scores.h"

#include <fmt/format.h>

#include <filesystem>
#include <mutex>
#include <unordered_map>

#include "reconcile/io/table.h"

namespace reconcile {
namespace {

constexpr std::string_view same_export =
    "score the rows that 'reconcile export' writes for these documents, with the same config and options";

WordId key_of(const PairId& id) {
  WordId key = hash_bytes(trim(id.document));
  for (const std::size_t offset : id.offsets) key = mix(key, offset);
  return key;
}

/// Some tools write a whole number as "12.0".
double number_in(const TableReader::Row& row, const Table& table, int column, double most, std::string_view cure) {
  const std::string_view cell = trim(row.cells[column]);
  const std::optional<double> number = parse_number<double>(table.delimiter == ',' ? cell : replaced(cell, ",", "."));
  if (number && *number >= 0 && *number <= most) return *number;
  throw InputError(row.location, fmt::format("the {} cannot be {}", table.columns[column], excerpt(cell)), cure);
}

void read_scores(const std::string& path, std::unordered_map<WordId, float>& scores) {
  LineReader lines(path);
  TableReader rows(lines, "score", "add a column of that name to the CSV rows that 'reconcile export' wrote");
  const Table& table = *rows.table();
  std::array<int, pair_id_columns.size()> columns{};
  for (int i = 0; i < count(columns); ++i) {
    columns[i] = column_named(table, pair_id_columns[i]);
    if (columns[i] != nothing) continue;
    throw InputError({path}, fmt::format("the table has no column {}", excerpt(pair_id_columns[i])),
                     "keep the columns " + join(pair_id_columns, ", "));
  }
  while (std::optional<TableReader::Row> row = rows.next()) {
    require_utf8(row->source, row->location);
    fit_to_header(row->cells, table, row->location);
    PairId id{cell_text(row->cells[columns[0]])};
    for (int i = 0; i < count(id.offsets); ++i)
      id.offsets[i] = static_cast<std::size_t>(number_in(*row, table, columns[i + 1], max_document_bytes, same_export));
    const auto score =
        static_cast<float>(number_in(*row, table, table.main_column, 1, "give each pair a probability, from 0 to 1"));
    if (scores.try_emplace(key_of(id), score).first->second != score)
      throw InputError(row->location, "this pair already has another score", "give each document a name of its own");
  }
}

class ExternalScores : public Classifier {
 public:
  explicit ExternalScores(Options section) : paths_(section.paths("scores")) {
    if (paths_.size() > 1) section.fail("scores", "must be one path", "join the files into one");
    // A model keeps the path, and may be run from another folder.
    if (!paths_.empty()) section.set("scores", std::filesystem::absolute(paths_[0]).string());
  }

  void read_training_settings(const Options& options) override {
    // So that --set can choose this classifier in a config that was written for another.
    for (const char* key : {"epochs", "margin", "rate", "l2"}) std::ignore = options.has(key);
  }
  void train(const std::vector<std::vector<Row>>& /*documents*/) override {}
  [[nodiscard]] std::span<const float> column_weights() const override { return {}; }
  void fields(ByteWriter& /*archive*/) override {}
  void fields(ByteReader& /*archive*/) override {}

  [[nodiscard]] float confidence(const Row& /*row*/, const PairId& id) const override {
    const std::lock_guard lock(reading_);
    if (paths_.empty()) throw UsageError("the external classifier needs --set classifier.scores=FILE");
    if (!has_read_) read_scores(paths_[0], scores_);
    has_read_ = true;
    if (const auto found = scores_.find(key_of(id)); found != scores_.end()) return found->second;
    throw InputError({paths_[0]},
                     fmt::format("there is no score for the pair at {} to {} and {} to {} of {}", id.offsets[0],
                                 id.offsets[1], id.offsets[2], id.offsets[3], excerpt(id.document)),
                     same_export);
  }

 private:
  std::vector<std::string> paths_;
  // Read at the first pair, since `export` and `model info` come before there are any scores.
  mutable std::mutex reading_;
  mutable bool has_read_ = false;
  mutable std::unordered_map<WordId, float> scores_;
};

}  // namespace

std::unique_ptr<Classifier> make_external_scores(const Options& section) {
  return std::make_unique<ExternalScores>(section);
}

}  // namespace reconcile
