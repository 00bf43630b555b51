#include "reconcile/core/document.h"

namespace reconcile {

void Document::add_token(Span bytes) {
  tokens.push_back(bytes);
  words.push_back(word_id(view(bytes)));
}

void Document::append_word(std::string_view form, std::string_view separator_before) {
  if (!text.empty()) text += separator_before;
  const auto begin = static_cast<std::uint32_t>(text.size());
  text += form;
  add_token({begin, static_cast<std::uint32_t>(text.size())});
}

void Document::add_speech(TokenRange range, std::string_view speaker) {
  if (!turns.empty() && turns.back().range.end == range.begin && turns.back().speaker == speaker) {
    turns.back().range.end = range.end;
  } else {
    turns.push_back({range, std::string(speaker)});
  }
}

}  // namespace reconcile
