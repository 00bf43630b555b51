#pragma once

#include <string_view>

#include "reconcile/core/log.h"

namespace reconcile::cli {

/// Sends the library's messages at or above `level`, and its progress, to standard error.
void log_to_terminal(log::Level level);
void print_error(std::string_view message);

}  // namespace reconcile::cli
