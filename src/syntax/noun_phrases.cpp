#include "reconcile/syntax/noun_phrases.h"

namespace reconcile {
namespace {

using enum Relation;

bool belongs_to_phrase(const Document& document, const Tree& tree, int head, int child) {
  switch (tree.relation(child)) {
    case case_marker:
      return document.tags[child] == Tag::POS;
    case conj:
      return !is_verb(document.tags[child]) && !tree.has_child(child, cop, nsubj) &&
             !(is_adjective(document.tags[child]) && tree.has_child(head, cop));
    case advmod:
      return !tree.has_child(head, cop) && !is_any(document.words[child], "not"_w, "also"_w, "especially"_w, "even"_w);
    default:
      return is_any(tree.relation(child), det, det_predet, amod, nummod, compound, flat, nmod, nmod_poss, nmod_desc,
                    nmod_unmarked, appos, acl, acl_relcl, goeswith, fixed, cc_preconj);
  }
}

bool has_unmatched(const Document& document, TokenRange range, Tag wanted, Tag partner) {
  int balance = 0;
  for (int token = range.begin; token < range.end; ++token) {
    balance += (document.tags[token] == wanted ? 1 : 0) - (document.tags[token] == partner ? 1 : 0);
  }
  return balance > 0;
}

}  // namespace

bool heads_noun_phrase(const Document& document, const Tree& tree, int token) {
  const Tag tag = document.tags[token];
  const Relation role = tree.relation(token);
  if (is_pronoun(tag)) return true;
  if (is_any(role, flat, fixed, goeswith, compound, nmod_desc, det, det_predet, amod, nummod, punct, case_marker))
    return false;
  // The "both" of "they both left" refers to nothing of its own.
  if (tag == Tag::DT && tree.children(token).empty() && token > 0 && document.tags[token - 1] == Tag::PRP &&
      is_any(document.words[token], "both"_w, "all"_w, "each"_w))
    return false;
  if (is_noun(tag) || is_any(tag, Tag::CD, Tag::DT, Tag::dollar, Tag::ADD)) return true;
  const bool is_argument = is_any(role, nsubj, nsubj_pass, obj, iobj, obl, nmod, appos);
  return !is_wh_word(tag) && (tree.has_child(token, det, nmod_poss) || (is_argument && !is_adverb(tag)));
}

TokenRange trim_punctuation(const Document& document, TokenRange range) {
  while (range.size() > 1) {
    const Tag first = document.tags[range.begin];
    const Tag last = document.tags[range.last()];
    const TokenRange inner{range.begin + 1, range.last()};
    const auto closes_inside = [&](Tag open, Tag close) {
      return first == open && has_unmatched(document, inner, close, open);
    };
    const auto opens_inside = [&](Tag open, Tag close) {
      return last == close && has_unmatched(document, inner, open, close);
    };
    if (is_punctuation(first) && !closes_inside(Tag::open_bracket, Tag::close_bracket) &&
        !closes_inside(Tag::open_quote, Tag::close_quote)) {
      ++range.begin;
    } else if (is_punctuation(last) && !opens_inside(Tag::open_bracket, Tag::close_bracket) &&
               !opens_inside(Tag::open_quote, Tag::close_quote)) {
      --range.end;
    } else {
      break;
    }
  }
  return range;
}

std::vector<TokenRange> noun_phrase_spans(const Document& document, const Tree& tree, int head) {
  const std::span<const int> children = tree.children(head);
  const auto after = std::ranges::upper_bound(children, head);
  TokenRange range{head, head + 1};
  for (auto child = after; child != children.begin();) {
    --child;
    if (tree.relation(*child) != punct && !belongs_to_phrase(document, tree, head, *child)) break;
    range.begin = std::min(range.begin, tree.extent(*child).begin);
  }
  std::vector<TokenRange> spans;
  const auto add_span = [&] {
    const TokenRange trimmed = trim_punctuation(document, range);
    if (spans.empty() || spans.back() != trimmed) spans.push_back(trimmed);
  };
  for (auto child = after; child != children.end(); ++child) {
    const Relation role = tree.relation(*child);
    if (role != punct && (role == advmod || !belongs_to_phrase(document, tree, head, *child))) break;
    // A modifier that a verb has cut off from its noun is left out.
    if (tree.extent(*child).begin > range.end) break;
    // "Ann and Tom" is no phrase in "Ann and Tom and Sue".
    const bool goes_on_list = role == conj && tree.child(head, conj) != *child && is_proper_noun(document.tags[head]) &&
                              is_proper_noun(document.tags[*child]);
    if (!goes_on_list && !is_any(role, flat, compound, goeswith, fixed, punct, case_marker)) add_span();
    range.end = std::max(range.end, tree.extent(*child).end);
  }
  add_span();
  return spans;
}

std::vector<TokenRange> noun_phrases(const Document& document, const Tree& tree) {
  std::vector<TokenRange> phrases;
  for (const Constituent& node : document.constituents) {
    if (is_any(node.label, Phrase::NP, Phrase::NML, Phrase::NX))
      phrases.push_back(trim_punctuation(document, node.range));
  }
  for (int head = 0; head < document.size() && !document.layers.has(Layer::constituents); ++head) {
    if (!heads_noun_phrase(document, tree, head)) continue;
    const std::vector<TokenRange> spans = noun_phrase_spans(document, tree, head);
    phrases.push_back(spans.back());
    if (const int second = tree.child(head, conj); second != nothing) {
      const auto first_conjunct =
          std::ranges::find_if(spans.rbegin(), spans.rend(), [&](TokenRange span) { return span.end <= second; });
      if (first_conjunct != spans.rend()) phrases.push_back(*first_conjunct);
    }
  }
  std::sort(phrases.begin(), phrases.end());
  phrases.erase(std::unique(phrases.begin(), phrases.end()), phrases.end());
  return phrases;
}

}  // namespace reconcile
