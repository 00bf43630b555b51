#include "cleaning.h"
#include "reconcile/text/layout.h"

namespace reconcile {
namespace {

bool holds_time(std::string_view text) {
  for (std::size_t at = 1; at + 2 < text.size(); ++at) {
    if (text[at] == ':' && is_ascii_digit(text[at - 1]) && is_ascii_digit(text[at + 1]) && is_ascii_digit(text[at + 2]))
      return true;
  }
  return false;
}

/// The time that starts a text, with any date and brackets; or nothing.
std::string_view timestamp_at(std::string_view text) {
  constexpr std::size_t longest = 40;
  text = text.substr(0, longest);
  const bool has_brackets = text.starts_with('[') || text.starts_with('(');
  std::size_t end = has_brackets ? 1 : 0;
  while (end < text.size()) {
    end = std::min(text.find_first_not_of("0123456789:./,-> ", end), text.size());
    if (!is_any(text.substr(end, 2), "AM", "PM", "am", "pm") || code_point_at(text, end + 2).is_letter()) break;
    end += 2;
  }
  if (has_brackets && !is_any(text.substr(end, 1), "]", ")")) return {};
  const std::string_view stamp = trim(text.substr(0, end + (has_brackets ? 1 : 0)));
  return holds_time(stamp) ? stamp : std::string_view();
}

/// What makes `Name: words` of a line that has a timestamp before its label, inside it or after it.
std::optional<Prose::Change> without_timestamp(std::string_view text, std::string_view line) {
  constexpr std::size_t longest_label = 40;
  if (const std::string_view stamp = timestamp_at(line); !stamp.empty()) {
    const std::size_t after = std::min(line.find_first_not_of(" \t-", stamp.size()), line.size());
    if (after < line.size() && speaker_label(line.substr(after)).empty()) return std::nullopt;
    return Prose::Change{span_of(text, line.substr(0, after))};
  }
  for (std::size_t space = 1; space < std::min(line.size(), longest_label); ++space) {
    if (!is_ascii_space(line[space])) continue;
    const std::string_view stamp = timestamp_at(line.substr(space + 1));
    // The number of "Speaker 1" is no part of the time.
    if (stamp.empty() || !holds_time(stamp.substr(0, stamp.find(' ', 1)))) continue;
    std::string_view label = trim(line.substr(0, space));
    const std::string_view rest = line.substr(span_of(line, stamp).end);
    const bool is_set_off = rest.empty() || rest.starts_with(':') || is_any(stamp.back(), ']', ')', ':');
    const bool has_colon = label.ends_with(':') || label.ends_with(":**");
    if (!is_set_off || speaker_label(std::string(label) + (has_colon ? "" : ":")).empty()) return std::nullopt;
    return Prose::Change{{span_of(text, label).end, span_of(text, stamp).end},
                         has_colon || rest.starts_with(':') ? "" : ":"};
  }
  return std::nullopt;
}

}  // namespace

void hide_timestamps(Prose& prose) {
  std::vector<Prose::Change> changes;
  for (std::string_view rest = prose.text(); !rest.empty();) {
    const std::string_view line = trim(take_line(rest));
    if (!holds_time(line)) continue;
    if (std::optional<Prose::Change> change = without_timestamp(prose.text(), line))
      changes.push_back(std::move(*change));
  }
  // One such line may be prose.
  if (changes.size() > 1) prose.change(changes);
}

}  // namespace reconcile
