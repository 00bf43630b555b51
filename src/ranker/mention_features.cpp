#include <bit>
#include <unordered_map>

#include "reconcile/mentions/relations.h"
#include "reconcile/ranker/sheet.h"

namespace reconcile::ranker {
namespace {

/// Lists added after these must not change the features of a saved model.
constexpr std::uint32_t trained_word_classes = (2U << static_cast<unsigned>(WordClass::ordinal)) - 1;

template <class... Values>
WordId all_of(Values... values) {
  WordId id = 0;
  ((id = mix(id, static_cast<WordId>(values))), ...);
  return id;
}

int magnitude(int value, int most) {
  return std::min(static_cast<int>(std::bit_width(static_cast<unsigned>(value))), most);
}

/// How often a key has come so far, and how often it comes in all.
class Repeats {
 public:
  void note(WordId key) { ++counts_[key].second; }
  std::pair<int, int> pass(WordId key) {
    auto& [before, total] = counts_[key];
    ++before;
    return {magnitude(before - 1, 3), magnitude(total - before, 3)};
  }

 private:
  std::unordered_map<WordId, std::pair<int, int>> counts_;
};

WordId child_roles(const Tree& tree, int token, TokenRange within) {
  WordId set = 0;
  for (const int child : tree.children(token)) {
    const Relation role = tree.relation(child);
    if (within.contains(child) && is_any(role, Relation::amod, Relation::nmod, Relation::acl, Relation::acl_relcl,
                                         Relation::appos, Relation::nummod)) {
      set |= WordId{1} << static_cast<int>(role);
    }
  }
  return set;
}

}  // namespace

void Sheet::count_repeats() {
  Repeats lemmas;
  Repeats texts;
  for (int i = 0; i < size(); ++i) {
    lemmas.note(facts[i].lemma);
    texts.note(mentions[i].bare_text);
  }
  for (int i = 0; i < size(); ++i) {
    facts[i].lemma_repeats = lemmas.pass(facts[i].lemma);
    facts[i].text_repeats = texts.pass(mentions[i].bare_text);
  }
}

MentionFeatures Sheet::mention_features(int mention) const {
  const Tree& tree = context.tree;
  const Profile& m = mentions[mention];
  const Facts& f = facts[mention];
  const auto [begin, end] = m.range;
  const int governor = m.governor == nothing ? m.root : m.governor;
  const auto [lemma_before, lemma_after] = f.lemma_repeats;
  const auto [text_before, text_after] = f.text_repeats;
  const TokenRange sentence = context.document.sentences[m.sentence];
  const WordId pronoun = m.is_pronoun() || m.is_stop_word ? m.head_word : static_cast<WordId>(f.kind);
  const bool has_clause = tree.has_child(governor, Relation::ccomp, Relation::csubj, Relation::xcomp);
  const bool is_negated = std::ranges::any_of(tree.children(governor),
                                              [&](int child) { return is_any(context.word(child), "not"_w, "n't"_w); });
  MentionFeatures features{
      all_of(source, f.kind),
      all_of(f.kind),
      all_of(pronoun, m.role),
      all_of(f.lemma),
      all_of(context.word(begin)),
      all_of(m.range.last() == m.head ? 0 : context.word(m.range.last())),
      all_of(context.word(begin - 1)),
      all_of(context.word(end)),
      all_of(context.tag(m.head), m.opener),
      all_of(context.tag(begin), context.tag(m.range.last())),
      all_of(context.tag(begin - 2), context.tag(begin - 1)),
      all_of(context.tag(end), context.tag(end + 1)),
      all_of(magnitude(m.range.size(), 5), f.kind),
      all_of(m.name_type, m.name == m.range),
      all_of(m.role, tree.relation(m.root) == Relation::conj, m.is_coordination),
      all_of(f.role, tree.relation(governor)),
      all_of(m.role, context.tag(governor), tree.has_child(governor, Relation::cop)),
      all_of(context.lemmas[governor], m.is_subject()),
      all_of(context.word(tree.child(m.root, Relation::case_marker))),
      all_of(child_roles(tree, m.root, m.range)),
      all_of(tree.has_child(m.root, Relation::cop), f.kind),
      all_of(m.number, f.kind),
      all_of(f.gender),
      all_of(m.animacy, m.meaning->type),
      all_of(m.meaning->category),
      all_of(m.meaning->first_class),
      all_of(lemma_before, lemma_after, f.kind),
      all_of(text_before, text_after, f.kind),
      all_of(magnitude(f.chain_rank, 4), f.next_in_chain == nothing, f.kind),
      all_of(m.voice.is_quoted(), m.voice.turn == nothing, pronoun),
      all_of(magnitude(begin - sentence.begin, 5), f.role),
      all_of(magnitude(sentence.size(), 5), is_verb(context.tag(governor)), context.word(sentence.last()) == "?"_w),
      all_of(std::min(m.sentence, 3), f.kind),
      all_of(std::min(tree.depth(m.root), 5), m.outermost == mention),
      all_of(is_pleonastic(context, m), pronoun, has_clause),
      m.is_pronoun() || m.is_stop_word ? all_of(pronoun, context.lemmas[governor]) : 0,
      m.is_pronoun() || m.is_stop_word ? all_of(pronoun, context.word(end)) : 0,
      m.is_pronoun() ? all_of(pronoun, context.word(end), context.word(end + 1)) : 0,
      m.is_pronoun() ? all_of(pronoun, context.word(begin - 1)) : 0,
      all_of(static_cast<int>(f.span_probability * 4), f.span_status),
      all_of(context.name_of[m.root] != nothing &&
                 !m.range.contains(context.document.named_entities[context.name_of[m.root]].range),
             m.is_embedded),
      all_of(is_negated, context.word(tree.child(governor, Relation::mark)),
             context.tag(tree.child(governor, Relation::aux)) == Tag::MD),
      all_of(context.classes[m.head].bits & trained_word_classes),
      all_of(m.role == Relation::appos, tree.has_child(m.root, Relation::appos),
             child_roles(tree, m.root, m.range) != 0, source)};
  for (int k = 0; k < count(features); ++k) features[k] = mix(features[k], k);
  return features;
}

}  // namespace reconcile::ranker
