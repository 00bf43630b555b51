#include "reconcile/io/conll_syntax.h"

#include "reconcile/core/log.h"

namespace reconcile {
namespace {

std::optional<std::string_view> after_marker(std::string_view line, std::string_view marker) {
  if (!line.starts_with('#')) return std::nullopt;
  line.remove_prefix(std::min(line.find_first_not_of(" \t", 1), line.size()));
  if (!line.starts_with(marker)) return std::nullopt;
  line.remove_prefix(marker.size());
  return take_line(line);
}

/// Deletes each run of digits that has `before` and `after` round it, and reports it. '#' in `after` is any digit.
template <class Found>
void take_matches(std::string& cell, std::string_view before, std::string_view after, Found found) {
  for (std::size_t start = 0; start < cell.size();) {
    std::size_t end = start;
    while (end < cell.size() && is_ascii_digit(cell[end])) ++end;
    const std::string_view text = cell;
    const std::string_view rest = text.substr(end, after.size());
    if (end > start && text.substr(0, start).ends_with(before) &&
        std::ranges::equal(rest, after,
                           [](char c, char wanted) { return wanted == '#' ? is_ascii_digit(c) : c == wanted; })) {
      const std::size_t from = start - before.size();
      const std::size_t size = end + after.size() - from;
      found(text.substr(start, end - start), text.substr(from, size));
      cell.erase(from, size);
      start = 0;
    } else {
      start = end + 1;
    }
  }
}

}  // namespace

std::optional<std::string_view> conll_document_name(std::string_view line) {
  return after_marker(line, "begin document ");
}

bool is_conll_document_end(std::string_view line) { return after_marker(line, "end document").has_value(); }

ChainBrackets::Chain& ChainBrackets::chain(std::string_view id) {
  const auto [entry, is_new] = index_.try_emplace(std::string(id), count(chains_));
  if (is_new) chains_.push_back({entry->first});
  return chains_[entry->second];
}

void ChainBrackets::read(std::string_view cell, int token, const Location& where) {
  if (cell.size() < 2) return;
  using View = std::string_view;
  std::string rest(cell);
  take_matches(rest, "(", "+#)", [&](View, View whole) { discarded_.emplace_back(whole); });
  take_matches(rest, "(", ")", [&](View id, View) { chain(id).mentions.push_back({{token, token + 1}}); });
  take_matches(rest, "(", "", [&](View id, View) { chain(id).open.push_back({token, where.line}); });
  take_matches(rest, "", ")", [&](View id, View whole) {
    Chain& closing = chain(id);
    if (closing.open.empty()) {
      throw InputError(where, fmt::format("a mention of chain {} closes but never opened", id),
                       fmt::format("add '({}' to the mention's first word", id));
    }
    if (closing.open.size() > 1 && closing.open.back().token == token &&
        cell.find(whole) < cell.rfind(fmt::format("({}", id))) {
      log::warn("{}: {} is read as scorer.pl reads it: a one-word mention, with the earlier one left open", where.str(),
                excerpt(cell));
    }
    closing.mentions.push_back({{closing.open.back().token, token + 1}});
    closing.open.pop_back();
  });
}

Entities ChainBrackets::finish(const std::string& file) {
  Entities entities;
  for (Chain& each : chains_) {
    if (!each.open.empty()) {
      throw InputError({file, each.open.back().line},
                       fmt::format("a mention of chain {} opens and is never closed", each.id),
                       fmt::format("add '{})' to the mention's last word", each.id));
    }
    entities.push_back(std::move(each.mentions));
  }
  return entities;
}

}  // namespace reconcile
