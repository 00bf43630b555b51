#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace reconcile::log {

enum class Level { debug, info, warning };

/// Where messages go. The library is silent until a program sets one.
struct Sink {
  std::function<void(Level, std::string_view)> message;
  std::function<void(std::string_view task, std::size_t done, std::size_t total)> progress;
};

void set_sink(Sink sink);
void write(Level level, std::string_view message);
/// For what many documents of one file would each say.
void write_once(Level level, const std::string& message);
void progress(std::string_view task, std::size_t done, std::size_t total);

template <class... Args>
void debug(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::debug, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warning, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace reconcile::log
