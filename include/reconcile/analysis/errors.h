#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "reconcile/lexicon/lexicon.h"
#include "reconcile/score/corpus.h"

namespace reconcile {

/// By the anaphor's type, then the antecedent's.
using ByTypes = std::array<std::array<long, 3>, 3>;

struct HeadPair {
  long times = 0;
  std::string document;
  std::string antecedent;  ///< The first example, in context.
  std::string anaphor;
};

/// The links of one side that the other lacks: the key's for recall, the response's for precision.
struct LinkErrors {
  ByTypes pairs{};     ///< Every pair of mentions in one entity.
  ByTypes spanning{};  ///< One link for each piece that the other side cuts off (Martschat and Strube 2014).
  std::map<std::pair<std::string, std::string>, HeadPair> heads;  ///< Of the spanning links.
  long divided_entities = 0;    ///< With mentions in several of the other side's entities.
  long unmatched_entities = 0;  ///< With no mention on the other side.
  long unmatched_mentions = 0;  ///< With no mention of the same head on the other side.
};

struct ErrorAnalysis {
  LinkErrors recall;
  LinkErrors precision;
  long wrongly_bounded = 0;
  long target_pairs = 0;                      ///< Coreferent, with no pronoun, exact match or head match.
  std::array<long, 3> missed_target_pairs{};  ///< By how many of the two are proper.
  std::map<std::string, Tally> genres;

  /// The pair's key document must have all its layers.
  void add(const DocumentPair& pair, const Lexicon& lexicon);

  [[nodiscard]] std::string text(int most_head_pairs) const;
  [[nodiscard]] std::string json(int most_head_pairs) const;
};

/// The first folder of an OntoNotes name, or the second field of a GUM name; else "all".
std::string genre_of(std::string_view document_name);

}  // namespace reconcile
