#include "reconcile/core/files.h"

#include <fmt/core.h>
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

int leave_open(std::FILE* /*file*/) { return 0; }

}  // namespace

File open_for_reading(const std::string& path) {
  if (path == standard_stream) return {stdin, leave_open};
  if (fs::is_directory(path)) throw InputError({path}, "is a folder", "name a file");
  File file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) throw InputError({path}, fmt::format("cannot read: {}", std::strerror(errno)), "check the path");
  return file;
}

std::string read_file(const std::string& path) {
  const File file = open_for_reading(path);
  std::string bytes;
  char block[1 << 16];
  while (const std::size_t size = std::fread(block, 1, sizeof block, file.get())) bytes.append(block, size);
  if (std::ferror(file.get()) != 0) {
    throw InputError({path}, fmt::format("cannot read: {}", std::strerror(errno)), "check the file");
  }
  return bytes;
}

std::string read_text_file(const std::string& path) {
  std::string text = read_file(path);
  require_utf8(text, {path, 1});
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

Output::Output(const std::string& path) : path_(path), file_(stdout, leave_open) {
  if (path == standard_stream) return;
  // Renaming over a device or pipe would replace it, and over a link would break it.
  if (!fs::exists(path) || fs::is_regular_file(path)) {
    if (fs::exists(path)) path_ = fs::canonical(path);
    temporary_ = fmt::format("{}.{}.tmp", path_, getpid());
    current_temporary = temporary_.c_str();
  }
  file_ = File(std::fopen((temporary_.empty() ? path_ : temporary_).c_str(), "wb"), std::fclose);
  if (!file_) {
    current_temporary = nullptr;
    fail();
  }
}

Output::~Output() {
  if (temporary_.empty()) return;
  current_temporary = nullptr;
  unlink(temporary_.c_str());
}

void Output::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() || std::fflush(file_.get()) != 0) fail();
}

void Output::commit() {
  if (temporary_.empty()) return;
  if (std::fclose(file_.release()) != 0 || std::rename(temporary_.c_str(), path_.c_str()) != 0) fail();
}

void Output::abandon_current() {
  if (const char* path = current_temporary) unlink(path);
}

void Output::fail() const {
  throw InputError({path_ == standard_stream ? "standard output" : path_},
                   fmt::format("cannot write: {}", std::strerror(errno)),
                   "choose a file in a folder that exists, that you may write to and that has room");
}

void write_file(const std::string& path, std::string_view bytes) {
  Output output(path);
  output.write(bytes);
  output.commit();
}

}  // namespace reconcile
