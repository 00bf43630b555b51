#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "reconcile/core/error.h"
#include "reconcile/core/names.h"

namespace reconcile {

template <class Stage>
std::vector<std::string_view> stage_names(std::span<const Stage> table) {
  std::vector<std::string_view> names;
  for (const Stage& stage : table) names.push_back(stage.name);
  return names;
}

/// A JSON config, or one object in it. Stages ask for their keys, giving defaults; any key that nobody asked for is
/// then an error that lists those asked for. Copies share one config.
class Options {
 public:
  /// Paths in the config are relative to `file`.
  Options(std::string text, std::string file);

  /// Overrides a dotted key with JSON, or with a bare string.
  void set(std::string_view key, std::string_view value);
  void erase(std::string_view key);

  /// A nested object. A string there is short for {"name": string}.
  [[nodiscard]] Options section(std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const;

  [[nodiscard]] std::string text(std::string_view key, std::string_view fallback) const;
  [[nodiscard]] bool flag(std::string_view key, bool fallback) const;
  [[nodiscard]] int integer(std::string_view key, int fallback, int least, int most) const;
  [[nodiscard]] double number(std::string_view key, double fallback, double least, double most) const;
  /// One string counts as a list of one.
  [[nodiscard]] std::vector<std::string> list(std::string_view key, const std::vector<std::string>& fallback) const;
  [[nodiscard]] std::vector<std::string> paths(std::string_view key) const;

  template <class Enum, std::size_t size>
  [[nodiscard]] Enum choice(std::string_view key, const Names<Enum, size>& table, Enum fallback) const {
    return static_cast<Enum>(index_of(key, text(key, table[fallback]), table.names));
  }

  /// The row of a stage table that the key names. The default is `fallback`, or else the first.
  template <class Stage>
  [[nodiscard]] const Stage& stage(std::string_view key, std::span<const Stage> table,
                                   std::string_view fallback = {}) const {
    return table[index_of(key, text(key, fallback.empty() ? table[0].name : fallback), stage_names(table))];
  }

  /// The positions in `names` of the listed strings, none twice. The default, and "all", is every name, and
  /// {"except": [...]} is every other.
  [[nodiscard]] std::vector<int> selection(std::string_view key, std::span<const std::string_view> names) const;

  void reject_unknown_keys() const;
  [[noreturn]] void fail(std::string_view key, std::string_view problem, std::string_view hint) const;

  /// By dotted key, as `set` would take them.
  [[nodiscard]] std::map<std::string, std::string> values() const;

  /// The whole config with the defaults that were used, so that a later default cannot change a saved model.
  [[nodiscard]] std::string dump() const;
  /// The same, with only the keys that have been asked for so far.
  [[nodiscard]] std::string dump_asked() const;

 private:
  struct Config;
  [[nodiscard]] int index_of(std::string_view key, std::string_view name,
                             std::span<const std::string_view> names) const;
  [[nodiscard]] std::string dotted(std::string_view key) const { return prefix_ + std::string(key); }

  std::shared_ptr<Config> config_;
  std::string prefix_;
};

}  // namespace reconcile
