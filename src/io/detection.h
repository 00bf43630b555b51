#pragma once

#include <optional>
#include <string_view>

#include "reconcile/io/record.h"

// Telling a file's format from its content.
namespace reconcile {

/// What a line proves about its file, if anything.
std::optional<Format> format_shown_by(std::string_view line);

/// Neither blank nor a comment.
bool is_content(std::string_view line);
/// Content that could not be a row of CoNLL or CoNLL-U.
bool is_prose(std::string_view line);

/// Throws if the text is in one of the annotation formats that we do not read, whose markup would become words.
void refuse_foreign_format(std::string_view text, const std::string& file);
/// The same for those formats that their first words give away.
void refuse_foreign_start(std::string_view text, const std::string& file);
/// Throws if a file that is named as JSON starts with what people put round JSON, which would make it prose.
void refuse_wrapped_json(std::string_view start, const Location& where);

}  // namespace reconcile
