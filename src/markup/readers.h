#pragma once

#include "reconcile/markup/markup.h"

namespace reconcile {

Prose markdown_prose(std::string_view source, const Location& where);
Prose html_prose(std::string_view source, const Location& where);
Prose subtitle_prose(std::string_view source, const Location& where);

/// What a character reference such as "&amp;" stands for.
std::string decoded_reference(std::string_view reference);
/// Adds text as HTML writes it: with references, with tags that show nothing, and with line breaks that are spaces.
void add_marked_text(Prose& prose, std::string_view source, Span span);

}  // namespace reconcile
