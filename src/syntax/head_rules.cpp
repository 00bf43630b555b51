#include "head_rules.h"

namespace reconcile::conversion {
namespace {

using enum Phrase;

template <class Test>
int first(Items items, Test test, int from = 0) {
  for (int i = from; i < count(items); ++i) {
    if (test(items[i])) return i;
  }
  return nothing;
}

template <class Test>
int last(Items items, Test test) {
  for (int i = count(items) - 1; i >= 0; --i) {
    if (test(items[i])) return i;
  }
  return nothing;
}

template <class... Labels>
auto labelled(Labels... labels) {
  return [=](const Item& item) { return item.is(labels...); };
}

auto word_that(bool (*test)(Tag)) {
  return [=](const Item& item) { return item.is_word && test(item.tag); };
}

bool is_content(const Item& item) {
  return !item.is_punctuation_mark() && !item.is_tagged(Tag::CC, Tag::POS) && !item.is(PRN, EDITED, LST);
}

int first_found(std::initializer_list<int> positions) {
  for (const int position : positions) {
    if (position != nothing) return position;
  }
  return nothing;
}

int noun_phrase_head(const Document& document, Items items) {
  const int phrase =
      first(items, [&](const Item& item) { return item.is(NP, NX, WHNP) && !is_possessor(document, item); });
  const int modifier = first(items, labelled(PP, SBAR, S, VP, RRC), 1);
  const int noun = last(modifier == nothing ? items : items.first(modifier), word_that(is_noun));
  const auto is_lone = [](const Item& item) { return item.is_tagged(Tag::PRP, Tag::dollar, Tag::EX) || item.is(NML); };
  const auto is_weak = [](const Item& item) { return is_content(item) && (item.is_word || item.is(QP, ADJP)); };
  return first_found({noun > phrase ? noun : phrase, last(items, is_lone), last(items, is_weak)});
}

bool follows_existential_there(const Document& document, int verb) {
  for (int token = std::max(0, verb - 3); token < std::min(verb + 2, document.size()); ++token) {
    if (document.tags[token] == Tag::EX) return true;
  }
  return false;
}

int verb_phrase_head(const Document& document, Phrase parent, Items items) {
  const int verb = first(items, word_that(is_verb));
  const int phrase = first(items, labelled(VP));
  if (verb == nothing || phrase != nothing) return phrase;
  if (!is_be(document.words[items[verb].head]) || follows_existential_there(document, items[verb].head)) return verb;
  // In a question the subject stands between "be" and its predicate.
  const int start = parent == VP ? verb : std::max(verb, first(items, labelled(NP), verb));
  return first_found({first(items, labelled(NP, ADJP, UCP), start + 1), first(items, labelled(PP), start + 1), verb});
}

int head_by_label(const Document& document, Phrase parent, Items items) {
  if (is_noun_phrase(parent)) return noun_phrase_head(document, items);
  const auto is_clausal = [](const Item& item) { return item.is_clause(); };
  switch (parent) {
    case VP:
    case SQ:
    case SINV:
      return first_found({verb_phrase_head(document, parent, items), first(items, is_clausal)});
    case S:
      return first_found({first(items, labelled(VP)), first(items, is_clausal), last(items, labelled(ADJP)),
                          last(items, labelled(NP))});
    case SBAR:
    case SBARQ:
      return first_found({first(items, is_clausal), first(items, labelled(SBAR, FRAG))});
    case PP:
    case WHPP:
      return first_found({first(items, labelled(NP, WHNP, S, SBAR, PP, ADJP)), last(items, is_content)});
    case ADJP:
    case WHADJP:
      return first_found({last(items, word_that([](Tag tag) { return is_adjective(tag) || is_verb(tag); })),
                          first(items, labelled(ADJP)), last(items, word_that(is_noun))});
    case ADVP:
    case WHADVP:
      return first_found({last(items, word_that(is_adverb)), first(items, labelled(ADVP))});
    case QP:
      return first_found({first(items, word_that([](Tag tag) { return tag == Tag::dollar; })),
                          last(items, word_that([](Tag tag) { return tag == Tag::CD; }))});
    default:
      return first(items, [](const Item& item) { return !item.is_word && !item.is(INTJ, ADVP, PRN, EDITED, LST); });
  }
}

bool is_time_noun(WordId word) {
  return is_any(word, "today"_w, "yesterday"_w, "tomorrow"_w, "tonight"_w, "day"_w, "week"_w, "month"_w, "year"_w,
                "night"_w, "morning"_w, "afternoon"_w, "evening"_w, "times"_w, "monday"_w, "tuesday"_w, "wednesday"_w,
                "thursday"_w, "friday"_w, "saturday"_w, "sunday"_w);
}

Relation within_noun_phrase(const Document& document, Items items, int position, int head) {
  const Item& item = items[position];
  const bool precedes = position < head;
  if (item.tag == Tag::POS || item.is_tagged(Tag::IN, Tag::TO)) return Relation::case_marker;
  if (item.is_tagged(Tag::PRPS, Tag::WPS) || (precedes && is_possessor(document, item))) return Relation::nmod_poss;
  if (item.is_tagged(Tag::DT, Tag::WDT, Tag::WP)) return Relation::det;
  if (item.is_tagged(Tag::PDT)) return Relation::det_predet;
  if (item.is_tagged(Tag::CD) || item.is(QP))
    return precedes || items[head].tag == Tag::dollar ? Relation::nummod : Relation::dep;
  if (item.is(ADJP, WHADJP) || (item.is_word && (is_adjective(item.tag) || is_verb(item.tag)))) return Relation::amod;
  if (item.is(PP, WHPP)) return is_verb(item.tag) ? Relation::acl : Relation::nmod;
  if (item.is(SBAR)) return item.has_marker ? Relation::acl : Relation::acl_relcl;
  if (item.is(S, VP, RRC)) return precedes ? Relation::amod : Relation::acl;
  if (precedes) return Relation::compound;
  if (item.tag == Tag::CD) return item.is(PRN) ? Relation::dep : Relation::nmod_unmarked;
  if (item.is(PRN) && !is_noun(item.tag)) return Relation::parataxis;
  return item.tag == Tag::PRP ? Relation::nmod_unmarked : Relation::appos;
}

Relation of_noun_phrase_in_clause(const Document& document, Phrase parent, Items items, int position, int head) {
  const Item& item = items[position];
  const auto is_argument = [&](const Item& other) { return other.is(NP) && !is_time_noun(document.words[other.head]); };
  const int next = first(items, is_argument, position + 1);
  const Relation as_subject = items[head].is_passive ? Relation::nsubj_pass : Relation::nsubj;
  if (item.tag == Tag::EX) return Relation::expl;
  if (item.is(WHNP)) return items[head].subject == nothing ? as_subject : Relation::obj;
  if (parent == VP) {
    if (is_be(document.words[items[head].head])) return Relation::nsubj;
    if (!is_argument(item) || !items[head].is_word) return Relation::obl_unmarked;
    if (is_any(document.words[items[head].head], "become"_w, "became"_w, "becomes"_w, "remains"_w))
      return Relation::xcomp;
    return next == position + 1 ? Relation::iobj : Relation::obj;
  }
  if (next != nothing && next < head) return is_proper_noun(item.tag) ? Relation::vocative : Relation::obl_unmarked;
  if (position < head || parent != S) return is_clause(parent) ? as_subject : Relation::dep;
  return is_proper_noun(item.tag) ? Relation::vocative : Relation::parataxis;
}

Relation of_clause(Phrase parent, Items items, int position, int head) {
  const Item& item = items[position];
  const bool after_comma = position > 0 && items[position - 1].is_tagged(Tag::comma);
  if (items[head].is_clause()) return Relation::parataxis;
  if (item.is(SBAR)) return item.has_marker || after_comma || position < head ? Relation::advcl : Relation::ccomp;
  if (item.is_finite) return Relation::ccomp;
  if (is_clause(parent))
    return first(items, labelled(NP)) == nothing && position + 1 == head ? Relation::csubj : Relation::advcl;
  return after_comma || (position > head + 1 && item.tag == Tag::VBG) ? Relation::advcl : Relation::xcomp;
}

Relation of_word(const Document& document, Phrase parent, Items items, int position, int head) {
  const Item& item = items[position];
  if (item.is_tagged(Tag::IN, Tag::TO) || (is_any(parent, PP, WHPP, SBAR) && position < head)) {
    if (parent == QP) return Relation::advmod;
    return is_any(parent, VP, SBAR) || items[head].is(S, SBAR) ? Relation::mark : Relation::case_marker;
  }
  if (is_verb(item.tag) && (parent == VP || is_clause(parent))) {
    if (!items[head].is(VP)) return Relation::cop;
    const bool makes_passive =
        is_be(document.words[item.head]) && items[head].tag == Tag::VBN && !items[head].is_passive;
    return makes_passive ? Relation::aux_pass : Relation::aux;
  }
  if (is_noun(item.tag) || item.tag == Tag::CD) return Relation::compound;
  return item.tag == Tag::DT ? Relation::det : Relation::advmod;
}

}  // namespace

bool is_be(WordId word) {
  return is_any(word, "be"_w, "is"_w, "are"_w, "was"_w, "were"_w, "am"_w, "been"_w, "being"_w, "'s"_w, "'re"_w, "'m"_w);
}

bool is_possessor(const Document& document, const Item& item) {
  return item.is_nominal() && document.tags[item.range.last()] == Tag::POS;
}

int head_position(const Document& document, Phrase parent, Items items) {
  return first_found({head_by_label(document, parent, items), first(items, is_content), 0});
}

Relation relation_to_head(const Document& document, Phrase parent, Items items, int position, int head) {
  const Item& item = items[position];
  if (item.is_punctuation_mark()) return Relation::punct;
  if (item.is_tagged(Tag::CC) || item.is(CONJP)) return Relation::cc;
  if (item.is_tagged(Tag::UH) || item.is(INTJ, LST)) return Relation::discourse;
  if (item.is(EDITED)) return Relation::reparandum;
  if (item.is_tagged(Tag::RP) || item.is(PRT)) return Relation::compound_prt;
  if (item.is(ADVP, WHADVP) || (item.is_word && is_adverb(item.tag))) return Relation::advmod;
  if (is_noun_phrase(parent)) return within_noun_phrase(document, items, position, head);
  if (item.is_word) return of_word(document, parent, items, position, head);
  if (item.is(PP, WHPP)) {
    if (is_verb(item.tag)) return Relation::advcl;
    const bool is_agent = items[head].tag == Tag::VBN && document.words[item.range.begin] == "by"_w;
    return is_agent ? Relation::obl_agent : Relation::obl;
  }
  if (item.is_nominal()) {
    if (is_any(parent, ADJP, ADVP, PP)) return Relation::obl_unmarked;
    return of_noun_phrase_in_clause(document, parent, items, position, head);
  }
  if (item.is_clause() || item.is(SBAR)) return of_clause(parent, items, position, head);
  if (item.is(ADJP)) return Relation::xcomp;
  return item.is(VP) ? Relation::conj : item.tag == Tag::CD ? Relation::dep : Relation::parataxis;
}

}  // namespace reconcile::conversion
