#include "folder_plan.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

namespace reconcile {
namespace {

namespace fs = std::filesystem;

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

/// Empty for a path that cannot be followed, which fails by name when its turn comes.
fs::path real_path(const fs::path& path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(path), error);
}

void add_tasks(const Batch& batch, const std::string& path, std::vector<FileTask>& tasks) {
  std::error_code error;
  if (path == standard_stream || fs::is_other(path, error)) {
    throw UsageError(fmt::format("{} is a stream, with no name to give a file in a folder; give -o a file",
                                 path == standard_stream ? "standard input" : path));
  }
  const fs::path folder = real_path(batch.output);
  // An output folder inside the input holds the results of earlier runs.
  const bool holds_output = is_folder(path) && fs::exists(folder / ledger_name, error) &&
                            is_within(folder, real_path(path)) && !fs::equivalent(folder, path, error);
  for (const std::string& file : find_files({path}, batch.input)) {
    if (holds_output && is_within(real_path(file), folder)) continue;
    fs::path relative = is_folder(path) ? fs::path(file).lexically_relative(path) : fs::path(file).filename();
    if (is_gzipped(file)) relative.replace_extension();
    const std::optional<Format> format = batch.input.format ? batch.input.format : format_of_input(file);
    // Rewritten text keeps its markup, but Markdown's has always gone by ".txt".
    const bool keeps_markup = batch.to == Format::resolved && is_any(format, Format::html, Format::subtitles);
    if (batch.to && batch.to != format && !keeps_markup) relative.replace_extension(info(*batch.to).extensions[0]);
    tasks.push_back({file, fs::path(batch.output) / relative, relative});
  }
}

/// The ledger's key for the content of an output, beside the one for what it was made from.
WordId content_key(const FileTask& task) { return mix(hash_bytes(task.relative_output), 1); }

}  // namespace

std::vector<FileTask> plan_folder(const Batch& batch, const Ledger& ledger) {
  std::vector<FileTask> tasks;
  for (const std::string& path : batch.inputs) add_tasks(batch, path, tasks);
  // Where the outputs lie among the inputs, those of an earlier run are not inputs.
  std::set<fs::path> inputs;
  for (const FileTask& task : tasks) inputs.insert(real_path(task.input));
  inputs.erase(fs::path());
  std::set<fs::path> earlier_outputs;
  for (const FileTask& task : tasks) {
    const fs::path output = real_path(task.output);
    if (inputs.contains(output) && output != real_path(task.input) && ledger.has_written(task))
      earlier_outputs.insert(output);
  }
  for (const fs::path& output : earlier_outputs) inputs.erase(output);
  std::erase_if(tasks, [&](const FileTask& task) { return earlier_outputs.contains(real_path(task.input)); });
  std::map<std::string, const FileTask*> writers;
  for (const FileTask& task : tasks) {
    if (inputs.contains(real_path(task.output)))
      throw InputError({task.output}, "the output would overwrite an input", "give -o another folder");
    const auto [entry, is_new] = writers.emplace(task.relative_output, &task);
    if (!is_new)
      throw InputError({task.output},
                       fmt::format("both {} and {} would be written here", entry->second->input, task.input),
                       "rename one, or choose with --include");
  }
  return tasks;
}

WordId hash_file(const std::string& path) {
  const File file = open_for_reading(path);
  std::string block(1 << 16, '\0');
  WordId hash = 1;
  while (const std::size_t size = std::fread(block.data(), 1, block.size(), file.get()))
    hash = mix(hash, hash_bytes({block.data(), size}));
  return hash;
}

WordId hash_input(const std::string& path) {
  if (format_of_extension(path) != Format::brat) return hash_file(path);
  return mix(hash_file(path), hash_file(fs::path(path).replace_extension(".txt")));
}

Ledger::Ledger(const std::string& folder) : path_(fs::path(folder) / ledger_name), file_(nullptr, std::fclose) {
  std::error_code absent;
  const std::string lines = fs::exists(path_, absent) ? read_file(path_) : "";
  std::vector<std::string_view> fields;
  for (std::string_view rest = lines; !rest.empty();) {
    split_on_spaces(take_line(rest), fields);
    if (fields.size() == 2)
      stamps_[parse_number<WordId>(fields[0]).value_or(0)] = parse_number<WordId>(fields[1]).value_or(0);
  }
}

bool Ledger::has_finished(const FileTask& task, WordId stamp) const {
  const auto found = stamps_.find(hash_bytes(task.relative_output));
  return found != stamps_.end() && fs::is_regular_file(task.output) &&
         found->second == mix(stamp, hash_file(task.output));
}

bool Ledger::has_written(const FileTask& task) const {
  const auto found = stamps_.find(content_key(task));
  return found != stamps_.end() && found->second == hash_file(task.output);
}

void Ledger::note(const FileTask& task, WordId stamp) {
  if (!file_) file_.reset(std::fopen(path_.c_str(), "a"));
  // The line break comes first, in case an earlier run was cut off in mid-line.
  const WordId content = hash_file(task.output);
  const std::string line =
      fmt::format("\n{} {}\n{} {}", hash_bytes(task.relative_output), mix(stamp, content), content_key(task), content);
  if (!file_ || std::fputs(line.c_str(), file_.get()) < 0 || std::fflush(file_.get()) != 0) {
    throw InputError({path_}, "cannot write", "choose a folder that you may write to and that has room");
  }
}

}  // namespace reconcile
