#pragma once

#include <cstdint>

#include "reconcile/core/word.h"

namespace reconcile {

enum class Gender : std::uint8_t { unknown, masculine, feminine, neuter, either };
enum class Number : std::uint8_t { unknown, singular, plural };
enum class Animacy : std::uint8_t { unknown, animate, inanimate };

/// All the forms of one pronoun, named by its subject form.
enum class PronounGroup : std::uint8_t { none, i, we, you, he, she, it, they };
enum class PronounForm : std::uint8_t { personal, possessive, reflexive };

/// For sets of them.
constexpr unsigned bit_of(PronounGroup group) { return 1U << static_cast<unsigned>(group); }

struct Pronoun {
  PronounGroup group = PronounGroup::none;
  PronounForm form = PronounForm::personal;

  explicit operator bool() const { return group != PronounGroup::none; }
  /// 1, 2 or 3.
  [[nodiscard]] int person() const {
    return is_any(group, PronounGroup::i, PronounGroup::we) ? 1 : group == PronounGroup::you ? 2 : 3;
  }
  [[nodiscard]] Gender gender() const;
  [[nodiscard]] Number number() const;
  [[nodiscard]] Animacy animacy() const;
};

/// "Her" is personal here; only its tag can show that it is possessive.
Pronoun pronoun_of(WordId word);

}  // namespace reconcile
