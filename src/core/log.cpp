#include "reconcile/core/log.h"

#include <mutex>
#include <unordered_set>

namespace reconcile::log {
namespace {

Sink& current_sink() {
  static Sink sink;
  return sink;
}

}  // namespace

void set_sink(Sink sink) { current_sink() = std::move(sink); }

void write(Level level, std::string_view message) {
  if (current_sink().message) current_sink().message(level, message);
}

void write_once(Level level, const std::string& message) {
  static std::mutex mutex;
  static std::unordered_set<std::string> said;
  if (!current_sink().message) return;
  const std::lock_guard lock(mutex);
  if (said.insert(message).second) write(level, message);
}

void progress(std::string_view task, std::size_t done, std::size_t total) {
  if (current_sink().progress) current_sink().progress(task, done, total);
}

}  // namespace reconcile::log
