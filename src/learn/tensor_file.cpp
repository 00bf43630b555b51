#include "reconcile/learn/tensor_file.h"

#include <fmt/format.h>

#include <filesystem>

#include "reconcile/core/files.h"
#include "reconcile/core/json.h"
#include "reconcile/core/names.h"
#include "reconcile/core/text.h"
#include "reconcile/core/word.h"

namespace reconcile {

TensorReader::TensorReader(std::string path) : path_(std::move(path)) {
  const File file = open_for_reading(path_);
  const std::uint64_t file_size = std::filesystem::file_size(path_);
  std::uint64_t header_size = 0;
  if (std::fread(&header_size, sizeof header_size, 1, file.get()) != 1 || header_size > file_size)
    fail("not a safetensors file");
  std::string header(header_size, ' ');
  if (std::fread(header.data(), 1, header.size(), file.get()) != header.size()) fail("the file is cut short");
  const std::uint64_t start = sizeof header_size + header_size;
  try {
    const Json json = parse_json(header, {path_});
    for (const auto& [name, entry] : json.items()) {
      if (name == "__metadata__") {
        entry.get_to(metadata_);
        continue;
      }
      const auto [begin, end] = entry.at("data_offsets").get<std::pair<std::uint64_t, std::uint64_t>>();
      if (begin > end || end > file_size - start) fail("the file is cut short");
      entries_[name] = {entry.at("dtype"), entry.at("shape"), start + begin, start + end};
    }
  } catch (const Json::exception&) {
    fail("not a safetensors file");
  }
}

Matrix TensorReader::matrix(const std::string& name) const {
  if (!has(name)) fail("there is no tensor " + excerpt(name));
  const auto& [type, shape, begin, end] = entries_.at(name);
  const int rows = shape.size() == 2 ? shape[0] : 1;
  if (type != "F32" || !is_any(count(shape), 1, 2) || rows < 0 || shape.back() < 0 ||
      sizeof(float) * rows * shape.back() != end - begin) {
    fail(fmt::format("the tensor {} is not a matrix of 32-bit floats", excerpt(name)));
  }
  Matrix values(rows, shape.back());
  const File file = open_for_reading(path_);
  if (fseeko(file.get(), static_cast<off_t>(begin), SEEK_SET) != 0 ||
      std::fread(values[0], sizeof(float), values.values.size(), file.get()) != values.values.size()) {
    fail("the file is cut short");
  }
  return values;
}

const std::string& TensorReader::metadata(const std::string& key) const {
  if (!metadata_.contains(key)) fail("there is no metadata " + excerpt(key));
  return metadata_.at(key);
}

void TensorReader::fail(std::string_view problem) const {
  throw InputError({path_}, problem, "check that it is the right file, and copy or make it again");
}

void TensorWriter::append(const std::string& name, std::string_view type, std::size_t rows, int columns,
                          std::span<const std::byte> values) {
  entries_.push_back(fmt::format(R"("{}":{{"dtype":"{}","shape":[{},{}],"data_offsets":[{},{}]}})", name, type, rows,
                                 columns, data_.size(), data_.size() + values.size()));
  data_.append(reinterpret_cast<const char*>(values.data()), values.size());
}

std::string TensorWriter::bytes() const {
  std::string header = fmt::format("{{{}}}", join(entries_, ","));
  header.resize((header.size() + 7) / 8 * 8, ' ');
  const std::uint64_t size = header.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size) + header + data_;
}

}  // namespace reconcile
