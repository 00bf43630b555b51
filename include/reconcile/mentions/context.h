#pragma once

#include <map>
#include <memory_resource>
#include <mutex>
#include <span>
#include <vector>

#include "reconcile/core/document.h"
#include "reconcile/lexicon/lexicon.h"
#include "reconcile/lexicon/word_lists.h"
#include "reconcile/syntax/tree.h"

namespace reconcile {

/// Who says a token.
struct Voice {
  WordId id = 0;          ///< Equal for one speaker throughout; 0 for the narrator.
  WordId addressee = 0;   ///< The last other speaker before this speech, or else the next.
  int speech = nothing;   ///< Counts turns and quotations together.
  int speaker = nothing;  ///< For a quotation, the token that heads its speaker.
  int turn = nothing;     ///< For a turn's own words, its index.

  [[nodiscard]] bool is_quoted() const { return speech != nothing; }
};

/// A fully annotated document with what every resolver looks up about its tokens.
class Context {
 public:
  Context(const Document& annotated, const Lexicon& knowledge);

  const Document& document;
  const Lexicon& lexicon;
  const Tree tree;
  const std::vector<int> sentence_of;
  const std::vector<int> paragraph_of;
  const std::vector<int> name_of;
  std::map<int, std::pair<TokenRange, int>> known_spans;  ///< By first token, each with its known entity.
  std::vector<WordId> lemmas;
  std::vector<WordClasses> classes;

  [[nodiscard]] WordId word(int token) const {
    return token >= 0 && token < document.size() ? document.words[token] : 0;
  }
  [[nodiscard]] Tag tag(int token) const {
    return token >= 0 && token < document.size() ? document.tags[token] : Tag::other;
  }
  [[nodiscard]] NameType name_type(int token) const {
    return name_of[token] == nothing ? NameType::none : document.named_entities[name_of[token]].type;
  }
  [[nodiscard]] const Voice& voice(int token) const { return voices_[voice_of_[token]]; }
  /// The words of a turn's speaker label, which corpora write without spaces.
  [[nodiscard]] std::span<const WordId> speaker_words(int turn) const { return speaker_words_[turn]; }

  /// A copy that lives as long as the context, without an allocation of its own.
  template <class T>
  std::span<const T> keep(const std::vector<T>& items) const {
    return items.empty() ? std::span<const T>() : std::span(keep(items[0], items.size()), items.size());
  }
  template <class T>
  const T* keep(const T& first, std::size_t size = 1) const {
    const std::lock_guard lock(arena_mutex_);
    T* copy = static_cast<T*>(arena_.allocate(size * sizeof(T), alignof(T)));
    std::uninitialized_copy_n(&first, size, copy);
    return copy;
  }

 private:
  void find_voices();

  std::vector<Voice> voices_;
  std::vector<int> voice_of_;
  std::vector<std::span<const WordId>> speaker_words_;
  mutable std::mutex arena_mutex_;
  mutable std::pmr::monotonic_buffer_resource arena_;
};

}  // namespace reconcile
