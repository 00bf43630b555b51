#include "stand_off.h"

#include <filesystem>
#include <map>

#include "reconcile/core/log.h"
#include "reconcile/core/output.h"
#include "reconcile/core/parallel.h"

namespace reconcile {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view brat_settings = R"([entities]
Mention
[relations]
Coreference	Arg1:Mention, Arg2:Mention, <REL-TYPE>:symmetric-transitive
<OVERLAP>	Arg1:Mention, Arg2:Mention, <OVL-TYPE>:<ANY>
[events]
[attributes]
)";

std::string file_stem(const Record& record) {
  if (!is_text(record.format) && record.format != Format::brat) return brat_stem(record.document.name);
  const fs::path file = fs::path(record.location.file).stem();
  return is_gzipped(record.location.file) ? file.stem() : file;
}

class StandOffWriter {
 public:
  explicit StandOffWriter(const Batch& batch)
      : batch_(batch),
        is_one_file_(format_of_extension(batch.output) == Format::brat),
        inputs_(find_files(batch.inputs, batch.input)),
        reader_(batch.inputs, batch.input) {}

  std::size_t run() {
    run_ordered([&] { return next_job(); });
    if (written_.empty() && failures_ == 0)
      throw InputError({join(batch_.inputs, ", ")}, "holds no documents", "give an input that is not empty");
    const fs::path settings = fs::path(batch_.output) / "annotation.conf";
    if (!is_one_file_ && !written_.empty() && !fs::exists(settings)) write_file(settings, brat_settings);
    return failures_;
  }

 private:
  Job next_job() {
    try {
      std::optional<Record> next = reader_.next();
      if (!next) return {};
      if (is_one_file_ && reader_.next()) throw UsageError("an .ann file holds one document; give -o a folder");
      return [this, record = std::make_shared<Record>(std::move(*next))]() -> OrderedStep {
        try {
          return [this, record, lines = batch_.process(*record, Format::brat)] { write(*record, lines); };
        } catch (const InputError& error) {
          return [this, error] { fail(error); };
        }
      };
    } catch (const InputError& error) {
      reader_.skip_file();
      return [this, error]() -> OrderedStep { return [this, error] { fail(error); }; };
    }
  }

  /// An input folder's subfolders are mirrored.
  [[nodiscard]] fs::path path_for(const Record& record) const {
    if (is_one_file_) return batch_.output;
    fs::path folder = batch_.output;
    for (const std::string& input : batch_.inputs) {
      const fs::path inside = fs::path(record.location.file).lexically_relative(input);
      if (is_folder(input) && !inside.empty() && *inside.begin() != "..") folder = batch_.output / inside.parent_path();
    }
    return folder / (file_stem(record) + ".ann");
  }

  void write(const Record& record, const std::string& lines) try {
    const fs::path marks = path_for(record);
    const fs::path text = fs::path(marks).replace_extension(".txt");
    if (const auto [earlier, is_new] = written_.emplace(marks, record.location); !is_new) {
      throw InputError(
          record.location,
          fmt::format("this document and that at {} would both be {}", earlier->second.str(), marks.string()),
          "give each a name of its own");
    }
    const std::string& words = record.document.original_text();
    const bool has_text = fs::exists(text) && read_text_file(text) == words;
    if (!has_text && fs::exists(text) && !fs::exists(marks))
      throw InputError({text}, "this file holds another text, and would be overwritten", "give -o another place");
    if (fs::exists(marks)) refuse_overwriting(inputs_, marks);
    if (!has_text && fs::exists(text)) refuse_overwriting(inputs_, text);
    if (!is_one_file_) make_folders(marks.parent_path());
    if (!has_text) write_file(text, words);
    write_file(marks, lines);
  } catch (const InputError& error) {
    fail(error);
  }

  void fail(const InputError& error) {
    if (!batch_.keeps_going) throw error;
    log::warn("{}", error.what());
    ++failures_;
  }

  const Batch& batch_;
  bool is_one_file_;
  std::vector<std::string> inputs_;
  RecordReader reader_;
  std::map<fs::path, Location> written_;
  std::size_t failures_ = 0;
};

}  // namespace

bool writes_stand_off(const Batch& batch, bool to_folder) {
  if (batch.to) return batch.to == Format::brat;
  if (!to_folder) return format_of_extension(batch.output) == Format::brat;
  // In a folder, each output has its input's format.
  const auto is_brat = [](const std::string& path) { return format_of_input(path) == Format::brat; };
  return batch.input.format
             ? batch.input.format == Format::brat
             : std::ranges::any_of(batch.input.include, is_brat) || std::ranges::any_of(batch.inputs, is_brat);
}

std::size_t write_stand_off(const Batch& batch) {
  if (batch.output == standard_stream)
    throw UsageError("brat keeps a text and its marks in two files; give -o a folder, or a name that ends in .ann");
  return StandOffWriter(batch).run();
}

}  // namespace reconcile
