#include "reconcile/pipeline/batch.h"

#include <filesystem>

#include "folder_plan.h"
#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"

namespace reconcile {
namespace {

namespace fs = std::filesystem;

struct Streamed {
  std::size_t documents = 0;
  std::size_t failures = 0;
};

Format output_format(const Batch& batch, Format of_input, const std::string& output) {
  const Format format = batch.to.value_or(format_of_extension(output).value_or(
      output.ends_with(".json") && of_input != Format::e2e ? Format::jsonl : of_input));
  return format == Format::text ? Format::pretty : format;
}

/// One output from any number of files.
class Stream {
 public:
  Stream(const Batch& batch, const std::vector<std::string>& inputs, const std::string& output)
      : batch_(batch), reader_(inputs, batch.input), path_(output) {}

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
    return [this, &write, format = *format_, record = std::make_shared<Record>(std::move(*next))]() -> OrderedStep {
      try {
        return [this, &write, record, text = batch_.process(*record, format)] {
          // Corpus documents pair by name later. JSON ids are the user's own, and may be millions.
          if (is_any(record->format, Format::conll, Format::conllu))
            names_.add(record->document.name, record->location);
          write_document(write, record->document.name, text);
          ++streamed_.documents;
        };
      } catch (const InputError& error) {
        if (!batch_.keeps_going) throw;
        return [this, &write, record, format, error] {
          note_failure(error);
          if (is_any(format, Format::jsonl, Format::e2e)) write(write_error_record(*record, error.what()));
        };
      }
    };
  }

  void write_document(const std::function<void(std::string_view)>& write, const std::string& name,
                      std::string_view text) {
    const std::string opening = opening_of(*format_, name, streamed_.documents, ends_line_);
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
  std::optional<Format> format_;
  NameRegister names_;
  Streamed streamed_;
  bool ends_line_ = true;
};

void require_documents(const Streamed& streamed, const std::vector<std::string>& inputs, const InputOptions& input) {
  const std::optional<Format> format = input.format ? input.format : format_of_extension(inputs[0]);
  if (streamed.documents + streamed.failures > 0 || format == Format::jsonl) return;
  throw InputError({inputs[0] == standard_stream ? "stdin" : join(inputs, ", ")}, "holds no documents",
                   "give an input that is not empty");
}

std::size_t write_one_output(const Batch& batch, const std::vector<std::string>& inputs, const std::string& path) {
  Output output(path);
  const Streamed streamed = Stream(batch, inputs, path).run([&](std::string_view text) { output.write(text); });
  require_documents(streamed, inputs, batch.input);
  if (streamed.documents > 0 || streamed.failures == 0 || format_of_extension(path) == Format::jsonl) output.commit();
  return streamed.failures;
}

std::size_t write_folder(const Batch& batch) {
  // A larger file is not held in memory, and has documents or sentences enough for all the threads.
  constexpr std::uintmax_t largest_held = 4 << 20;
  const std::vector<FileTask> tasks = plan_folder(batch);
  Ledger ledger(batch.output);
  std::size_t next = 0;
  std::size_t failures = 0;
  std::size_t skipped = 0;
  const auto work = [&](const FileTask& task) -> OrderedStep {
    const WordId stamp = mix(hash_file(task.input), batch.fingerprint);
    if (batch.resumes && ledger.has_finished(task, stamp)) return [&] { ++skipped; };
    std::optional<std::string> text;
    Streamed streamed;
    if (fs::file_size(task.input) <= largest_held) {
      streamed = Stream(batch, {task.input}, task.output).run([&held = text.emplace()](std::string_view piece) {
        held += piece;
      });
      require_documents(streamed, {task.input}, batch.input);
    }
    return [&, stamp, streamed, text = std::move(text)] {
      fs::create_directories(fs::path(task.output).parent_path());

      const std::size_t failed = text ? streamed.failures : write_one_output(batch, {task.input}, task.output);
      if (text && (streamed.documents > 0 || failed == 0)) write_file(task.output, *text);
      if (failed == 0) ledger.note(task, mix(stamp, hash_file(task.output)));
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
        if (!batch.keeps_going) throw;
        step = [&, error] {
          log::warn("{}", error.what());
          ++failures;
        };
      }
      return [&, index, step] {
        step();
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
  const bool reads_folder =
      std::ranges::any_of(batch.inputs, [](const std::string& path) { return fs::is_directory(path); });
  return fs::is_directory(batch.output) || batch.output.ends_with('/') ||
         (reads_folder && !fs::exists(batch.output) && !fs::path(batch.output).has_extension());
}

}  // namespace

void Batch::run() const {
  const bool to_folder = writes_folder(*this);
  if (resumes && !to_folder) throw UsageError("--resume needs an output folder, such as -o out/");
  if (!to_folder) refuse_overwriting(find_files(inputs, input), output);
  const std::size_t failures = to_folder ? write_folder(*this) : write_one_output(*this, inputs, output);
  if (failures > 0)
    throw InputError({}, fmt::format("{} document(s) or file(s) failed", failures),
                     "the warnings above say why; the others were written");
}

void refuse_overwriting(const std::vector<std::string>& input_files, const std::string& output) {
  for (const std::string& file : input_files) {
    std::error_code absent;
    if (fs::equivalent(file, output, absent))
      throw InputError({output}, "the output would overwrite an input", "give -o another name");
  }
}

}  // namespace reconcile
