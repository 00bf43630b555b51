#include "readers.h"

namespace reconcile {
namespace {

std::string markdown_escaped(std::string_view words) {
  std::string out;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const char c = words[at];
    // A lone "&", as in "AT&T", is plain already.
    const bool may_start_reference = c == '&' && words.find(';', at) != std::string_view::npos;
    const bool may_start_block = at == 0 && is_any(c, '#', '+', '-', '=') && words.size() == 1;
    if (std::string_view("\\`*_[]<>~|").find(c) != std::string_view::npos || may_start_reference || may_start_block)
      out += '\\';
    out += c;
  }
  return out;
}

}  // namespace

Prose prose_of(std::string_view source, Markup markup, const Location& where) {
  if (markup == Markup::markdown) return markdown_prose(source, where);
  if (markup == Markup::html) return html_prose(source, where);
  return markup == Markup::subtitles ? subtitle_prose(source, where) : Prose(source);
}

Markup markup_shown_by(std::string_view source) {
  source = trim(source);
  const std::string first = lower_case(take_line(source).substr(0, 20));
  if (first.starts_with("<!doctype html") || first.starts_with("<html")) return Markup::html;
  const std::string_view second = take_line(source);
  const bool starts_cue = first == "1" && second.starts_with('0') && second.find(" --> ") != std::string_view::npos;
  return first == "webvtt" || first.starts_with("webvtt -") || starts_cue ? Markup::subtitles : Markup::none;
}

std::string escaped(std::string_view words, Markup markup) {
  if (markup == Markup::none) return std::string(words);
  if (markup == Markup::markdown) return markdown_escaped(words);
  // Players of SRT show a reference as it is written, so a lone "&" stays.
  const bool keeps_ampersands = markup == Markup::subtitles && words.find(';') == std::string_view::npos;
  return replaced(replaced(replaced(words, "&", keeps_ampersands ? "&" : "&amp;"), "<", "&lt;"), ">", "&gt;");
}

}  // namespace reconcile
