#include "reconcile/core/output.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "reconcile/core/text.h"

namespace reconcile {
namespace {

namespace fs = std::filesystem;

std::atomic<const char*> current_temporary = nullptr;
/// Threads may write side by side in one folder.
std::atomic<unsigned> temporaries_made = 0;

/// The open descriptor that a path such as /dev/fd/1 stands for.
std::optional<int> descriptor_named(const fs::path& path) {
  std::error_code absent;
  return fs::equivalent(path.parent_path(), "/dev/fd", absent) ? parse_number<int>(path.filename().string())
                                                               : std::nullopt;
}

/// Stops at a descriptor, since the file behind one is the shell's to truncate or to append to.
fs::path past_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code absent;
  for (int i = 0; i < most_links && !descriptor_named(path) && fs::is_symlink(path, absent); ++i)
    path = path.parent_path() / fs::read_symlink(path, absent);
  return path;
}

std::optional<std::pair<dev_t, ino_t>> regular_file_at(const std::string& path, int standard_descriptor) {
  struct stat status {};
  const int failed = path == standard_stream ? fstat(standard_descriptor, &status) : stat(path.c_str(), &status);
  if (failed != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

}  // namespace

Output::Output(const std::string& path)
    : name_(path == standard_stream ? "standard output" : path),
      target_(past_links(path)),
      file_(nullptr, std::fclose) {
  const std::optional<int> inherited = path == standard_stream ? STDOUT_FILENO : descriptor_named(target_);
  const int descriptor = inherited ? dup(*inherited) : open_temporary();
  if (descriptor >= 0) file_.reset(fdopen(descriptor, "wb"));
  if (!file_) fail();
  is_terminal_ = isatty(descriptor) != 0;
}

int Output::open_temporary() {
  struct stat old {};
  const bool replaces = stat(target_.c_str(), &old) == 0;
  if (!replaces && errno != ENOENT) return -1;
  // Renaming over a device or pipe would replace it.
  if (replaces && !S_ISREG(old.st_mode)) return open(target_.c_str(), O_WRONLY);
  int descriptor = -1;
  do {
    // Not made from the target's name, which may be as long as a name can be.
    temporary_ = fs::path(target_).replace_filename(fmt::format(".reconcile-{}-{}.tmp", getpid(), temporaries_made++));
    descriptor = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL, replaces ? 0600 : 0666);
  } while (descriptor < 0 && errno == EEXIST);
  if (descriptor < 0) return descriptor;
  current_temporary = temporary_.c_str();
  if (replaces) {
    // Only root may keep the owner. If the group cannot be kept either, ours must not inherit its rights.
    const bool keeps_group =
        fchown(descriptor, old.st_uid, old.st_gid) == 0 || fchown(descriptor, geteuid(), old.st_gid) == 0;
    fchmod(descriptor, old.st_mode & (keeps_group ? 0777 : 0707));
  }
  return descriptor;
}

Output::~Output() {
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  current_temporary = nullptr;
}

void Output::write(std::string_view bytes) {
  std::string shown;
  if (is_terminal_) bytes = shown = printable(bytes);
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() || std::fflush(file_.get()) != 0) fail();
}

void Output::commit() {
  if (temporary_.empty()) return;
  if (std::fclose(file_.release()) != 0 || std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
}

void Output::abandon_current() {
  if (const char* path = current_temporary) unlink(path);
}

void Output::fail() const {
  const int error = errno;
  throw InputError({name_}, fmt::format("cannot write: {}", std::strerror(error)),
                   error == ENAMETOOLONG
                       ? "choose a shorter name"
                       : "choose a file in a folder that exists, that you may write to and that has room");
}

void write_file(const std::string& path, std::string_view bytes) {
  Output output(path);
  output.write(bytes);
  output.commit();
}

void make_folders(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) {
    throw InputError({path}, "cannot make the folder: " + error.message(),
                     "choose a place that you may write to, with no file of that name");
  }
}

void refuse_overwriting(const std::vector<std::string>& input_files, const std::string& output) {
  const auto written = regular_file_at(output, STDOUT_FILENO);
  if (!written) return;
  for (const std::string& file : input_files) {
    if (regular_file_at(file, STDIN_FILENO) != written) continue;
    throw InputError({output != standard_stream ? output
                      : file != standard_stream ? file
                                                : "stdin"},
                     "the output would overwrite an input", "write it to another file");
  }
}

}  // namespace reconcile
