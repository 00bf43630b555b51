#include "reconcile/batches/batch.h"

#include <filesystem>
#include <unordered_set>

#include "folder_plan.h"
#include "reconcile/core/log.h"
#include "reconcile/core/output.h"
#include "reconcile/core/parallel.h"
#include "stand_off.h"

namespace reconcile {
namespace {

namespace fs = std::filesystem;

struct Streamed {
  std::size_t documents = 0;
  std::size_t failures = 0;
};

Format output_format(const Batch& batch, Format of_input, const std::string& output) {
  if (batch.to) return *batch.to;
  const Format usual = is_text(of_input) || of_input == Format::brat ? Format::pretty : of_input;
  const Format format = format_of_extension(output).value_or(usual);
  if (format == Format::json) return of_input == Format::e2e ? Format::e2e : Format::jsonl;
  return info(format).write == nullptr ? Format::pretty : format;
}

/// One output from any number of files.
class Stream {
 public:
  Stream(const Batch& batch, const std::vector<std::string>& inputs, const std::string& output, std::string id_prefix)
      : batch_(batch), reader_(inputs, batch.input), path_(output), id_prefix_(std::move(id_prefix)) {}

  Streamed run(const std::function<void(std::string_view)>& write) {
    // A caller on a pipe may wait for each answer before it sends more, so what is in flight drains before a read that
    // would wait.
    for (bool at_end = false; !at_end;) {
      bool has_read = false;
      run_ordered([&]() -> Job {
        if (std::exchange(has_read, true) && reader_.would_wait()) return {};
        Job job = next_job(write);
        at_end = !job;
        return job;
      });
    }
    return streamed_;
  }

 private:
  Job next_job(const std::function<void(std::string_view)>& write) {
    std::optional<Record> next;
    try {
      next = reader_.next();
    } catch (const InputError& error) {
      if (!batch_.keeps_going) throw;
      reader_.skip_file();
      return [this, error]() -> OrderedStep { return [this, error] { note_failure(error); }; };
    }
    if (!next) return {};
    if (!format_) format_ = output_format(batch_, next->format, path_);
    next->id_prefix = id_prefix_;
    if (path_.ends_with(".tsv")) next->delimiter = '\t';
    if (path_.ends_with(".csv") && next->delimiter == '\t') next->delimiter = ',';
    return [this, &write, format = *format_, record = std::make_shared<Record>(std::move(*next))]() -> OrderedStep {
      try {
        return [this, &write, record, text = batch_.process(*record, format)] { finish(write, *record, text); };
      } catch (const InputError& error) {
        return [this, &write, record, error] { fail(write, *record, error); };
      }
    };
  }

  void finish(const std::function<void(std::string_view)>& write, const Record& record, std::string text) {
    try {
      // Corpus documents pair by name later. JSON ids are the user's own, and may be millions.
      if (is_any(record.format, Format::conll, Format::conllu)) names_.add(record.document.name, record.location);
      if (format_ == Format::csv) require_same_header(record);
    } catch (const InputError& error) {
      return fail(write, record, error);
    }
    if (format_ == Format::conllu && record.format != Format::conllu) keep_sentence_ids_apart(record, text);
    write_document(write, record, text);
    ++streamed_.documents;
  }

  void fail(const std::function<void(std::string_view)>& write, const Record& record, const InputError& error) {
    if (!batch_.keeps_going) throw error;
    note_failure(error);
    if (format_ && info(*format_).framing == Framing::json_lines) write(write_error_record(record, error.what()));
  }

  void require_same_header(const Record& record) {
    const std::string header = info(Format::csv).head(record);
    if (header_.empty()) header_ = header;
    if (header == header_) return;
    throw InputError(record.location, "this table's header differs from that of an earlier one",
                     "give -o a folder, or pass --to jsonl");
  }

  /// They are made from the document's name, which another JSON record may have too.
  void keep_sentence_ids_apart(const Record& record, std::string& text) {
    constexpr std::string_view comment = "\n# sent_id = ";
    std::string_view rest = std::string_view(text).substr(std::min(text.find(comment) + 1, text.size()));
    if (!first_sentence_ids_.insert(hash_bytes(take_line(rest))).second)
      text = replaced(text, comment, fmt::format("{}d{}-", comment, record.number));
  }

  void write_document(const std::function<void(std::string_view)>& write, const Record& record, std::string_view text) {
    const std::string opening = opening_of(*format_, record, streamed_.documents, ends_line_);
    if (!opening.empty()) write(opening);
    write(text);
    ends_line_ = text.ends_with('\n');
  }

  void note_failure(const InputError& error) {
    log::warn("{}", error.what());
    ++streamed_.failures;
  }

