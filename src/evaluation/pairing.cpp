#include "reconcile/evaluation/pairing.h"

#include <map>
#include <set>
#include <unordered_map>

#include "alignment.h"
#include "heads.h"
#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"

namespace reconcile {
namespace {

/// For each key document, its response or null.
std::vector<const Record*> pair_by_name(const std::vector<Record>& key, const std::vector<Record>& response) {
  if (key.size() == 1 && response.size() == 1 && key[0].is_unnamed && response[0].is_unnamed) return {&response[0]};
  std::unordered_map<std::string, const Record*> by_name;
  std::unordered_map<std::string, std::vector<const Record*>> by_short_name;
  std::map<std::pair<std::string_view, int>, const Record*> by_path;
  std::unordered_map<std::string, int> key_uses;
  for (const Record& record : response) {
    by_name[record.document.name] = &record;
    by_path[name_and_part(record.document.name)] = &record;
    by_short_name[short_name(record.document.name)].push_back(&record);
  }
  for (const Record& record : key) ++key_uses[short_name(record.document.name)];
  std::vector<const Record*> matches;
  for (const Record& record : key) {
    const std::string brief = short_name(record.document.name);
    const std::vector<const Record*>& alike = by_short_name[brief];
    const Record* match = by_name[record.document.name];
    if (match == nullptr) match = by_path[name_and_part(record.document.name)];
    const bool is_unambiguous = alike.size() == 1 && key_uses[brief] == 1;
    matches.push_back(match == nullptr && is_unambiguous &&
                              (alike[0]->format != record.format || record.format != Format::conll)
                          ? alike[0]
                          : match);
  }
  return matches;
}

void report(Mismatch mismatch, const Location& where, const std::string& problem, std::string_view consequence) {
  if (mismatch == Mismatch::refuse) {
    throw InputError(where, problem, "give a response that was made from the key's documents and words");
  }
  log::warn("{}: {}; {}", where.str(), problem, consequence);
}

void report_unpaired(const std::vector<Record>& key, const std::vector<Record>& response,
                     const std::vector<const Record*>& matches, Mismatch mismatch) {
  const auto missing = std::ranges::count(matches, nullptr);
  if (missing == std::ssize(key)) {
    throw InputError({response[0].location.file},
                     fmt::format("no documents in common: the key begins with {} and the response with {}",
                                 excerpt(key[0].document.name), excerpt(response[0].document.name)),
                     "documents pair by name, so keep the key's names in the response");
  }
  if (missing > 0) {
    const Record& first = key[std::ranges::find(matches, nullptr) - matches.begin()];
    report(mismatch, first.location,
           fmt::format("the response is missing {} of the key's {} documents, first {}", missing, key.size(),
                       excerpt(first.document.name)),
           "they count as empty");
  }
  if (const auto extra = std::ssize(response) - (std::ssize(key) - missing); extra > 0) {
    const std::set<const Record*> paired(matches.begin(), matches.end());
    const Record& first = *std::ranges::find_if(response, [&](const Record& r) { return !paired.contains(&r); });
    report(mismatch, first.location,
           fmt::format("the key is missing {} of the response's {} documents, first {}", extra, response.size(),
                       excerpt(first.document.name)),
           "they are not scored");
  }
}

void require_coreference(const std::vector<Record>& key) {
  if (std::ranges::any_of(key, [](const Record& record) { return !key_of(record).empty(); })) return;
  throw InputError({key[0].location.file}, "the key holds no coreference",
                   "give the file with the true chains first, and the system's second");
}

void report_repeats(const std::vector<DocumentPair>& pairs, const std::string& response_file) {
  std::size_t repeats = 0;
  for (const DocumentPair& pair : pairs) {
    NumberedChains chains = number_mentions(pair.key, pair.response);
    repeats += remove_repeats(chains.key, chains.response).size();
  }
  if (repeats > 0) log::warn("{}: {} repeated span(s); only the first copy of each is scored", response_file, repeats);
}

}  // namespace

std::vector<Record> read_for_scoring(const std::string& path, const InputOptions& input, Match match) {
  return read_corpus({path}, input, match == Match::exact ? Depth::coreference : Depth::all_layers);
}

std::vector<DocumentPair> pair_documents(const std::vector<Record>& key, const std::vector<Record>& response,
                                         const Pairing& pairing) {
  const auto [singletons, match, mismatch] = pairing;
  std::size_t unspoken = 0;
  const auto spoken = [&](Entities entities) {
    for (Entity& entity : entities)
      unspoken += std::erase_if(entity, [](const Mention& mention) { return mention.range.size() == 0; });
    return entities;
  };
  require_coreference(key);
  const std::vector<const Record*> matches = pair_by_name(key, response);
  report_unpaired(key, response, matches, mismatch);
  std::vector<DocumentPair> pairs;
  for (int i = 0; i < count(key); ++i) {
    DocumentPair& pair = pairs.emplace_back(DocumentPair{&key[i], spoken(key_of(key[i]))});
    if (matches[i] != nullptr) {
      Alignment alignment = align(key[i].document, matches[i]->document, spoken(response_of(*matches[i])));
      const std::string problem = fmt::format("in {}, {}", excerpt(key[i].document.name), alignment.problem);
      if (!alignment.problem.empty()) {
        report(alignment.is_usable ? mismatch : Mismatch::refuse, matches[i]->location, problem, alignment.method);
      }
      pair.response = std::move(alignment.entities);
      if (match != Match::exact) settle_heads(pair, *matches[i]);
    }
    if (singletons == Singletons::drop) {
      drop_singletons(pair.key);
      drop_singletons(pair.response);
    }
    match_mentions(pair.key, pair.response, match);
  }
  if (unspoken > 0) log::warn("{} mention(s) on empty nodes are left out of the scores", unspoken);
  if (std::ranges::all_of(pairs, [](const DocumentPair& pair) { return pair.key.empty(); }))
    log::warn("{}: nothing is left of the key to score; for its singletons, pass --singletons keep",
              key[0].location.file);
  report_repeats(pairs, response[0].location.file);
  return pairs;
}

std::vector<Tally> score_each(const std::vector<DocumentPair>& pairs) {
  std::vector<Tally> tallies(pairs.size());
  parallel_for(count(pairs), [&](int i) {
    tallies[i] = score_entities(pairs[i].key, pairs[i].response);
    tallies[i].follows_corefud = pairs[i].record->format == Format::conllu;
  });
  return tallies;
}

}  // namespace reconcile
