#include "reconcile/io/lines.h"

#include <poll.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "formats.h"

namespace reconcile {

LineReader::LineReader(const std::string& path)
    : file_(open_for_reading(path)),
      packed_(is_gzipped(path) ? gzdopen(dup(fileno(file_.get())), "rb") : nullptr, gzclose),
      // JSON's escapes make a text at most six times as long.
      longest_line_(packed_ ? 6 * max_document_bytes : max_source_bytes),
      location_{path == standard_stream ? "stdin" : path, 1} {}

std::size_t LineReader::read_block(char* block, std::size_t size) {
  if (packed_) {
    const int unpacked = gzread(packed_.get(), block, static_cast<unsigned>(size));
    int status = Z_OK;
    gzerror(packed_.get(), &status);
    if (status == Z_OK) return unpacked;
    throw InputError(location_, "the gzip file is damaged or cut short", "copy it again; 'gzip -t' checks one");
  }
  // Not fread, which would wait on a pipe for a whole block.
  const ssize_t got = read(fileno(file_.get()), block, size);
  if (got < 0) throw InputError(location_, std::strerror(errno), "check the file");
  return got;
}

bool LineReader::read_more() {
  constexpr std::size_t block = 1 << 16;
  if (at_end_) return false;
  buffer_.erase(0, std::exchange(start_, 0));
  if (buffer_.size() > longest_line_) refuse_oversized(location_);
  buffer_.resize(buffer_.size() + block);
  const std::size_t size = read_block(&buffer_[buffer_.size() - block], block);
  buffer_.resize(buffer_.size() - block + size);
  at_end_ = size == 0;
  if (location_.line == 1) refuse_binary(buffer_, location_.file);
  return !at_end_;
}

std::string_view LineReader::peek_bytes() {
  line_.reset();
  if (start_ == buffer_.size()) read_more();
  if (location_.line == 1 && start_ == 0 && buffer_.starts_with(byte_order_mark)) start_ = byte_order_mark.size();
  return std::string_view(buffer_).substr(start_);
}

void LineReader::skip_bytes(std::size_t size) {
  location_.line += std::ranges::count(std::string_view(buffer_).substr(start_, size), '\n');
  start_ += size;
}

std::string_view LineReader::peek() {
  if (line_) return *line_;
  std::size_t searched = 0;
  std::size_t end = 0;
  while ((end = buffer_.find('\n', start_ + searched)) == std::string::npos) {
    searched = buffer_.size() - start_;
    if (!read_more()) break;
  }
  if (location_.line == 1 && std::string_view(buffer_).substr(start_).starts_with(byte_order_mark))
    start_ += byte_order_mark.size();
  return *(line_ = std::string_view(buffer_).substr(start_, end == std::string::npos ? end : end + 1 - start_));
}

void LineReader::advance() {
  start_ += peek().size();
  line_.reset();
  ++location_.line;
}

bool LineReader::would_wait() {
  if (packed_) return false;
  while (buffer_.find('\n', buffer_.find_first_not_of(" \t\r\n", start_)) == std::string::npos) {
    pollfd input{fileno(file_.get()), POLLIN, 0};
    if (!at_end_ && poll(&input, 1, 0) == 0) return true;
    line_.reset();
    if (!read_more()) break;
  }
  return false;
}

}  // namespace reconcile
