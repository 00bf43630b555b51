#include "folder_plan.h"

#include <fmt/core.h>

#include <filesystem>
#include <set>

namespace reconcile {
namespace {

namespace fs = std::filesystem;

constexpr auto extensions =
    names_of<Format>(".conll", ".conllu", ".jsonlines", ".jsonl", ".txt", ".txt", ".txt", ".html");

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace

std::vector<FileTask> plan_folder(const Batch& batch) {
  const fs::path folder = fs::weakly_canonical(fs::absolute(batch.output));
  std::vector<FileTask> tasks;
  std::set<fs::path> inputs;
  for (const std::string& path : batch.inputs) {
    if (path == standard_stream)
      throw UsageError("standard input has no name to give a file in a folder; give -o a file");
    const bool is_folder = fs::is_directory(path);
    // An output folder inside the input holds the results of earlier runs.
    const bool holds_output = is_folder && fs::exists(folder / Ledger::file_name) &&
                              is_within(folder, fs::canonical(path)) && !fs::equivalent(folder, path);
    for (const std::string& file : find_files({path}, batch.input)) {
      const fs::path real = fs::weakly_canonical(file);
      if (holds_output && is_within(real, folder)) continue;
      fs::path relative = is_folder ? fs::path(file).lexically_relative(path) : fs::path(file).filename();
      const std::optional<Format> format = batch.input.format ? batch.input.format : format_of_extension(file);
      if (batch.to && batch.to != format) relative.replace_extension(extensions[*batch.to]);
      tasks.push_back({file, fs::path(batch.output) / relative, relative});
      inputs.insert(real);
    }
  }
  std::map<std::string, const FileTask*> writers;
  for (const FileTask& task : tasks) {
    if (inputs.contains(fs::weakly_canonical(fs::absolute(task.output))))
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

Ledger::Ledger(const std::string& folder) : path_(fs::path(folder) / file_name), file_(nullptr, std::fclose) {
  const std::string lines = fs::exists(path_) ? read_file(path_) : "";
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

void Ledger::note(const FileTask& task, WordId stamp) {
  if (!file_) file_.reset(std::fopen(path_.c_str(), "a"));
  // The line break comes first, in case an earlier run was cut off in mid-line.
  const std::string line = fmt::format("\n{} {}", hash_bytes(task.relative_output), stamp);
  if (!file_ || std::fputs(line.c_str(), file_.get()) < 0 || std::fflush(file_.get()) != 0) {
    throw InputError({path_}, "cannot write", "choose a folder that you may write to and that has room");
  }
}

}  // namespace reconcile
