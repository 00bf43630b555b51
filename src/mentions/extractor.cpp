#include "reconcile/mentions/extractor.h"

#include <unordered_set>

#include "reconcile/syntax/noun_phrases.h"

namespace reconcile {
namespace {

class Extractor {
 public:
  Extractor(const Context& context, DroppedNames dropped)
      : context_(context),
        document_(context.document),
        dropped_(dropped),
        headed_(document_.size()),
        reach_(document_.size() + 1) {}

  std::vector<TokenRange> extract() {
    for (const TokenRange phrase : noun_phrases(document_, context_.tree)) offer(widen_to_names(phrase));
    for (const auto& [range, type] : document_.named_entities) {
      if (is_extracted(type)) offer(with_possessive(context_, trim_punctuation(document_, range)));
    }
    for (int token = 0; token < document_.size(); ++token) {
      if (is_pronoun(context_.tag(token))) {
        accepted_.push_back({token, token + 1});
      } else if (is_proper_modifier(token)) {
        offer(modifier_span(token));
      }
    }
    for (const TokenRange name : names_inside_names(context_)) {
      if (!crosses_accepted(name)) accepted_.push_back(name);
    }
    return sorted();
  }

  /// Call after `extract`.
  std::vector<TokenRange> add_other_phrases() {
    const auto add = [&](TokenRange range) {
      if (!is_junk(range) && !crosses_accepted(range)) accept(range);
    };
    std::ranges::for_each(noun_phrases(document_, context_.tree), add);
    for (int head = 0; head < document_.size(); ++head) {
      if (heads_noun_phrase(document_, context_.tree, head))
        std::ranges::for_each(noun_phrase_spans(document_, context_.tree, head), add);
    }
    return sorted();
  }

 private:
  std::vector<TokenRange> sorted() {
    std::sort(accepted_.begin(), accepted_.end());
    accepted_.erase(std::unique(accepted_.begin(), accepted_.end()), accepted_.end());
    return accepted_;
  }

  [[nodiscard]] bool is_extracted(NameType type) const {
    if (dropped_ == DroppedNames::numeric) return !is_numeric(type) && type != NameType::norp;
    return !is_any(type, NameType::cardinal, NameType::money, NameType::norp);
  }

  /// The name finder may leave the "$" out of a sum.
  [[nodiscard]] bool is_dropped_name(TokenRange range) const {
    if (range.size() > 1 && context_.tag(range.begin) == Tag::dollar) ++range.begin;
    return name_at(range.begin).contains(range) && !is_extracted(context_.name_type(range.begin));
  }

  /// The last span accepted for a head. If it is a coordination, its first conjunct may follow.
  struct Headed {
    TokenRange range;
    int second_conjunct = nothing;
  };

  [[nodiscard]] TokenRange name_at(int token) const {
    const int name = context_.name_of[token];
    return name == nothing ? TokenRange{} : document_.named_entities[name].range;
  }

  /// A tree that cuts a person's name in two is wrong more often than the name is.
  [[nodiscard]] TokenRange widen_to_names(TokenRange range) const {
    for (const int edge : {range.begin, range.last()}) {
      const TokenRange name = name_at(edge);
      if (context_.name_type(edge) == NameType::person && name.crosses(range)) {
        range = {std::min(range.begin, name.begin), std::max(range.end, name.end)};
      }
    }
    return range;
  }

  [[nodiscard]] bool is_proper_modifier(int token) const {
    return is_noun(context_.tag(token)) && is_capitalised(document_.form(token)) &&
           context_.name_of[token] == nothing && context_.tree.relation(token) == Relation::compound &&
           !context_.classes[token].is_title() && !is_proper_noun(context_.tag(token + 1));
  }

  [[nodiscard]] TokenRange modifier_span(int token) const {
    TokenRange range{token, token + 1};
    while (is_proper_noun(context_.tag(range.begin - 1)) &&
           context_.tree.relation(range.begin - 1) == Relation::compound)
      --range.begin;
    return range;
  }

