#include "reconcile/core/model_file.h"

#include <fmt/format.h>
#include <zstd.h>

#include "reconcile/core/files.h"
#include "reconcile/core/word.h"

namespace reconcile {
namespace {

constexpr std::string_view magic = "RECONCILE-MODEL\n";
constexpr std::size_t max_section_bytes = std::size_t{1} << 31;

}  // namespace

ModelFile::ModelFile(std::string_view bytes, std::string name) : name_(std::move(name)) {
  if (!bytes.starts_with(magic)) {
    throw InputError({name_}, "not a reconcile model file", "give a file that 'reconcile train' wrote");
  }
  ByteReader reader(bytes.substr(magic.size()), name_);

  std::uint32_t sections = 0;
  reader(version_, sections);
  if (version_ < 1 || version_ > newest_version) {
    throw InputError(
        {name_}, fmt::format("model format {} is not one that this program reads (1 to {})", version_, newest_version),
        "upgrade reconcile");
  }
  for (std::uint32_t i = 0; i < sections; ++i) {
    std::string section;
    std::string_view content;
    reader(section, content);
    sections_[section] = content;
  }
  WordId checksum = 0;
  reader(checksum);
  reader.require(reader.at_end());
}

ModelFile ModelFile::open(const std::string& path) {
  const auto bytes = std::make_shared<const std::string>(read_file(path));
  ModelFile file(*bytes, path);
  // Built-in models skip this pass over the whole file; each section has its own checksum too.
  const std::string_view body(bytes->data(), bytes->size() - sizeof(WordId));
  WordId checksum = 0;
  ByteReader(std::string_view(*bytes).substr(body.size()), path)(checksum);
  file.require(checksum == hash_bytes(body));
  file.storage_.push_back(bytes);
  return file;
}

std::uint64_t ModelFile::fingerprint(std::string_view section) const {
  // A frame ends in the checksum of its content.
  constexpr std::size_t tail = 4;
  const std::string_view frame = packed(section);
  return mix(hash_bytes(frame.substr(frame.size() - std::min(frame.size(), tail))),
             ZSTD_getFrameContentSize(frame.data(), frame.size()));
}

std::uint64_t ModelFile::fingerprint() const {
  WordId id = 0;
  for (const auto& [section, content] : sections_) id = mix(id, fingerprint(section));
  return id;
}

std::string ModelFile::bytes() const {
  ByteWriter writer;
  writer(version_, static_cast<std::uint32_t>(sections_.size()));
  for (const auto& [section, content] : sections_) writer(section, content);
  const std::string body = std::string(magic) + writer.take();
  ByteWriter checksum;
  checksum(hash_bytes(body));
  return body + checksum.take();
}

std::string_view ModelFile::packed(std::string_view section) const {
  const auto found = sections_.find(section);
  if (found == sections_.end()) {
    throw InputError({name_}, fmt::format("the model has no '{}' section", section),
                     "it is another kind of model than this option takes");
  }
  return found->second;
}

ModelFile::Unpacked ModelFile::unpack(std::string_view section) const {
  const std::string_view frame = packed(section);
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  require(size < max_section_bytes);
  Unpacked unpacked{std::unique_ptr<char[]>(new char[size]), size};
  require(ZSTD_decompress(unpacked.bytes.get(), size, frame.data(), frame.size()) == size);
  return unpacked;
}

void ModelFile::pack(const std::string& section, std::string_view bytes, int level) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  frame.resize(size);
  sections_[section] = keep(std::move(frame));
}

std::string_view ModelFile::keep(std::string bytes) {
  return *storage_.emplace_back(std::make_shared<const std::string>(std::move(bytes)));
}

}  // namespace reconcile
