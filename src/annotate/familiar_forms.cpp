#include "familiar_forms.h"

#include "reconcile/text/tokenizer.h"

namespace reconcile {
namespace {

std::string_view whole_ending(WordId word) {
  // clang-format off
  switch (word) {
    case "s"_w: return "'s";
    case "t"_w: return "n't";
    case "d"_w: return "'d";
    case "m"_w: return "'m";
    case "ll"_w: return "'ll";
    case "re"_w: return "'re";
    case "ve"_w: return "'ve";
    default: return "";
  }
  // clang-format on
}

std::string_view modern_form(WordId word) {
  // clang-format off
  switch (word) {
    case "thou"_w: case "thee"_w: return "you";
    case "thy"_w: return "your";
    case "thine"_w: return "yours";
    case "thyself"_w: return "yourself";
    case "hast"_w: return "have";
    case "hath"_w: return "has";
    case "hadst"_w: return "had";
    case "dost"_w: return "do";
    case "doth"_w: return "does";
    case "didst"_w: return "did";
    case "wast"_w: case "wert"_w: return "were";
    case "canst"_w: return "can";
    case "couldst"_w: return "could";
    case "mayst"_w: case "mayest"_w: return "may";
    case "shalt"_w: return "shall";
    case "shouldst"_w: return "should";
    case "wouldst"_w: return "would";
    default: return "";
  }
  // clang-format on
}

}  // namespace

bool is_stray_ending(const Document& document, int token) {
  return token > 1 && token < document.size() && document.words[token - 1] == "'"_w &&
         !whole_ending(document.words[token]).empty() && !is_capitalised(document.form(token)) &&
         (token + 1 == document.size() || document.words[token + 1] != "'"_w);
}

std::string_view familiar_form(const Document& document, int token) {
  const WordId word = document.words[token];
  if (is_stray_ending(document, token + 1)) return whole_ending(document.words[token + 1]);
  if (const std::string_view modern = modern_form(word); !modern.empty()) return modern;
  if (is_any(word, "art"_w, "wilt"_w) && ((token > 0 && document.words[token - 1] == "thou"_w) ||
                                          (token + 1 < document.size() && document.words[token + 1] == "thou"_w)))
    return word == "art"_w ? "are" : "will";
  // Code stands where a noun would, and the treebanks have none in backticks.
  return is_code(document.form(token)) ? "software" : document.form(token);
}

}  // namespace reconcile
