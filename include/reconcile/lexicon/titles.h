#pragma once

#include <unordered_map>

#include "reconcile/lexicon/pronouns.h"

namespace reconcile {

enum class AffixKind : std::uint8_t { none, mister, missus, miss, ms, familiar, rank, generation, honour, particle };

/// A title, a suffix or a particle, from data/titles.txt, which explains the fields.
struct NameAffix {
  WordId id = 0;  ///< The same for all its spellings.
  AffixKind kind = AffixKind::none;
  Gender gender = Gender::unknown;
  bool precedes_surname = false;
  bool attaches = false;
  bool is_military = false;

  [[nodiscard]] bool is_title() const { return kind >= AffixKind::mister && kind <= AffixKind::rank; }
  [[nodiscard]] bool is_suffix() const { return is_any(kind, AffixKind::generation, AffixKind::honour); }
};

const std::unordered_map<WordId, NameAffix>& name_affixes();
NameAffix affix_of(WordId word);

}  // namespace reconcile
