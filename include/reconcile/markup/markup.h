#pragma once

#include "reconcile/core/error.h"
#include "reconcile/text/prose.h"

namespace reconcile {

/// What a reader would see of a source, less its blocks of code.
Prose prose_of(std::string_view source, Markup markup, const Location& where);

/// For a text that says in its first line that it is a web page or subtitles.
Markup markup_shown_by(std::string_view source);

/// So that plain words stay plain words in that markup.
std::string escaped(std::string_view words, Markup markup);

}  // namespace reconcile