  const Batch& batch_;
  RecordReader reader_;
  std::string path_;
  std::string id_prefix_;
  std::string header_;
  std::unordered_set<WordId> first_sentence_ids_;
  std::optional<Format> format_;
  NameRegister names_;
  Streamed streamed_;
  bool ends_line_ = true;
};

void require_documents(const Streamed& streamed, const std::vector<std::string>& inputs, const InputOptions& input) {
  const std::optional<Format> format = input.format ? input.format : format_of_input(inputs[0]);
  if (streamed.documents + streamed.failures > 0 || is_any(format, Format::jsonl, Format::json, Format::csv)) return;
  throw InputError({inputs[0] == standard_stream ? "stdin" : join(inputs, ", ")}, "holds no documents",
                   "give an input that is not empty");
}

std::size_t write_one_output(const Batch& batch, const std::vector<std::string>& inputs, const std::string& path,
                             const std::string& id_prefix = "") {
  Output output(path);
  const Streamed streamed =
      Stream(batch, inputs, path, id_prefix).run([&](std::string_view text) { output.write(text); });
  require_documents(streamed, inputs, batch.input);
  // Error records alone are worth a new file, but not an old one's place.
  const bool lists_errors = format_of_extension(path) == Format::jsonl && !fs::exists(path);
  if (streamed.documents > 0 || streamed.failures == 0 || lists_errors) output.commit();
  return streamed.failures;
}

std::size_t write_folder(const Batch& batch) {
  // A larger file is not held in memory, and has documents or sentences enough for all the threads.
  constexpr std::uintmax_t largest_held = 4 << 20;
  Ledger ledger(batch.output);
  const std::vector<FileTask> tasks = plan_folder(batch, ledger);
  std::size_t next = 0;
  std::size_t failures = 0;
  std::size_t skipped = 0;
  const auto work = [&](const FileTask& task) -> OrderedStep {
    const WordId stamp = mix(hash_input(task.input), batch.fingerprint);
    if (batch.resumes && ledger.has_finished(task, stamp)) return [&] { ++skipped; };
    const std::string id_prefix = fmt::format("f{:012x}", mix(hash_bytes(task.relative_output), 0) >> 16);
    std::optional<std::string> text;
    Streamed streamed;
    if (fs::file_size(task.input) <= largest_held / (is_gzipped(task.input) ? 16 : 1)) {
      streamed =
          Stream(batch, {task.input}, task.output, id_prefix).run([&held = text.emplace()](std::string_view piece) {
            held += piece;
          });
      require_documents(streamed, {task.input}, batch.input);
    }
    return [&, stamp, streamed, id_prefix, text = std::move(text)] {
      make_folders(fs::path(task.output).parent_path());

      const std::size_t failed =
          text ? streamed.failures : write_one_output(batch, {task.input}, task.output, id_prefix);
      if (text && (streamed.documents > 0 || failed == 0)) write_file(task.output, *text);
      if (failed == 0 || streamed.documents > 0) ledger.note(task, failed == 0 ? stamp : 0);
      failures += failed;
    };
  };
  run_ordered([&]() -> Job {
    if (next == tasks.size()) return {};
    return [&, index = next++]() -> OrderedStep {
      OrderedStep step;
      try {
        step = work(tasks[index]);
      } catch (const InputError& error) {
        step = [error] { throw error; };
      }
      return [&, index, step] {
        try {
          step();
        } catch (const InputError& error) {
          if (!batch.keeps_going) throw;
          log::warn("{}", error.what());
          ++failures;
        }
        log::progress("files", index + 1, tasks.size());
      };
    };
  });
  log::info("{} files into {}{}", tasks.size(), batch.output,
            skipped > 0 ? fmt::format(", {} of them already done", skipped) : "");
  return failures;
}

bool writes_folder(const Batch& batch) {
  if (batch.output == standard_stream) return false;
  std::error_code unknown;
  return is_folder(batch.output) || batch.output.ends_with('/') ||
         (std::ranges::any_of(batch.inputs, is_folder) && !fs::exists(batch.output, unknown) &&
          !fs::path(batch.output).has_extension());
}

}  // namespace

void Batch::run() const {
  const bool to_folder = writes_folder(*this);
  const bool to_brat = writes_stand_off(*this, to_folder);
  if (resumes && to_brat) throw UsageError("--resume does not work with brat files, which you may have corrected");
  if (resumes && !to_folder) throw UsageError("--resume needs an output folder, such as -o out/");
  if (!to_folder) refuse_overwriting(find_files(inputs, input), output);
  const std::size_t failures = to_brat     ? write_stand_off(*this)
                               : to_folder ? write_folder(*this)
                                           : write_one_output(*this, inputs, output);
  if (failures > 0)
    throw InputError({}, fmt::format("{} document(s) or file(s) failed", failures),
                     "the warnings above say why; any others were written");
}

}  // namespace reconcile
