#include "terminal.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "reconcile/core/text.h"

namespace reconcile::cli {
namespace {

constexpr std::size_t bar_width = 30;
std::atomic<bool> bar_is_shown = false;

bool is_terminal() { return isatty(STDERR_FILENO) != 0; }

void erase_bar() {
  if (bar_is_shown.exchange(false)) std::fputs("\r\033[K", stderr);
}

void print(spdlog::level::level_enum level, std::string_view message) {
  static const auto loggers = [] {
    const char* no_color = std::getenv("NO_COLOR");
    const bool is_coloured = is_terminal() && (no_color == nullptr || *no_color == '\0');
    const auto make = [&](const char* pattern) {
      auto logger = std::make_shared<spdlog::logger>(
          "", std::make_shared<spdlog::sinks::ansicolor_stderr_sink_mt>(is_coloured ? spdlog::color_mode::always
                                                                                    : spdlog::color_mode::never));
      logger->set_pattern(pattern);
      return logger;
    };
    return std::pair{make("%v"), make("%^%l:%$ %v")};
  }();
  erase_bar();
  (level == spdlog::level::info ? loggers.first : loggers.second)
      ->log(level, spdlog::string_view_t(printable(message)));
}

void draw_bar(std::string_view task, std::size_t done, std::size_t total) {
  if (done >= total) return erase_bar();
  bar_is_shown = true;
  fmt::print(stderr, "\r{} [{:<{}}] {}%\033[K", task, std::string(bar_width * done / total, '#'), bar_width,
             100 * done / total);
}

}  // namespace

void log_to_terminal(log::Level level) {
  log::Sink sink;
  sink.message = [level](log::Level of_message, std::string_view message) {
    if (of_message >= level)
      print(of_message == log::Level::warning ? spdlog::level::warn : spdlog::level::info, message);
  };
  if (is_terminal() && level != log::Level::warning) sink.progress = draw_bar;
  log::set_sink(std::move(sink));
}

void print_error(std::string_view message) { print(spdlog::level::err, message); }

}  // namespace reconcile::cli
