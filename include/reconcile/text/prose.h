#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reconcile/core/document.h"

namespace reconcile {

/// The words of a source, drawn out of whatever else it holds, with the place that each byte came from.
class Prose {
 public:
  /// A part of the prose, and what takes its place.
  struct Change {
    Span span;
    std::string text;
  };

  /// A part of the source that one person says or writes.
  struct Speaking {
    Span origin;
    std::string speaker;
    std::string addressee;
  };

  Prose() = default;
  /// The whole of a source, as it is.
  explicit Prose(std::string_view source) : text_(source) {}

  // These four build prose from nothing, in the source's order.
  void copy(std::string_view source, Span span);
  void put(std::string_view text, Span origin);
  /// What parts words, and has no place in the source.
  void separate(std::string_view separator);
  /// One word, in backticks.
  void put_code(std::string_view code, Span origin);

  /// The changes are in order, and do not overlap.
  void change(const std::vector<Change>& changes);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string take_text() { return std::move(text_); }
  [[nodiscard]] Span origin_of(Span span) const;
  /// Of the first byte that comes from this place in the source, or from a later one.
  [[nodiscard]] std::uint32_t offset_of(std::uint32_t place) const;

  std::vector<Speaking> voices;
  std::vector<Span> frozen;
  std::vector<std::uint32_t> kept;  ///< Sorted places in the source that no change may hide.

 private:
  [[nodiscard]] Span origin_at(std::uint32_t byte) const {
    return origins_.empty() ? Span{byte, byte + 1} : origins_[byte];
  }

  std::string text_;
  std::vector<Span> origins_;  ///< Empty while the text is the source's own.
};

/// Cleans the prose, and fills a document's text, tokens, paragraphs and turns from it. No token straddles the edge of
/// one of the `marked` spans of the source.
void fill_document(Document& document, std::string source, Prose prose, Markup markup,
                   const std::vector<Span>& marked = {});

}  // namespace reconcile
