#include "reconcile/core/files.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "reconcile/core/text.h"

namespace reconcile {
namespace {

struct BinaryKind {
  std::string_view start;
  std::string_view kind;
  std::string_view cure;
};

constexpr BinaryKind binary_kinds[] = {
    {"\x1F\x8B", "a gzip file", "give it a name that ends in .gz, or unpack it first: gzip -dc FILE"},
    {"\x28\xB5\x2F\xFD", "a zstd file", "unpack it first: zstd -dc FILE"},
    {"\xFD\x37zXZ", "an xz file", "unpack it first: xz -dc FILE"},
    {"BZh91AY", "a bzip2 file", "unpack it first: bzip2 -dc FILE"},
    {"PK\x03\x04", "a zip archive or an office document", "unzip it, or extract its text: pandoc -t plain FILE"},
    {"%PDF-", "a PDF file", "extract its text: pdftotext FILE -"},
    {"{\\rtf", "an RTF file", "extract its text: pandoc -f rtf -t plain FILE"},
    {"\xD0\xCF\x11\xE0", "an old office document", "extract its text: libreoffice --headless --cat FILE"},
    {"\xFF\xFE", "UTF-16", "convert it: iconv -f UTF-16 -t UTF-8 FILE"},
    {"\xFE\xFF", "UTF-16", "convert it: iconv -f UTF-16 -t UTF-8 FILE"},
    {"\xBA\x16\x4F\x2F", "a fastText model", "give the .vec file that fastText writes beside it"},
    {"RECONCILE-MODEL\n", "a model", "give it to --model"}};

int leave_open(std::FILE* /*file*/) { return 0; }

}  // namespace

File open_for_reading(const std::string& path) {
  if (path == standard_stream) return {stdin, leave_open};

  File file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file)
    throw InputError({path}, fmt::format("cannot read: {}", std::strerror(errno)),
                     "check the path and its permissions");
  if (is_folder(path)) throw InputError({path}, "is a folder", "name a file");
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
  refuse_binary(text, path);
  require_utf8(text, {path, 1});
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

void refuse_binary(std::string_view first_bytes, const std::string& path) {
  for (const auto& [start, kind, cure] : binary_kinds) {
    if (!first_bytes.starts_with(start)) continue;
    throw InputError({path}, fmt::format("this is {}, not UTF-8 text", kind),
                     replaced(cure, "FILE", shell_quote(path)));
  }
}

bool is_folder(const std::string& path) {
  std::error_code unknown;
  return std::filesystem::is_directory(path, unknown);
}

}  // namespace reconcile
