#include "reconcile/syntax/projection.h"

#include <numeric>

#include "reconcile/syntax/noun_phrases.h"

namespace reconcile {
namespace {

using enum Relation;

/// The phrases of one head, outer before inner.
void project(const Document& document, const Tree& tree, int head, std::vector<Constituent>& phrases) {
  const Tag tag = document.tags[head];
  const TokenRange whole = tree.extent(head);
  const bool is_auxiliary = is_any(tree.relation(head), aux, aux_pass, cop, amod, case_marker);
  int end = whole.end;
  while (end > head + 1 && is_punctuation(document.tags[end - 1])) --end;

  const auto begin_after = [&](auto... relations) {
    int begin = whole.begin;
    for (const int child : tree.children(head)) {
      if (child >= head || !is_any(tree.relation(child), punct, cc, relations...)) break;
      begin = tree.extent(child).end;
    }
    return std::min(begin, head);
  };
  if ((is_verb(tag) && !is_auxiliary) || tree.has_child(head, cop)) {
    const int marker = tree.child(head, mark);
    const bool is_subordinate =
        tree.relation(head) == acl_relcl || (marker != nothing && document.tags[marker] != Tag::TO);
    if (is_subordinate) phrases.push_back({{begin_after(), end}, Phrase::SBAR});
    phrases.push_back(
        {tree.head(head) == nothing ? whole : TokenRange{is_subordinate ? begin_after(mark) : begin_after(), end},
         Phrase::S});
    for (const int child : tree.children(head)) {
      const bool opens_phrase = is_any(tree.relation(child), aux, aux_pass, cop) || document.tags[child] == Tag::TO;
      if (child < head && opens_phrase && child > tree.subject(head)) phrases.push_back({{child, end}, Phrase::VP});
    }
    if (is_verb(tag)) phrases.push_back({{head, end}, Phrase::VP});
  }
  if (heads_noun_phrase(document, tree, head) && tag != Tag::PRPS) {
    const std::vector<TokenRange> spans = noun_phrase_spans(document, tree, head);
    const int preposition = tree.child(head, case_marker);
    if (preposition != nothing && preposition < head) phrases.push_back({{preposition, spans.back().end}, Phrase::PP});
    for (auto span = spans.rbegin(); span != spans.rend(); ++span) phrases.push_back({*span, Phrase::NP});
  } else if (is_adjective(tag) && tree.relation(head) != amod) {
    phrases.push_back({{head, end}, Phrase::ADJP});
  } else if (is_wh_word(tag) && tree.relation(head) != det) {
    phrases.push_back({{head, head + 1}, tag == Tag::WRB ? Phrase::WHADVP : Phrase::WHNP});
  }
}

}  // namespace

std::vector<Constituent> constituents_from_dependencies(const Document& document) {
  const Tree tree(document);
  std::vector<Constituent> nodes;
  for (const TokenRange sentence : document.sentences) {
    std::vector<int> heads(sentence.size());
    std::iota(heads.begin(), heads.end(), sentence.begin);
    std::ranges::stable_sort(heads, {}, [&](int head) { return tree.depth(head); });
    std::vector<Constituent> phrases{{sentence, Phrase::TOP}};
    for (const int head : heads) project(document, tree, head, phrases);
    std::stable_sort(phrases.begin(), phrases.end(), [](const auto& a, const auto& b) { return a.range < b.range; });
    // Crossing dependencies give phrases that no tree can hold.
    std::vector<int> open;
    for (const Constituent& phrase : phrases) {
      while (!open.empty() && nodes[open.back()].range.end <= phrase.range.begin) open.pop_back();
      if (!open.empty() && (!nodes[open.back()].range.contains(phrase.range) || count(open) == max_nesting)) continue;

      open.push_back(count(nodes));
      nodes.push_back(phrase);
    }
  }
  return nodes;
}

}  // namespace reconcile