  [[nodiscard]] bool is_junk(TokenRange range) const {
    if (!has_letter_or_digit(document_.phrase(range))) return true;
    if (range.size() > 1) return false;
    const std::string_view form = document_.form(range.begin);
    const WordClasses classes = context_.classes[range.begin];
    const bool is_abbreviation = form.ends_with('.') || classes.has(WordClass::courtesy_title);
    return (form.size() == 1 && form != "I") || context_.tag(range.begin) == Tag::EX ||
           (is_abbreviation && (classes.is_title() || classes.has(WordClass::designator)));
  }

  /// Whether the span would cut an accepted one.
  [[nodiscard]] bool crosses_accepted(TokenRange range) const {
    for (int edge = range.begin + 1; edge < range.end; ++edge) {
      const TokenRange reach = reach_[edge];
      if (reach.size() > 0 && (reach.begin < range.begin || reach.end > range.end)) return true;
    }
    return false;
  }

  void offer(TokenRange range) {
    if (is_junk(range)) return;
    const int root = root_of(document_, context_.tree, range);
    const TokenRange name = name_at(root);
    if (dropped_ == DroppedNames::as_in_paper && is_dropped_name(range)) return;
    if (name.contains(range) && name.size() > range.size() && context_.name_type(root) == NameType::person &&
        name.end > range.end && context_.tag(range.end) != Tag::POS) {
      return;
    }
    Headed& headed = headed_[root];
    const bool is_first_conjunct = headed.second_conjunct != nothing && range.end <= headed.second_conjunct;
    if ((headed.range.size() > 0 && !is_first_conjunct) || crosses_accepted(range)) return;
    const int conjunct = context_.tree.child(root, Relation::conj);
    headed = {range, conjunct != nothing && range.contains(conjunct) ? conjunct : nothing};
    accept(range);
  }

  void accept(TokenRange range) {
    accepted_.push_back(range);
    for (const int edge : {range.begin, range.end}) {
      TokenRange& reach = reach_[edge];
      reach =
          reach.size() == 0 ? range : TokenRange{std::min(reach.begin, range.begin), std::max(reach.end, range.end)};
    }
  }

  const Context& context_;
  const Document& document_;
  DroppedNames dropped_;
  std::vector<Headed> headed_;
  std::vector<TokenRange>
      reach_;  ///< At each gap between tokens, the union of the accepted spans that begin or end there.
  std::vector<TokenRange> accepted_;
};

}  // namespace

TokenRange with_possessive(const Context& context, TokenRange range) {
  return {range.begin, range.end + (context.tag(range.end) == Tag::POS ? 1 : 0)};
}

std::vector<TokenRange> names_inside_names(const Context& context) {
  constexpr int longest_inner_name = 4;
  const auto text_of = [&](TokenRange range) {
    WordId text = 0;
    for (int token = range.begin; token < range.end; ++token) {
      if (!is_any(context.tag(token), Tag::DT, Tag::POS)) text = mix(text, context.word(token));
    }
    return text;
  };
  std::unordered_set<WordId> known;
  for (const NamedEntity& name : context.document.named_entities) {
    if (name.type < NameType::date && name.type != NameType::norp) known.insert(text_of(name.range));
  }
  std::vector<TokenRange> found;
  for (const auto& [range, type] : context.document.named_entities) {
    for (int begin = range.begin; begin < range.end && type != NameType::person; ++begin) {
      for (int end = std::min(begin + longest_inner_name, range.last()); end > begin; --end) {
        const bool is_bounded =
            is_proper_noun(context.tag(begin)) && is_proper_noun(context.tag(end - 1)) && context.tag(end) != Tag::POS;
        if (!is_bounded || !known.contains(text_of({begin, end}))) continue;
        found.push_back({begin, end});
        begin = end - 1;
        break;
      }
    }
  }
  return found;
}

std::vector<TokenRange> extract_elements(const Context& context, DroppedNames dropped) {
  return Extractor(context, dropped).extract();
}

std::vector<TokenRange> extract_noun_phrases(const Context& context) {
  Extractor extractor(context, DroppedNames::numeric);
  extractor.extract();
  return extractor.add_other_phrases();
}

}  // namespace reconcile
