#include <map>
#include <unordered_map>

#include "reconcile/core/files.h"
#include "reconcile/lexicon/lexicon.h"

namespace reconcile {
namespace {

using Fields = std::vector<std::string_view>;
using Entries = std::map<std::uint32_t, std::vector<std::int32_t>>;

constexpr int location_category = 15;
constexpr double clear_majority = 0.9;

std::uint32_t key_of(std::string_view lemma) {
  std::string spaced(lemma.substr(0, lemma.find('(')));
  std::ranges::replace(spaced, '_', ' ');
  return WordTable::key_of(word_id(spaced));
}

WordTable flatten(const Entries& entries) {
  WordTable table;
  for (const auto& [key, values] : entries) {
    if (values.empty()) continue;
    table.keys.push_back(key);
    table.values.insert(table.values.end(), values.begin(), values.end());
    table.ends.push_back(static_cast<std::uint32_t>(table.values.size()));
  }
  return table;
}

template <class Visit>
void for_each_entry(const std::string& path, std::string_view expected, Visit visit) {
  const std::string text = read_text_file(path);
  Fields fields;
  Location where{path, 1};
  for (std::string_view rest = text; !rest.empty(); ++where.line) {
    const std::string_view line = take_line(rest);
    split_on_spaces(line.substr(0, line.find('|')), fields);
    // WordNet indents the licence at the head of its files.
    if (fields.empty() || line.starts_with(' ')) continue;
    try {
      visit(fields);
    } catch (const std::logic_error&) {
      throw InputError(where, "cannot read this entry", "expected " + std::string(expected));
    }
  }
}

struct DataEntry {
  struct Pointer {
    std::string symbol;
    int offset;
    bool to_noun;
  };
  int category = 0;
  std::vector<std::string> lemmas;
  std::vector<Pointer> pointers;

  [[nodiscard]] bool is_instance() const {
    return std::ranges::any_of(pointers, [](const Pointer& pointer) { return pointer.symbol == "@i"; });
  }
};

/// By byte offset, which is how WordNet names a synset.
using DataFile = std::map<int, DataEntry>;

int to_int(std::string_view field, int base = 10) { return std::stoi(std::string(field), nullptr, base); }

DataFile read_data(const std::string& path) {
  DataFile data;
  for_each_entry(path, "a WordNet 3.0 data file", [&](const Fields& fields) {
    DataEntry& entry = data[to_int(fields.at(0))];
    entry.category = to_int(fields.at(1));
    std::size_t at = 4;
    for (int left = to_int(fields.at(3), 16); left > 0; --left, at += 2) entry.lemmas.emplace_back(fields.at(at));
    for (int left = to_int(fields.at(at++)); left > 0; --left, at += 4) {
      entry.pointers.push_back({std::string(fields.at(at)), to_int(fields.at(at + 1)), fields.at(at + 2) == "n"});
    }
  });
  return data;
}

void add_antonyms(const DataFile& data, Entries& antonyms) {
  for (const auto& [offset, entry] : data) {
    for (const DataEntry::Pointer& pointer : entry.pointers) {
      if (pointer.symbol != "!" || !data.contains(pointer.offset)) continue;
      antonyms[key_of(entry.lemmas.at(0))].push_back(
          static_cast<std::int32_t>(key_of(data.at(pointer.offset).lemmas.at(0))));
    }
  }
}

void read_wordnet(const std::string& folder, Lexicon& lexicon) {
  const DataFile nouns = read_data(folder + "/data.noun");
  const DataFile adjectives = read_data(folder + "/data.adj");
  std::unordered_map<int, Synset> synset_at;
  for (const auto& [offset, entry] : nouns) synset_at.emplace(offset, count(synset_at));

  for (const auto& [offset, entry] : nouns) {
    const auto above =
        std::ranges::find_if(entry.pointers, [](const auto& pointer) { return pointer.symbol[0] == '@'; });
    lexicon.hypernym.push_back(above == entry.pointers.end() ? -1 : synset_at.at(above->offset));
    lexicon.own_class.push_back(
        static_cast<std::uint8_t>(noun_class_names.find(entry.lemmas.at(0)).value_or(NounClass::none)));
    lexicon.category.push_back(static_cast<std::uint8_t>(entry.category));
  }

  Entries senses;
  for_each_entry(folder + "/index.noun", "WordNet 3.0's index.noun", [&](const Fields& fields) {
    const bool is_phrase = fields[0].find('_') != std::string_view::npos;
    for (std::size_t at = fields.size() - to_int(fields.at(2)); at < fields.size(); ++at) {
      // Only heads are looked up, and whole names.
      const int offset = to_int(fields[at]);
      if (!is_phrase || nouns.at(offset).is_instance()) senses[key_of(fields[0])].push_back(synset_at.at(offset));
    }
  });
  Entries irregular;
  for_each_entry(folder + "/noun.exc", "a plural and its singular",
                 [&](const Fields& fields) { irregular[key_of(fields[0])] = senses[key_of(fields.at(1))]; });

  Entries places;
  for (const auto& [offset, entry] : adjectives) {
    for (const DataEntry::Pointer& pointer : entry.pointers) {
      if (pointer.symbol != "\\" || !pointer.to_noun || !is_capitalised(entry.lemmas.at(0))) continue;
      if (nouns.at(pointer.offset).category != location_category) continue;
      places[key_of(entry.lemmas[0])].push_back(synset_at.at(pointer.offset));
    }
  }
  Entries antonyms;
  add_antonyms(nouns, antonyms);
  add_antonyms(adjectives, antonyms);
  lexicon.senses = flatten(senses);
  lexicon.irregular_senses = flatten(irregular);
  lexicon.places = flatten(places);
  lexicon.antonyms = flatten(antonyms);
}

WordTable read_first_names(const LexiconSources& sources) {
  struct Bearers {
    double men = 0;
    double women = 0;
  };
  std::map<std::uint32_t, Bearers> bearers;
  for (const auto& side : {std::pair{&sources.male_names, &Bearers::men}, {&sources.female_names, &Bearers::women}}) {
    for_each_entry(*side.first, "a name and its frequency", [&](const Fields& fields) {
      bearers[key_of(fields[0])].*side.second += std::stod(std::string(fields.at(1)));
    });
  }
  Entries genders;
  for (const auto& [key, of] : bearers) {
    const double needed = clear_majority * (of.men + of.women);
    const Gender gender = of.men >= needed ? Gender::masculine : of.women >= needed ? Gender::feminine : Gender::either;
    genders[key] = {static_cast<std::int32_t>(gender)};
  }
  return flatten(genders);
}

}  // namespace

Lexicon build_lexicon(const LexiconSources& sources) {
  Lexicon lexicon;
  read_wordnet(sources.wordnet, lexicon);
  lexicon.first_names = read_first_names(sources);
  return lexicon;
}

}  // namespace reconcile
