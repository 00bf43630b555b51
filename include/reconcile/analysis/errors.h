#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "reconcile/evaluation/pairing.h"
#include "reconcile/lexicon/lexicon.h"

namespace reconcile {

/// By the anaphor's type, then the antecedent's.
using ByTypes = std::array<std::array<long, 3>, 3>;

struct HeadPair {
  long times = 0;
  std::string document;
  std::string antecedent;  ///< The first example, in context.
  std::string anaphor;
};

/// One link of a spanning tree that the other side lacks.
struct WrongLink {
  TokenRange antecedent;
  TokenRange anaphor;
};

/// The links of one side that the other lacks: the key's for recall, the response's for precision.
struct LinkErrors {
  ByTypes pairs{};     ///< Every pair of mentions in one entity.
  ByTypes spanning{};  ///< One link for each piece that the other side cuts off (Martschat and Strube 2014).
  std::map<std::pair<std::string, std::string>, HeadPair> heads;  ///< Of the spanning links.
  std::vector<WrongLink> latest;                                  ///< The spanning links of the last document.
  long divided_entities = 0;    ///< With mentions in several of the other side's entities.
  long unmatched_entities = 0;  ///< With no mention on the other side.
  long unmatched_mentions = 0;  ///< With no mention of the same head on the other side.
};

enum class MentionError : std::uint8_t { missed, spurious, boundary, split, merged };
constexpr auto mention_error_names = names_of<MentionError>("missed", "spurious", "boundary", "split", "merged");
constexpr auto mention_error_meanings = names_of<MentionError>(
    "the response lacks this mention", "the key lacks this mention", "the other side has this head with another span",
    "the response cuts this off from the entity's earlier mentions",
    "the key has this apart from the entity's earlier mentions");
using MentionErrors = std::map<TokenRange, MentionError>;

struct ErrorAnalysis {
  LinkErrors recall;
  LinkErrors precision;
  long wrongly_bounded = 0;
  long target_pairs = 0;                      ///< Coreferent, with no pronoun, exact match or head match.
  std::array<long, 3> missed_target_pairs{};  ///< By how many of the two are proper.
  std::map<std::string, Tally> genres;

  /// The pair's key document must have all its layers. Returns where the errors are, in the key and in the response.
  std::pair<MentionErrors, MentionErrors> add(const DocumentPair& pair, const Lexicon& lexicon);

  [[nodiscard]] std::string text(int most_head_pairs) const;
  [[nodiscard]] std::string json(int most_head_pairs) const;
};

/// A page of each key against its response, with the errors marked.
std::string error_page(const std::vector<DocumentPair>& pairs, const Lexicon& lexicon);

/// A line of JSON for each error: each spanning link, and each mention that the other side lacks.
std::string error_records(const DocumentPair& pair, const Lexicon& lexicon);

/// The mention in square brackets, with a few words on each side.
std::string in_context(const Document& document, TokenRange range);

/// The first folder of an OntoNotes name, or the second field of a GUM name; else "all".
std::string genre_of(std::string_view document_name);

}  // namespace reconcile
