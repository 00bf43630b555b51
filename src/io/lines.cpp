#include "reconcile/io/lines.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "reconcile/core/text.h"

namespace reconcile {

LineReader::LineReader(const std::string& path)
    : file_(open_for_reading(path)),
      location_{path == standard_stream ? "stdin" : path, 1},
      buffer_(nullptr, std::free) {}

std::string_view LineReader::peek() {
  if (line_) return *line_;
  char* bytes = buffer_.release();
  const ssize_t size = getline(&bytes, &capacity_, file_.get());
  buffer_.reset(bytes);
  if (std::ferror(file_.get()) != 0) throw InputError(location_, std::strerror(errno), "check the file");
  line_ = size > 0 ? std::string_view(bytes, size) : std::string_view();
  if (location_.line == 1 && line_->starts_with(byte_order_mark)) line_->remove_prefix(byte_order_mark.size());
  return *line_;
}

void LineReader::advance() {
  line_.reset();
  ++location_.line;
}

}  // namespace reconcile
