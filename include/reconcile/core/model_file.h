#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "reconcile/core/bytes.h"

namespace reconcile {

/// The container of every model: named sections, each compressed and checksummed, and unpacked only when asked for.
class ModelFile {
 public:
  static constexpr std::uint32_t newest_version = 2;

  ModelFile() = default;
  explicit ModelFile(std::uint32_t version) : version_(version) {}
  /// `bytes` must outlive the model, as a built-in resource does.
  ModelFile(std::string_view bytes, std::string name);
  static ModelFile open(const std::string& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint32_t version() const { return version_; }
  [[nodiscard]] bool has(std::string_view section) const { return sections_.contains(section); }

  template <class T>
  void read(std::string_view section, T& value) const {
    const Unpacked unpacked = unpack(section);
    ByteReader reader({unpacked.bytes.get(), unpacked.size}, name_);
    reader(value);
    reader.require(reader.at_end());
    if constexpr (requires { value.is_valid(); }) reader.require(value.is_valid());
  }

  template <class T>
  [[nodiscard]] T get(std::string_view section) const {
    T value;
    read(section, value);
    return value;
  }

  template <class T>
  void put(const std::string& section, const T& value, int compression_level = 12) {
    ByteWriter writer;
    writer(value);
    pack(section, writer.take(), compression_level);
  }

  /// Takes a section from a model whose bytes outlive this one, as a built-in model's do.
  void borrow(const ModelFile& other, const std::string& section) { sections_[section] = other.packed(section); }

  /// Fails as a damaged file unless `holds`.
  void require(bool holds) const { ByteReader({}, name_).require(holds); }
  /// Tells sections apart without unpacking them, by the size and checksum of their content.
  [[nodiscard]] std::uint64_t fingerprint(std::string_view section) const;
  [[nodiscard]] std::uint64_t fingerprint() const;
  [[nodiscard]] std::string bytes() const;

 private:
  struct Unpacked {
    std::unique_ptr<char[]> bytes;  ///< Not a string, which would be filled with zeros first.
    std::size_t size;
  };

  [[nodiscard]] std::string_view packed(std::string_view section) const;
  [[nodiscard]] Unpacked unpack(std::string_view section) const;
  void pack(const std::string& section, std::string_view bytes, int level);
  std::string_view keep(std::string bytes);

  std::string name_;
  std::uint32_t version_ = newest_version;
  std::map<std::string, std::string_view, std::less<>> sections_;
  std::vector<std::shared_ptr<const std::string>> storage_;
};

}  // namespace reconcile
