#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace reconcile {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// The path that means standard input or output.
constexpr std::string_view standard_stream = "-";

File open_for_reading(const std::string& path);
std::string read_file(const std::string& path);

/// A whole UTF-8 file without its byte-order mark.
std::string read_text_file(const std::string& path);

/// Throws if a file's first bytes show that it is compressed, a PDF, UTF-16 or the like, and names the cure.
void refuse_binary(std::string_view first_bytes, const std::string& path);

/// Unlike the standard library's, it is false and does not throw for a path that cannot be looked at.
bool is_folder(const std::string& path);

}  // namespace reconcile
