#include "reconcile/mentions/relations.h"
#include "reconcile/recall/feature_lr.h"

namespace reconcile::recall {
namespace {

constexpr int longest_path = 5;

class FeatureList {
 public:
  explicit FeatureList(FeatureIds& ids) : ids_(ids) { ids.clear(); }

  template <class... Values>
  void add(WordId name, Values... values) {
    ((name = mix(name, static_cast<WordId>(values))), ...);
    ids_.push_back(static_cast<std::uint32_t>(name % FeatureLr::buckets));
  }

 private:
  FeatureIds& ids_;
};

WordId kind_of(const Profile& x) { return x.is_proper ? 9 : static_cast<WordId>(x.determiner); }

bool is_near_speech_verb(const Context& context, const Profile& x) {
  return x.governor != nothing && classes_of(context.lemmas[x.governor]).has(WordClass::reporting_verb);
}

void add_word_net(const Context& context, const Profile& a, const Profile& m, WordId types, FeatureList& list) {
  const Meaning& left = *a.meaning;
  const Meaning& right = *m.meaning;
  list.add("synonym"_w, left.sense_set.intersects(right.sense_set), types);
  list.add("hypernym"_w, left.ancestors.intersects(right.sense_set), right.ancestors.intersects(left.sense_set),
           kind_of(m));
  list.add("antonym"_w, context.lexicon.are_antonyms(a.head_word, m.head_word));
  list.add("shared hypernym"_w, std::min(sense_distance(left, right), 8), types);
  list.add("categories"_w, left.category, right.category);
  list.add("named hypernym"_w,
           std::ranges::any_of(a.named_senses, [&](Synset named) { return is_kind_of(context.lexicon, named, right); }),
           kind_of(m));
}

void add_modifiers(const Context& context, const Profile& a, const Profile& m, WordId types, FeatureList& list) {
  list.add("modifiers"_w, a.modifiers.empty(), m.modifiers.empty(), a.modifiers.nests(m.modifiers),
           a.modifiers.intersects(m.modifiers), types);
  // The modifiers next to the heads, as Bengtson and Roth align them.
  if (a.root == a.range.begin || m.root == m.range.begin || a.modifiers.empty() || m.modifiers.empty()) return;
  const WordId left = context.word(a.root - 1);
  const WordId right = context.word(m.root - 1);
  list.add("aligned modifiers"_w, left == right, context.lexicon.are_antonyms(left, right));
}

/// The shortest path between the heads. Sentence roots meet at one dummy node, whatever their distance.
void add_path(const Context& context, const Profile& a, const Profile& m, FeatureList& list) {
  const Tree& tree = context.tree;
  WordId plain = a.sentence == m.sentence;
  WordId worded = plain;
  int steps = 0;
  for (int left = a.root, right = m.root; left != right; ++steps) {
    if (steps == longest_path) return list.add("long path"_w, a.sentence == m.sentence);
    const bool climbs_left = right == nothing || (left != nothing && tree.depth(left) >= tree.depth(right));
    int& node = climbs_left ? left : right;
    plain = mix(plain, 2 * static_cast<WordId>(tree.relation(node)) + (climbs_left ? 1 : 0));
    node = tree.head(node);
    worded = mix(mix(worded, plain), node == nothing || is_any(node, a.root, m.root) ? 0 : context.lemmas[node]);
  }
  list.add("path"_w, plain);
  list.add("worded path"_w, worded);
}

/// Counted only inside the window, where training sees both kinds of pair.
int compatible_mentions_between(const Profiles& mentions, int antecedent, int anaphor) {
  constexpr int most = 3;
  const Profile& m = mentions[anaphor];
  if (m.sentence - mentions[antecedent].sentence > 0) return nothing;
  int compatible = 0;
  for (int i = anaphor - 1; i > antecedent && compatible < most; --i) {
    compatible +=
        number_agreement(mentions[i], m) != Agreement::clash && !genders_clash(mentions[i].gender, m.gender) ? 1 : 0;
  }
  return compatible;
}

}  // namespace

void pair_features(const Context& context, const Profiles& mentions, int antecedent, int anaphor,
                   FeatureIds& features) {
  const Profile& a = mentions[antecedent];
  const Profile& m = mentions[anaphor];
  const WordId types = mix(a.is_proper, m.is_proper);
  FeatureList list(features);
  list.add("bias"_w);
  list.add("kinds"_w, kind_of(a), kind_of(m));
  list.add("roles"_w, a.role, m.role);
  list.add("entity types"_w, a.name_type, m.name_type);
  list.add("predicted types"_w, a.meaning->type, m.meaning->type, types);
  list.add("type and head"_w, a.name_type, m.head_word);
  list.add("head and type"_w, a.head_word, m.name_type);
  list.add("substring"_w, a.content.nests(m.content), a.content.intersects(m.content), types, a.range.nests(m.range));
  list.add("head inside"_w, a.content.contains(m.head_word), m.content.contains(a.head_word), types,
           a.name_type == m.name_type, a.range.nests(m.range));
  list.add("name part"_w, a.name_content.nests(m.name_content), a.name_type, m.name_type);
  list.add("alias"_w, is_alias(a, m), is_demonym(a, m));
  list.add("gender"_w, a.gender, m.gender);
  list.add("number"_w, a.number, m.number);
  list.add("speech"_w, is_near_speech_verb(context, a), is_near_speech_verb(context, m));
  list.add("construction"_w, in_apposition(context, a, m), in_predication(context, a, m),
           is_relative_pronoun_of(context, a, m), a.range.nests(m.range));
  list.add("distance"_w, compatible_mentions_between(mentions, antecedent, anaphor));
  // The anaphor's own form stands in for a separate anaphoricity classifier.
  list.add("anaphoricity"_w, kind_of(m), std::min(m.range.size(), 6), m.range.last() > m.head);
  list.add("heads"_w, std::min(a.head_word, m.head_word), std::max(a.head_word, m.head_word));
  list.add("last words"_w, context.word(a.range.last()), context.word(m.range.last()));
  add_word_net(context, a, m, types, list);
  add_modifiers(context, a, m, types, list);
  add_path(context, a, m, list);
}

}  // namespace reconcile::recall
