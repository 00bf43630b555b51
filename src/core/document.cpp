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

TokenRange Document::with_whole_contractions(TokenRange range) const {
  while (continues_contraction(range.begin)) --range.begin;
  while (continues_contraction(range.end)) ++range.end;
  return range;
}

void Document::contract(int first, std::string_view spelling) {
  if (phrase({first, size()}) == spelling) return;
  for (int token = first; token < size(); ++token) contracted_words[token] = view(tokens[token]);
  const std::uint32_t begin = tokens[first].begin;
  text.replace(begin, std::string::npos, spelling);
  std::fill(tokens.begin() + first, tokens.end(), Span{begin, static_cast<std::uint32_t>(text.size())});
}

void Document::add_speech(TokenRange range, std::string_view speaker, std::string_view addressee) {
  if (!turns.empty() && turns.back().range.end == range.begin && turns.back().speaker == speaker) {
    turns.back().range.end = range.end;
  } else {
    turns.push_back({range, std::string(speaker), std::string(addressee)});
  }
}

}  // namespace reconcile
