#include "reconcile/models/known_names.h"

#include <map>

#include "reconcile/core/bytes.h"
#include "reconcile/lexicon/titles.h"
#include "reconcile/lexicon/word_lists.h"
#include "reconcile/text/prose.h"

namespace reconcile {
namespace {

constexpr unsigned he = bit_of(PronounGroup::he);
constexpr unsigned she = bit_of(PronounGroup::she);

/// "Lee" in "Tom Lee" or "Mrs. Lee" may be another Lee.
bool is_part_of_other_name(const Document& document, const std::vector<int>& name_of, TokenRange span,
                           const KnownEntity& entity) {
  const auto extends = [&](int token, int inner) {
    if (token < 0 || token == document.size() || name_of[token] == nothing || name_of[token] != name_of[inner])
      return false;
    const WordClasses classes = classes_of(document.words[token]);
    return is_proper_noun(document.tags[token]) && !classes.is_title() &&
           !classes.has(WordClass::designator, WordClass::name_suffix);
  };
  const Gender titled = span.begin > 0 ? affix_of(document.words[span.begin - 1]).gender : Gender::unknown;
  const unsigned by_title = titled == Gender::masculine ? he : titled == Gender::feminine ? she : 0;
  const bool clashes = by_title != 0 && (entity.pronouns & (he | she)) == ((he | she) ^ by_title);
  // A name in full is not the end of another, whatever the name finder has put before it.
  return clashes || (span.size() == 1 && extends(span.begin - 1, span.begin)) || extends(span.end, span.last());
}

void correct_annotation(Document& document, const std::vector<NamedEntity>& names) {
  std::vector<NamedEntity>& all = document.named_entities;
  const std::vector<int> name_of = index_by_token(all, document.size());
  std::vector<NamedEntity> added;
  for (const auto& [range, type] : names) {
    for (int token = range.begin; token < range.end; ++token) {
      const bool is_stop_word = range.size() > 1 && classes_of(document.words[token]).has(WordClass::stop_word);
      if (is_capitalised(document.form(token)) && !is_plural_noun(document.tags[token]) && !is_stop_word)
        document.tags[token] = Tag::NNP;
    }
    const bool is_plural = document.tags[range.last()] == Tag::NNS;
    if (is_any(type, NameType::none, NameType::other) || is_plural) continue;
    if (const int found = name_of[range.begin];
        found != nothing && all[found].range.contains(range) && all[found].type == type)
      continue;
    for (int token = range.begin; token < range.end; ++token) {
      if (name_of[token] != nothing) all[name_of[token]].type = NameType::none;
    }
    added.push_back({range, type});
  }
  std::erase_if(all, [](const NamedEntity& name) { return name.type == NameType::none; });
  all.insert(all.end(), added.begin(), added.end());
  std::ranges::sort(all, std::less(), &NamedEntity::range);
}

}  // namespace

KnownNames::KnownNames(std::vector<ListedName> listed) : listed_(std::move(listed)) {
  // A table of our own entities has some with no name but a pronoun.
  std::erase_if(listed_, [](const ListedName& row) {
    return row.aliases.empty() && pronoun_of(word_id(row.entity.name)) && !is_any(row.entity.name, "US", "IT");
  });
  for (int row = 0; row < count(listed_); ++row) {
    KnownEntity& entity = listed_[row].entity;
    if (entity.type == NameType::none && (entity.is_narrator || (entity.pronouns & (he | she)) != 0))
      entity.type = NameType::person;
    add_spelling(entity.name, row);
    for (const std::string& alias : listed_[row].aliases) add_spelling(alias, row);
  }
}

WordId KnownNames::fingerprint() const {
  ByteWriter bytes;
  for (const ListedName& row : listed_) bytes(row.entity, row.aliases);
  return hash_bytes(bytes.take());
}

void KnownNames::add_spelling(const std::string& text, int row) {
  Document spelt;
  // With a word after it, since a final stop would be split off an initial.
  fill_document(spelt, text + " x", Prose(text + " x"), Markup::none);
  if (spelt.size() < 2) return;
  spelt.words.pop_back();
  const bool is_capital = is_capitalised(spelt.form(count(spelt.words) - 1));
  if (int& speaker = by_text_.try_emplace(word_id(text), row).first->second; speaker != row) speaker = nothing;
  std::vector<Spelling>& spellings = by_first_word_[spelt.words[0]];
  const auto same = std::ranges::find(spellings, spelt.words, &Spelling::words);
  if (same == spellings.end()) {
    spellings.push_back({std::move(spelt.words), is_capital, row});
  } else if (same->row != row) {
    same->row = nothing;
  }
}

const KnownNames::Spelling* KnownNames::longest_at(const Document& document, int token) const {
  const auto found = by_first_word_.find(document.words[token]);
  if (found == by_first_word_.end()) return nullptr;
  const Spelling* longest = nullptr;
  for (const Spelling& spelling : found->second) {
    const int size = count(spelling.words);
    const bool fits = token + size <= document.size() &&
                      std::ranges::equal(spelling.words, std::span(document.words).subspan(token, size)) &&
                      (!spelling.is_capitalised || is_capitalised(document.form(token + size - 1)));
    if (fits && (longest == nullptr || size > count(longest->words))) longest = &spelling;
  }
  // "Will you come?" and "It" name nobody.
  const bool is_other_word = longest != nullptr && longest->words.size() == 1 &&
                             (document.tags[token] == Tag::MD || is_pronoun(document.tags[token]));
  return is_other_word ? nullptr : longest;
}

void KnownNames::mark(Document& document) const {
  std::map<int, KnownEntity> found;
  const auto entity_of = [&](int row) -> KnownEntity& {
    return found.try_emplace(row, listed_[row].entity).first->second;
  };
  const std::vector<int> name_of = index_by_token(document.named_entities, document.size());
  std::vector<NamedEntity> names;
  for (int token = 0; token < document.size(); ++token) {
    const Spelling* spelling = longest_at(document, token);
    if (spelling == nullptr) continue;
    const TokenRange span{token, token + count(spelling->words)};
    token = span.last();
    if (spelling->row == nothing || is_part_of_other_name(document, name_of, span, listed_[spelling->row].entity))
      continue;
    entity_of(spelling->row).spans.push_back(span);
    if (spelling->is_capitalised) names.push_back({span, listed_[spelling->row].entity.type});
  }
  correct_annotation(document, names);
  for (int turn = 0; turn < count(document.turns); ++turn) {
    const auto speaker = by_text_.find(word_id(document.turns[turn].speaker));
    if (speaker != by_text_.end() && speaker->second != nothing) entity_of(speaker->second).turns.push_back(turn);
  }
  // Of several narrators, a text's own is the one whom it names.
  std::vector<int> narrators;
  for (int row = 0; row < count(listed_); ++row) {
    if (listed_[row].entity.is_narrator) narrators.push_back(row);
  }
  if (narrators.size() > 1) std::erase_if(narrators, [&](int row) { return !found.contains(row); });
  if (narrators.size() == 1) entity_of(narrators[0]);
  document.known.clear();
  for (auto& [row, entity] : found) {
    entity.is_narrator = entity.is_narrator && narrators.size() == 1;
    document.known.push_back(std::move(entity));
  }
}

}  // namespace reconcile
