#include "reconcile/mentions/definitions.h"

#include "reconcile/core/text.h"

namespace reconcile {
namespace {

constexpr int longest_term = 5;
constexpr std::size_t longest_abbreviation = 10;

bool announces_term(WordId word) { return is_any(word, "hereinafter"_w, "hereafter"_w, "henceforth"_w, "herein"_w); }

/// May stand before a term, or between two.
bool leads_to_term(WordId word) {
  return announces_term(word) ||
         is_any(word, "referred"_w, "to"_w, "as"_w, "called"_w, "known"_w, "also"_w, "jointly"_w, "together"_w,
                "collectively"_w, "the"_w, "this"_w, "or"_w, "and"_w, ","_w, ":"_w);
}

bool is_quotation_mark(WordId word) { return is_any(word, "\""_w, "“"_w, "”"_w, "``"_w, "''"_w, "'"_w, "‘"_w); }

/// Its letters and digits in lower case, less a plural's "s"; empty if the word is no abbreviation.
std::string abbreviated_letters(std::string_view word) {
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  if (word.size() > longest_abbreviation || std::ranges::count_if(word, is_capital) < 2) return "";
  std::string letters = lower_case(word.substr(0, word.size() - (word.ends_with('s') ? 1 : 0)));
  std::erase_if(letters, [](char c) { return is_any(c, '.', '&', '-'); });
  return letters;
}

/// The fewest words ending at `last` that hold the letters in order and begin with the first (Schwartz and Hearst
/// 2003).
TokenRange long_form_of(const Context& context, std::string letters, int last) {
  const int sentence_begin = context.document.sentences[context.sentence_of[last]].begin;
  const int reach = std::max(sentence_begin, last - count(letters) - 3);
  for (int token = last; token >= reach && !letters.empty(); --token) {
    const std::string word = lower_case(context.document.form(token));
    for (int at = count(word) - 1; at >= 0 && !letters.empty(); --at) {
      if (word[at] == letters.back() && (at == 0 || letters.size() > 1)) letters.pop_back();
    }
    if (letters.empty()) return {token, last + 1};
  }
  return {};
}

class DefinitionFinder {
 public:
  explicit DefinitionFinder(const Context& context) : context_(context) {}

  std::vector<Definition> find() {
    for (int token = 1; token + 1 < context_.document.size(); ++token) {
      const bool is_bracket = context_.tag(token) == Tag::open_bracket;
      const bool is_aside = word(token) == ","_w && (word(token + 1) == "or"_w || announces_term(word(token + 1)));
      const bool is_unmarked =
          announces_term(word(token)) && word(token - 1) != ","_w && context_.tag(token - 1) != Tag::open_bracket;
      if (!is_bracket && !is_aside && !is_unmarked) continue;
      if (!read_abbreviation(token, is_bracket) && (is_bracket || word(token + 1) != "or"_w))
        read_terms(token - 1, is_unmarked ? token : token + 1, is_bracket);
    }
    return std::move(found_);
  }

 private:
  [[nodiscard]] WordId word(int token) const { return context_.word(token); }
  [[nodiscard]] bool is_capitalised_word(int token) const {
    return token < context_.document.size() && is_capitalised(context_.document.form(token));
  }

  /// `Rail Board (RB)`, `Rail Board, or RB,` and `RB (Rail Board)`.
  bool read_abbreviation(int opening, bool is_bracket) {
    const auto letters = [&](int token) { return abbreviated_letters(context_.document.form(token)); };
    const int first = opening + (is_bracket ? 1 : 2);
    if (first >= context_.document.size()) return false;
    if (is_punctuation(context_.tag(first + 1)) || first + 1 == context_.document.size()) {
      const TokenRange long_form = long_form_of(context_, letters(first), opening - 1);
      if (long_form.size() == 0 || word(long_form.begin) == word(first)) return false;
      found_.push_back({opening - 1, {first, first + 1}, long_form});
      return true;
    }
    int end = first;
    while (end < std::min(context_.document.size(), first + 2 * longest_term) && !is_punctuation(context_.tag(end)))
      ++end;
    if (!is_bracket || context_.tag(end) != Tag::close_bracket) return false;
    const TokenRange long_form = long_form_of(context_, letters(opening - 1), end - 1);
    if (long_form.size() == 0 || long_form.begin != first + (word(first) == "the"_w ? 1 : 0)) return false;
    found_.push_back({opening - 1, long_form, {opening - 1, opening}});
    return true;
  }

  /// The words between a quotation mark and the next, if they could be a term.
  [[nodiscard]] TokenRange quoted_term(int mark) const {
    const int begin = mark + (word(mark + 1) == "the"_w ? 2 : 1);
    for (int end = begin + 1; end <= begin + longest_term + 1; ++end) {
      if (!is_quotation_mark(word(end))) continue;
      const TokenRange term{begin, end - (is_any(word(end - 1), ","_w, "."_w) && end > begin + 1 ? 1 : 0)};
      return (is_capitalised_word(begin) && is_capitalised_word(term.last())) ||
                     (term.size() == 1 && pronoun_of(word(begin)))
                 ? term
                 : TokenRange{};
    }
    return {};
  }

  /// A bracket defines terms only if it holds nothing else.
  void read_terms(int after, int token, bool is_bracket) {
    std::vector<Definition> terms;
    bool is_announced = false;
    while (token < context_.document.size() && (is_bracket || terms.empty())) {
      if (leads_to_term(word(token))) {
        is_announced = announces_term(word(token++)) || is_announced;
        continue;
      }
      TokenRange term{token, token};
      if (is_quotation_mark(word(token))) {
        term = quoted_term(token);
        token = term.end + (is_quotation_mark(word(term.end)) ? 1 : 2);
      } else if (is_announced) {
        while (term.size() < longest_term && is_capitalised_word(term.end)) token = ++term.end;
      }
      if (term.size() == 0) {
        token = term.begin;
        break;
      }
      terms.push_back({after, term});
    }
    if (!is_bracket || context_.tag(token) == Tag::close_bracket)
      found_.insert(found_.end(), terms.begin(), terms.end());
  }

  const Context& context_;
  std::vector<Definition> found_;
};

}  // namespace

std::vector<Definition> find_definitions(const Context& context) { return DefinitionFinder(context).find(); }

}  // namespace reconcile
