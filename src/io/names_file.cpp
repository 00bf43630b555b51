#include "reconcile/io/names_file.h"

#include <fmt/format.h>

#include <map>

#include "reconcile/io/table.h"
#include "reconcile/lexicon/pronouns.h"

namespace reconcile {
namespace {

constexpr std::array<std::pair<std::string_view, NameType>, 5> types{{{"person", NameType::person},
                                                                      {"organization", NameType::organization},
                                                                      {"organisation", NameType::organization},
                                                                      {"place", NameType::gpe},
                                                                      {"other", NameType::other}}};

class RowReader {
 public:
  RowReader(const Table& table, const TableReader::Row& row) : table_(table), row_(row) {}

  [[nodiscard]] ListedName read() const {
    if (cell("name").empty()) throw InputError(row_.location, "the row has no name", "give it one, or delete the row");
    ListedName listed{{on_one_line(cell("name")), std::string(cell("key")), type(), pronouns(), is_narrator()}};
    std::vector<std::string_view> aliases;
    split(cell("aliases"), '|', aliases);
    for (const std::string_view alias : aliases) {
      if (!trim(alias).empty()) listed.aliases.push_back(on_one_line(alias));
    }
    return listed;
  }

 private:
  [[nodiscard]] std::string_view cell(std::string_view column) const {
    const int place = column_named(table_, column);
    return place == nothing ? "" : trim(cell_text(row_.cells[place]));
  }

  [[noreturn]] void refuse(std::string_view column, std::string_view wanted) const {
    throw InputError(row_.location, fmt::format("the column '{}' holds {}", column, excerpt(cell(column))),
                     fmt::format("write {}, or leave it empty", wanted));
  }

  [[nodiscard]] NameType type() const {
    for (const auto& [name, type] : types) {
      if (lower_case(cell("type")) == name) return type;
    }
    if (!cell("type").empty()) refuse("type", "person, organization, place or other");
    return NameType::none;
  }

  [[nodiscard]] unsigned pronouns() const {
    std::string listed(cell("pronouns"));
    std::ranges::replace_if(
        listed, [](char c) { return is_any(c, '|', '/', ',', ';'); }, ' ');
    std::vector<std::string_view> words;
    split_on_spaces(listed, words);
    unsigned bits = 0;
    for (const std::string_view word : words) {
      const Pronoun pronoun = pronoun_of(word_id(word));
      if (!pronoun || pronoun.person() != 3) refuse("pronouns", "he, she, it or they, with | between");
      bits |= bit_of(pronoun.group);
    }
    return bits;
  }

  [[nodiscard]] bool is_narrator() const {
    const std::string answer = lower_case(cell("narrator"));
    if (is_any(answer, "yes", "y", "true", "x", "1")) return true;
    if (!is_any(answer, "", "no", "n", "false", "0")) refuse("narrator", "yes");
    return false;
  }

  const Table& table_;
  const TableReader::Row& row_;
};

void absorb(ListedName& first, const ListedName& again) {
  KnownEntity& entity = first.entity;
  if (entity.key.empty()) entity.key = again.entity.key;
  if (entity.type == NameType::none) entity.type = again.entity.type;
  entity.pronouns |= again.entity.pronouns;
  entity.is_narrator = entity.is_narrator || again.entity.is_narrator;
  first.aliases.insert(first.aliases.end(), again.aliases.begin(), again.aliases.end());
}

}  // namespace

std::vector<ListedName> read_names_file(const std::string& path) {
  LineReader lines(path);
  TableReader rows(lines, "name", "start it with a header, such as: name,aliases,type,pronouns,key,narrator");
  std::vector<ListedName> listed;
  std::multimap<std::string, int> places;
  while (std::optional<TableReader::Row> row = rows.next()) {
    require_utf8(row->source, row->location);
    fit_to_header(row->cells, *rows.table(), row->location);
    ListedName read = RowReader(*rows.table(), *row).read();
    const auto [first, end] = places.equal_range(read.entity.name);
    const auto same = std::find_if(first, end, [&](const auto& entry) {
      const std::string& key = listed[entry.second].entity.key;
      return key.empty() || is_any(read.entity.key, "", key);
    });
    if (same != end) {
      absorb(listed[same->second], read);
    } else {
      places.emplace(read.entity.name, count(listed));
      listed.push_back(std::move(read));
    }
  }
  return listed;
}

std::string_view known_type_name(NameType type) {
  return std::ranges::find(types, type, [](const auto& entry) { return entry.second; })->first;
}

}  // namespace reconcile
