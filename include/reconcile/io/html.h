#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "reconcile/core/entities.h"

namespace reconcile::html {

constexpr int colours = 10;

/// Safe as text and inside a quoted attribute.
std::string escape(std::string_view text);

/// The start of a self-contained page, with its style and script. A page needs no closing tags, so documents can follow
/// as they come.
std::string page_head(std::string_view title);

/// A mention to draw.
struct Mark {
  TokenRange range;
  int entity = 0;
  std::string note;    ///< Shown on hover.
  std::string errors;  ///< Kinds of error, separated by spaces.
};

/// Runs of paragraphs that none of the marks crosses, which a browser can lay out one at a time.
std::vector<TokenRange> passages(const Document& document, const std::vector<const std::vector<Mark>*>& marks);

/// Where a speech starts, with the markup that names its speaker.
using SpeechLabels = std::map<int, std::string>;

/// `marks` are in text order. `side` keeps apart the entities of two renderings of one text.
std::string marked_passage(const Document& document, TokenRange passage, const std::vector<Mark>& marks,
                           std::string_view side, const SpeechLabels& labels = {});

void sort_marks(std::vector<Mark>& marks);

}  // namespace reconcile::html
