#pragma once

#include <compare>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "reconcile/core/labels.h"
#include "reconcile/core/string_list.h"

namespace reconcile {

constexpr std::size_t max_document_bytes = std::size_t{16} << 20;
constexpr int max_nesting = 1000;

/// The index of no token, mention or node.
constexpr int nothing = -1;

/// Bytes of a document's text, end exclusive.
struct Span {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
  bool operator==(const Span&) const = default;
};

/// Where a view into a text lies.
inline Span span_of(std::string_view text, std::string_view piece) {
  const auto begin = static_cast<std::uint32_t>(piece.data() - text.data());
  return {begin, begin + static_cast<std::uint32_t>(piece.size())};
}

/// Tokens of a document, end exclusive. `Document::span` gives its bytes.
struct TokenRange {
  int begin = 0;
  int end = 0;

  [[nodiscard]] int size() const { return end - begin; }
  [[nodiscard]] int last() const { return end - 1; }
  [[nodiscard]] bool contains(int token) const { return begin <= token && token < end; }
  [[nodiscard]] bool contains(TokenRange other) const { return begin <= other.begin && other.end <= end; }
  [[nodiscard]] bool overlaps(TokenRange other) const { return begin < other.end && other.begin < end; }
  [[nodiscard]] bool nests(TokenRange other) const { return contains(other) || other.contains(*this); }
  [[nodiscard]] bool crosses(TokenRange other) const { return overlaps(other) && !nests(other); }
  bool operator==(const TokenRange&) const = default;
  /// Text order, outer before inner.
  bool operator<(TokenRange other) const { return begin != other.begin ? begin < other.begin : end > other.end; }
};

struct Constituent {
  TokenRange range;
  Phrase label = Phrase::X;
};

struct Dependency {
  int head = nothing;
  Relation relation = Relation::root;

  bool operator==(const Dependency&) const = default;
};

struct NamedEntity {
  TokenRange range;
  NameType type = NameType::none;

  bool operator==(const NamedEntity&) const = default;
};

/// What one speaker says without a break.
struct Turn {
  TokenRange range;
  std::string speaker;
  std::string addressee;  ///< Where the text says, as a mail's header does. Only resolving needs it.

  void fields(auto& archive) { archive(range, speaker); }
};

struct Quotation {
  TokenRange range;       ///< With its marks.
  int speaker = nothing;  ///< The token that heads the reporting verb's subject.
};

enum class Markup : std::uint8_t { none, markdown, html, subtitles };

/// The user's own text, where a document's is only the prose that was drawn from it.
struct Original {
  std::string text;
  std::vector<Span> tokens;
  std::vector<Span> frozen;  ///< Prose that must not be rewritten, such as the label that a link is found by.
  Markup markup = Markup::none;

  void fields(auto& archive) { archive(text, tokens, frozen, markup); }
};

/// An entity that the user has listed.
struct KnownEntity {
  std::string name;
  std::string key;
  NameType type = NameType::none;
  unsigned pronouns = 0;  ///< A bit for each `PronounGroup` that may mean it; 0 for any.
  bool is_narrator = false;
  std::vector<TokenRange> spans;  ///< Where the text has its name or an alias.
  std::vector<int> turns;         ///< Those that it speaks.

  void fields(auto& archive) { archive(name, key, type, pronouns, is_narrator); }
};

enum class Layer : std::uint8_t { sentences, tags, lemmas, constituents, dependencies, named_entities };

class LayerSet {
 public:
  constexpr LayerSet() = default;
  constexpr LayerSet(std::initializer_list<Layer> layers) {
    for (const Layer layer : layers) add(layer);
  }
  constexpr void add(Layer layer) { bits_ |= bit(layer); }
  constexpr void remove(Layer layer) { bits_ &= ~bit(layer); }
  [[nodiscard]] constexpr bool has(Layer layer) const { return (bits_ & bit(layer)) != 0; }
  [[nodiscard]] constexpr bool empty() const { return bits_ == 0; }

