#pragma once

#include "reconcile/core/entities.h"

namespace reconcile {

/// As in the CorefUD scorer. `head`: the same head word. `partial`: within the key's mention and holding its head.
enum class Match : std::uint8_t { exact, head, partial };
inline constexpr auto match_names = names_of<Match>("exact", "head", "partial");

/// Matches mentions one to one, and gives each matched response mention its key mention's span, so that the metrics can
/// then compare spans exactly. A mention with no head has its last word for one.
void match_mentions(const Entities& key, Entities& response, Match match);

}  // namespace reconcile
