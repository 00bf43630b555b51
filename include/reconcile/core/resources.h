#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace reconcile {

/// A file of the source tree that is built into the binary, named by its path there.
struct Resource {
  std::string_view path;
  std::string_view bytes;
};

std::span<const Resource> resources();

inline std::optional<std::string_view> find_resource(std::string_view path) {
  for (const Resource& resource : resources()) {
    if (resource.path == path) return resource.bytes;
  }
  return std::nullopt;
}

}  // namespace reconcile