 private:
  static constexpr unsigned bit(Layer layer) { return 1U << static_cast<unsigned>(layer); }
  unsigned bits_ = 0;
};

/// Unchanging text and the stand-off layers over it, each in text order. It holds no coreference, so that a resolver
/// cannot see the key.
struct Document {
  std::string name;
  std::string text;
  std::vector<Span> tokens;
  std::vector<WordId> words;  ///< One a token, as are tags, lemmas and dependencies when present.
  /// The words of contractions that do not spell them out, as "del" is "de el". They all have the contraction's span.
  std::map<int, std::string> contracted_words;
  std::vector<TokenRange> sentences;
  std::vector<TokenRange> paragraphs;
  std::vector<Tag> tags;
  StringList lemmas;
  std::vector<Constituent> constituents;  ///< Parents before children.
  std::vector<Dependency> dependencies;
  std::vector<NamedEntity> named_entities;  ///< Never overlapping.
  std::vector<Turn> turns;
  std::vector<Quotation> quotations;
  std::vector<TokenRange> given_mentions;  ///< Spans without their chains; filled only when the user asks.
  LayerSet layers;
  LayerSet predicted;  ///< The layers that our annotators made.
  Original original;   ///< Empty if `text` is the user's own.
  std::vector<KnownEntity> known;

  [[nodiscard]] int size() const { return count(tokens); }
  [[nodiscard]] Span span(TokenRange range) const { return {tokens[range.begin].begin, tokens[range.last()].end}; }
  [[nodiscard]] std::string_view view(Span bytes) const { return {text.data() + bytes.begin, bytes.end - bytes.begin}; }
  [[nodiscard]] std::string_view form(int token) const {
    const auto contracted = contracted_words.find(token);
    return contracted == contracted_words.end() ? view(tokens[token]) : contracted->second;
  }
  [[nodiscard]] bool continues_contraction(int token) const {
    return token > 0 && token < size() && tokens[token] == tokens[token - 1];
  }
  /// The token's own part of the text. The first word of a contraction has it all.
  [[nodiscard]] std::string_view surface(int token) const {
    return continues_contraction(token) ? "" : view(tokens[token]);
  }
  [[nodiscard]] TokenRange with_whole_contractions(TokenRange range) const;
  [[nodiscard]] std::string_view phrase(TokenRange range) const { return view(span(range)); }
  [[nodiscard]] bool space_after(int token) const {
    return token + 1 == size() || tokens[token].end < tokens[token + 1].begin;
  }

  /// What offsets in the output count in.
  [[nodiscard]] const std::string& original_text() const { return original.text.empty() ? text : original.text; }
  [[nodiscard]] const std::vector<Span>& original_tokens() const {
    return original.text.empty() ? tokens : original.tokens;
  }
  [[nodiscard]] Span original_span(TokenRange range) const {
    return {original_tokens()[range.begin].begin, original_tokens()[range.last()].end};
  }
  [[nodiscard]] std::string_view original_view(Span bytes) const { return bytes.of(original_text()); }

  /// Marks existing text as the next token.
  void add_token(Span bytes);
  /// Appends a token to the text, for formats that come as words.
  void append_word(std::string_view form, std::string_view separator_before);
  /// Respells the last tokens, from `first` on, as one word.
  void contract(int first, std::string_view spelling);
  /// Extends the last turn or starts one.
  void add_speech(TokenRange range, std::string_view speaker, std::string_view addressee = "");

  /// Without `contracted_words`, `original` and `known`, which most documents lack.
  void fields(auto& archive) {
    archive(name, text, tokens, words, sentences, paragraphs, tags, lemmas, constituents, dependencies, named_entities,
            turns, quotations, given_mentions, layers, predicted);
  }
};

/// For each token, the index of the range that holds it, or `nothing`.
template <class Items>
std::vector<int> index_by_token(const Items& items, int tokens) {
  std::vector<int> index(tokens, nothing);
  for (int i = 0; i < count(items); ++i) {
    TokenRange range;
    if constexpr (requires { items[i].range; }) {
      range = items[i].range;
    } else {
      range = items[i];
    }
    std::fill(index.begin() + range.begin, index.begin() + range.end, i);
  }
  return index;
}

}  // namespace reconcile
