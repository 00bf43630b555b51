#pragma once

#include <string>
#include <vector>

#include "reconcile/core/entities.h"
#include "reconcile/io/reader.h"
#include "reconcile/metrics/entity_scores.h"
#include "reconcile/metrics/matching.h"

namespace reconcile {

/// A key document, and the response's entities for it in the key's token positions.
struct DocumentPair {
  const Record* record = nullptr;
  Entities key;
  Entities response;
};

/// What to do when the two sides differ in their documents or words.
enum class Mismatch : std::uint8_t { warn, refuse };

struct Pairing {
  Singletons singletons = Singletons::keep;
  Match match = Match::exact;
  Mismatch mismatch = Mismatch::warn;
};

/// A key or response, with its syntax only if `match` needs heads.
std::vector<Record> read_for_scoring(const std::string& path, const InputOptions& input, Match match);

/// Pairs documents by name and aligns their words. Throws if no score would mean anything.
std::vector<DocumentPair> pair_documents(const std::vector<Record>& key, const std::vector<Record>& response,
                                         const Pairing& pairing);

std::vector<Tally> score_each(const std::vector<DocumentPair>& pairs);

}  // namespace reconcile
