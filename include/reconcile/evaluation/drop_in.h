#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace reconcile {

/// Whether scorer.pl, or our addition `lea`, takes this as its first argument.
bool is_drop_in_metric(std::string_view metric);

/// What `scorer.pl METRIC KEY RESPONSE [NAME]` v8.01 prints.
std::string drop_in_report(std::string_view metric, const std::string& key_path, const std::string& response_path,
                           const std::optional<std::string>& name);

}  // namespace reconcile
