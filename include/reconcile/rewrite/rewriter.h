#pragma once

#include <string>

#include "reconcile/core/entities.h"

namespace reconcile {

enum class RewriteKind : std::uint8_t { pronouns, speakers, descriptions };
inline constexpr auto rewrite_kind_names = names_of<RewriteKind>("pronouns", "speakers", "descriptions");
enum class RewriteStyle : std::uint8_t { replace, gloss };
inline constexpr auto rewrite_style_names = names_of<RewriteStyle>("replace", "gloss");
enum class RewriteUnit : std::uint8_t { mention, sentence, paragraph };
inline constexpr auto rewrite_unit_names = names_of<RewriteUnit>("mention", "sentence", "paragraph");

struct RewriteOptions {
  double threshold = 0;              ///< The least probability of a mention's own link.
  std::optional<double> confidence;  ///< By default the model's.
  std::vector<RewriteKind> kinds{RewriteKind::pronouns};
  RewriteStyle style = RewriteStyle::replace;
  RewriteUnit every = RewriteUnit::mention;

  void fields(auto& archive) { archive(threshold, confidence, kinds, style, every); }
};

/// Its spans are of the document's original text.
struct Edit {
  Span span;
  std::string replacement;
  int entity = nothing;
  std::optional<float> confidence;
  std::optional<Span> source;  ///< The place whose words were used.
};

/// What puts names in place of mentions, in order and not overlapping. The document needs tags and dependencies.
std::vector<Edit> find_edits(const Document& document, const Resolution& found, const RewriteOptions& options);

/// The original text with those edits, and every other byte as it was.
std::string apply_edits(const Document& document, const std::vector<Edit>& edits);

inline std::string rewritten(const Document& document, const Resolution& found, const RewriteOptions& options) {
  return apply_edits(document, find_edits(document, found, options));
}

}  // namespace reconcile
