#include "reconcile/io/folders.h"

#include <fnmatch.h>

#include <filesystem>
#include <map>

#include "reconcile/core/files.h"
#include "reconcile/core/log.h"

namespace reconcile {
namespace {

namespace fs = std::filesystem;

/// Scripts rely on a folder's other files being passed over, so the formats that came later must be asked for.
bool is_found_by_extension(const fs::path& file, std::optional<Format> asked) {
  using enum Format;
  const std::optional<Format> format = format_of_extension(file.string());
  const std::string extension = lower_case(file.extension().string());
  if (!format) return is_any(file.extension(), ".key", ".response");
  if (is_any(extension, ".ndjson", ".markdown")) return false;
  if (asked) return format == asked || (asked == text && format == markdown);
  return is_any(*format, conll, conllu, e2e, jsonl, text, markdown);
}

class FolderWalk {
 public:
  FolderWalk(const std::string& top, const InputOptions& options) : top_(top), options_(options) {}

  std::vector<std::string> files() {
    for (folders_ = {top_}; !folders_.empty();) {
      const fs::path folder = folders_.back();
      folders_.pop_back();
      std::error_code error;
      for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
           entry.increment(error))
        visit(*entry);
      if (error) files_.push_back(folder);
    }
    report_skipped();
    if (files_.empty()) {
      throw InputError(
          {top_}, "the folder holds no documents",
          "files are found by extension, or by --include GLOB; the formats are " + join(input_formats(), ", "));
    }
    std::sort(files_.begin(), files_.end());
    return std::move(files_);
  }

 private:
  void visit(const fs::directory_entry& entry) {
    const fs::path& path = entry.path();
    std::error_code error;
    const fs::file_type type = entry.status(error).type();
    if (path.filename() == ledger_name || is_part_of_stand_off(path)) return;
    if (path.filename().string().starts_with('.')) {
      ++skipped_[type == fs::file_type::directory ? "hidden folder(s)" : "hidden file(s)"];
    } else if (type == fs::file_type::not_found) {
      ++skipped_["dangling link(s)"];
    } else if (error || (type == fs::file_type::regular && is_wanted(path))) {
      files_.push_back(path);  // Opening one that could not be looked at reports why.
    } else if (type == fs::file_type::directory) {
      entry.is_symlink(error) ? void(++skipped_["linked folder(s)"]) : folders_.push_back(path);
    } else if (type != fs::file_type::regular) {
      ++skipped_["pipe(s) or device(s)"];
    } else if (options_.include.empty()) {
      ++skipped_[path.has_extension() ? shortened(path.extension().string()) + " file(s)"
                                      : "file(s) with no extension"];
    }
  }

  [[nodiscard]] bool reads_stand_off() const {
    return options_.format ? options_.format == Format::brat : options_.prefers_stand_off && options_.include.empty();
  }

  /// The text and the settings that go with ".ann" files.
  [[nodiscard]] bool is_part_of_stand_off(fs::path file) const {
    std::error_code absent;
    return reads_stand_off() && (file.filename() == "annotation.conf" ||
                                 (file.extension() == ".txt" && fs::exists(file.replace_extension(".ann"), absent)));
  }

  [[nodiscard]] bool is_wanted(const fs::path& file) const {
    if (reads_stand_off() && options_.include.empty() && file.extension() == ".ann") return true;
    if (options_.include.empty()) return is_found_by_extension(file, options_.format);
    const auto matches = [&](const fs::path& path) {
      return std::ranges::any_of(options_.include,
                                 [&](const std::string& glob) { return fnmatch(glob.c_str(), path.c_str(), 0) == 0; });
    };
    return matches(file.filename()) || matches(file.lexically_relative(top_)) || matches(file);
  }

  void report_skipped() const {
    constexpr int most_kinds = 12;
    if (skipped_.empty()) return;
    std::vector<std::pair<std::string, int>> kinds(skipped_.begin(), skipped_.end());
    std::stable_sort(kinds.begin(), kinds.end(), [](const auto& a, const auto& b) { return a.second > b.second; });
    std::string counts;
    int others = 0;
    for (int i = 0; i < count(kinds); ++i) {
      if (i < most_kinds) counts += fmt::format("{}{} {}", i == 0 ? "" : ", ", kinds[i].second, kinds[i].first);
      if (i >= most_kinds) others += kinds[i].second;
    }
    if (others > 0) counts += fmt::format(" and {} more", others);
    log::write_once(log::Level::warning, fmt::format("{}: skipped {}\n  hint: choose other extensions with --include "
                                                     "GLOB, such as '*.html' or '*.gz'; name a hidden or "
                                                     "linked folder as an input",
                                                     top_, counts));
  }

  const std::string& top_;
  const InputOptions& options_;
  std::vector<fs::path> folders_;
  std::vector<std::string> files_;
  std::map<std::string, int> skipped_;
};

}  // namespace

std::vector<std::string> find_files(const std::vector<std::string>& paths, const InputOptions& options) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code error;
    if (path != standard_stream && fs::status(path, error).type() == fs::file_type::not_found)
      throw InputError({path}, "no such file or folder", "check the path");
    const std::vector<std::string> found = is_folder(path) ? FolderWalk(path, options).files() : std::vector{path};
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

}  // namespace reconcile
