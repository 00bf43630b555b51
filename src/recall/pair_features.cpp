#include "reconcile/mentions/relations.h"
#include "reconcile/recall/feature_lr.h"

namespace reconcile::recall {
namespace {

constexpr int longest_path = 5;

struct FeatureName {
  // NOLINTNEXTLINE(google-explicit-constructor)
  consteval FeatureName(const char* literal) : text(literal), id(hash_bytes(literal)) {}

  std::string_view text;
  WordId id;
};

class FeatureList {
 public:
  FeatureList(FeatureIds& ids, const FeatureWatcher& watcher) : ids_(ids), watcher_(watcher) { ids.clear(); }

  template <class... Values>
  void add(FeatureName name, Values... values) {
    ((name.id = mix(name.id, static_cast<WordId>(values))), ...);
    ids_.push_back(static_cast<std::uint32_t>(name.id % FeatureLr::buckets));
    if (watcher_) watcher_(ids_.back(), name.text, std::vector<WordId>{static_cast<WordId>(values)...});
  }

 private:
  FeatureIds& ids_;
  const FeatureWatcher& watcher_;
};

WordId kind_of(const Profile& x) { return x.is_proper ? 9 : static_cast<WordId>(x.determiner); }

bool is_near_speech_verb(const Context& context, const Profile& x) {
  return x.governor != nothing && classes_of(context.lemmas[x.governor]).has(WordClass::reporting_verb);
}

void add_word_net(const Context& context, const Profile& a, const Profile& m, WordId types, FeatureList& list) {
  const Meaning& left = *a.meaning;
  const Meaning& right = *m.meaning;
  list.add("synonym", left.sense_set.intersects(right.sense_set), types);
  list.add("hypernym", left.ancestors.intersects(right.sense_set), right.ancestors.intersects(left.sense_set),
           kind_of(m));
  list.add("antonym", context.lexicon.are_antonyms(a.head_word, m.head_word));
  list.add("shared hypernym", std::min(sense_distance(left, right), 8), types);
  list.add("categories", left.category, right.category);
  list.add(
      "named hypernym",
      std::ranges::any_of(a.naming->senses, [&](Synset named) { return is_kind_of(context.lexicon, named, right); }),
      kind_of(m));
}

void add_modifiers(const Context& context, const Profile& a, const Profile& m, WordId types, FeatureList& list) {
  list.add("modifiers", a.modifiers.empty(), m.modifiers.empty(), a.modifiers.nests(m.modifiers),
           a.modifiers.intersects(m.modifiers), types);
  // The modifiers next to the heads, as Bengtson and Roth align them.
  if (a.root == a.range.begin || m.root == m.range.begin || a.modifiers.empty() || m.modifiers.empty()) return;
  const WordId left = context.word(a.root - 1);
  const WordId right = context.word(m.root - 1);
  list.add("aligned modifiers", left == right, context.lexicon.are_antonyms(left, right));
}

/// The shortest path between the heads. Sentence roots meet at one dummy node, whatever their distance.
void add_path(const Context& context, const Profile& a, const Profile& m, FeatureList& list) {
  const Tree& tree = context.tree;
  WordId plain = a.sentence == m.sentence;
  WordId worded = plain;
  int steps = 0;
  for (int left = a.root, right = m.root; left != right; ++steps) {
    if (steps == longest_path) return list.add("long path", a.sentence == m.sentence);
    const bool climbs_left = right == nothing || (left != nothing && tree.depth(left) >= tree.depth(right));
    int& node = climbs_left ? left : right;
    plain = mix(plain, 2 * static_cast<WordId>(tree.relation(node)) + (climbs_left ? 1 : 0));
    node = tree.head(node);
    worded = mix(mix(worded, plain), node == nothing || is_any(node, a.root, m.root) ? 0 : context.lemmas[node]);
  }
  list.add("path", plain);
  list.add("worded path", worded);
}

/// A pair beyond the window must look like one that training sees with either label.
int compatible_mentions_between(const Profiles& mentions, int antecedent, int anaphor, int window) {
  constexpr int most = 3;
  const Profile& m = mentions[anaphor];
  if (m.sentence - mentions[antecedent].sentence > window) return window < training_window ? nothing : most;
  int compatible = 0;
  for (int i = anaphor - 1; i > antecedent && compatible < most; --i) {
    compatible +=
        number_agreement(mentions[i], m) != Agreement::clash && !genders_clash(mentions[i].gender, m.gender) ? 1 : 0;
  }
  return compatible;
}

}  // namespace

FeatureChoice FeatureChoice::from(const Options& options) {
  FeatureChoice choice{0, options.integer("distance_window", 0, 0, training_window)};
  for (const int group : options.selection("features", feature_group_names.names)) choice.groups |= 1U << group;
  return choice;
}

void pair_features(const Context& context, const Profiles& mentions, int antecedent, int anaphor, FeatureIds& features,
                   FeatureChoice choice, const FeatureWatcher& watcher) {
  const Profile& a = mentions[antecedent];
  const Profile& m = mentions[anaphor];
  const WordId types = mix(a.is_proper, m.is_proper);
  const auto wants = [&](FeatureGroup group) { return (choice.groups >> static_cast<unsigned>(group) & 1) != 0; };
  FeatureList list(features, watcher);
  list.add("bias");
  if (wants(FeatureGroup::kinds)) {
    list.add("kinds", kind_of(a), kind_of(m));
    // The anaphor's own form stands in for a separate anaphoricity classifier.
    list.add("anaphoricity", kind_of(m), std::min(m.range.size(), 6), m.range.last() > m.head);
  }
  if (wants(FeatureGroup::types)) {
    list.add("entity types", a.name_type, m.name_type);
    list.add("predicted types", a.meaning->type, m.meaning->type, types);
    list.add("type and head", a.name_type, m.head_word);
    list.add("head and type", a.head_word, m.name_type);
  }
  if (wants(FeatureGroup::strings)) {
    list.add("substring", a.content.nests(m.content), a.content.intersects(m.content), types, a.range.nests(m.range));
    list.add("head inside", a.content.contains(m.head_word), m.content.contains(a.head_word), types,
             a.name_type == m.name_type, a.range.nests(m.range));
    list.add("name part", a.naming->content.nests(m.naming->content), a.name_type, m.name_type);
    list.add("alias", is_alias(a, m), is_demonym(a, m));
  }
  if (wants(FeatureGroup::agreement)) {
    list.add("gender", a.gender, m.gender);
    list.add("number", a.number, m.number);
  }
  if (wants(FeatureGroup::syntax)) {
    list.add("roles", a.role, m.role);
    list.add("speech", is_near_speech_verb(context, a), is_near_speech_verb(context, m));
    list.add("construction", in_apposition(context, a, m), in_predication(context, a, m),
             is_relative_pronoun_of(context, a, m), a.range.nests(m.range));
  }
  if (wants(FeatureGroup::distance))
    list.add("distance", compatible_mentions_between(mentions, antecedent, anaphor, choice.distance_window));
  if (wants(FeatureGroup::words)) {
    list.add("heads", std::min(a.head_word, m.head_word), std::max(a.head_word, m.head_word));
    list.add("last words", context.word(a.range.last()), context.word(m.range.last()));
  }
  if (wants(FeatureGroup::wordnet)) add_word_net(context, a, m, types, list);
  if (wants(FeatureGroup::modifiers)) add_modifiers(context, a, m, types, list);
  if (wants(FeatureGroup::paths)) add_path(context, a, m, list);
}

}  // namespace reconcile::recall
