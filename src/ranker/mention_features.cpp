#include "reconcile/ranker/mention_features.h"

#include "reconcile/mentions/relations.h"

namespace reconcile::ranker {
namespace of_mention {
namespace {

/// See `FeatureSet`.
constexpr int version = 1;

struct Subject {
  const DocumentFeatures& described;
  int index;
  const Context& context = described.context;
  const Tree& tree = context.tree;
  const Profile& m = described.mentions[index];
  const MentionFacts& facts = described.facts[index];
  int begin = m.range.begin;
  int end = m.range.end;
  int governor = m.governor == nothing ? m.root : m.governor;

  [[nodiscard]] TokenRange sentence() const { return context.document.sentences[m.sentence]; }
  [[nodiscard]] bool is_function_word() const { return m.is_pronoun() || m.is_stop_word; }
  /// The word itself for a pronoun or the like, and else the kind of mention.
  [[nodiscard]] WordId pronoun() const { return is_function_word() ? m.head_word : static_cast<WordId>(facts.kind); }
};

constexpr std::uint32_t lists_up_to_ordinals = (2U << static_cast<unsigned>(WordClass::ordinal)) - 1;

WordId modifier_relations(const Subject& p) {
  WordId set = 0;
  for (const int child : p.tree.children(p.m.root)) {
    const Relation role = p.tree.relation(child);
    if (p.m.range.contains(child) && is_any(role, Relation::amod, Relation::nmod, Relation::acl, Relation::acl_relcl,
                                            Relation::appos, Relation::nummod)) {
      set |= WordId{1} << static_cast<int>(role);
    }
  }
  return set;
}

bool is_part_of_name(const Subject& p) {
  const int name = p.context.name_of[p.m.root];
  return name != nothing && !p.m.range.contains(p.context.document.named_entities[name].range);
}

bool is_negated(const Subject& p) {
  return std::ranges::any_of(p.tree.children(p.governor),
                             [&](int child) { return is_any(p.context.word(child), "not"_w, "n't"_w); });
}

WordId source_and_kind(const Subject& p) { return conjoin(p.described.source, p.facts.kind); }
WordId kind(const Subject& p) { return conjoin(p.facts.kind); }
WordId pronoun_and_relation(const Subject& p) { return conjoin(p.pronoun(), p.m.role); }
WordId lemma(const Subject& p) { return conjoin(p.facts.lemma); }
WordId first_word(const Subject& p) { return conjoin(p.context.word(p.begin)); }
WordId last_word(const Subject& p) {
  return conjoin(p.m.range.last() == p.m.head ? 0 : p.context.word(p.m.range.last()));
}
WordId word_before(const Subject& p) { return conjoin(p.context.word(p.begin - 1)); }
WordId word_after(const Subject& p) { return conjoin(p.context.word(p.end)); }
WordId head_tag_and_determiner(const Subject& p) { return conjoin(p.context.tag(p.m.head), p.m.determiner); }
WordId edge_tags(const Subject& p) { return conjoin(p.context.tag(p.begin), p.context.tag(p.end - 1)); }
WordId tags_before(const Subject& p) { return conjoin(p.context.tag(p.begin - 2), p.context.tag(p.begin - 1)); }
WordId tags_after(const Subject& p) { return conjoin(p.context.tag(p.end), p.context.tag(p.end + 1)); }
WordId length(const Subject& p) { return conjoin(magnitude(p.m.range.size(), 5), p.facts.kind); }
WordId name_type(const Subject& p) { return conjoin(p.m.name_type, p.m.name == p.m.range); }
WordId coordination(const Subject& p) {
  return conjoin(p.m.role, p.tree.relation(p.m.root) == Relation::conj, p.m.is_coordination);
}
WordId role_and_clause(const Subject& p) { return conjoin(p.facts.role, p.tree.relation(p.governor)); }
WordId governor_tag(const Subject& p) {
  return conjoin(p.m.role, p.context.tag(p.governor), p.tree.has_child(p.governor, Relation::cop));
}
WordId governor_lemma(const Subject& p) { return conjoin(p.context.lemmas[p.governor], p.m.is_subject()); }
WordId preposition(const Subject& p) { return conjoin(p.context.word(p.tree.child(p.m.root, Relation::case_marker))); }
WordId modifiers(const Subject& p) { return conjoin(modifier_relations(p)); }
WordId is_predicate(const Subject& p) { return conjoin(p.tree.has_child(p.m.root, Relation::cop), p.facts.kind); }
WordId number(const Subject& p) { return conjoin(p.m.number, p.facts.kind); }
WordId gender(const Subject& p) { return conjoin(p.facts.gender); }
WordId animacy_and_type(const Subject& p) { return conjoin(p.m.animacy, p.m.meaning->type); }
WordId wordnet_category(const Subject& p) { return conjoin(p.m.meaning->category); }
WordId noun_class(const Subject& p) { return conjoin(p.m.meaning->first_class); }
WordId lemma_repeats(const Subject& p) {
  return conjoin(p.facts.lemma_repeats.first, p.facts.lemma_repeats.second, p.facts.kind);
}
WordId text_repeats(const Subject& p) {
  return conjoin(p.facts.text_repeats.first, p.facts.text_repeats.second, p.facts.kind);
}
WordId place_in_sieve_chain(const Subject& p) {
  return conjoin(magnitude(p.facts.chain_rank, 4), p.facts.next_in_chain == nothing, p.facts.kind);
}
WordId speech(const Subject& p) { return conjoin(p.m.voice->is_quoted(), p.m.voice->turn == nothing, p.pronoun()); }
WordId place_in_sentence(const Subject& p) { return conjoin(magnitude(p.begin - p.sentence().begin, 5), p.facts.role); }
WordId sentence_shape(const Subject& p) {
  return conjoin(magnitude(p.sentence().size(), 5), is_verb(p.context.tag(p.governor)),
                 p.context.word(p.sentence().last()) == "?"_w);
}
WordId sentence_number(const Subject& p) { return conjoin(std::min(p.m.sentence, 3), p.facts.kind); }
WordId depth(const Subject& p) { return conjoin(std::min(p.tree.depth(p.m.root), 5), p.m.outermost == p.index); }
WordId pleonastic(const Subject& p) {
  return conjoin(is_pleonastic(p.context, p.m), p.pronoun(),
                 p.tree.has_child(p.governor, Relation::ccomp, Relation::csubj, Relation::xcomp));
}
WordId function_word_and_governor(const Subject& p) {
  return !p.is_function_word() ? 0 : conjoin(p.pronoun(), p.context.lemmas[p.governor]);
}
WordId function_word_and_next(const Subject& p) {
  return !p.is_function_word() ? 0 : conjoin(p.pronoun(), p.context.word(p.end));
}
WordId pronoun_and_next_two(const Subject& p) {
  return !p.m.is_pronoun() ? 0 : conjoin(p.pronoun(), p.context.word(p.end), p.context.word(p.end + 1));
}
WordId pronoun_and_previous(const Subject& p) {
  return !p.m.is_pronoun() ? 0 : conjoin(p.pronoun(), p.context.word(p.begin - 1));
}
WordId span_confidence(const Subject& p) {
  return conjoin(static_cast<int>(p.facts.span_probability * 4), p.facts.span_status);
}
WordId inside_name(const Subject& p) { return conjoin(is_part_of_name(p), p.m.is_embedded); }
WordId mood(const Subject& p) {
  return conjoin(is_negated(p), p.context.word(p.tree.child(p.governor, Relation::mark)),
                 p.context.tag(p.tree.child(p.governor, Relation::aux)) == Tag::MD);
}
WordId word_lists(const Subject& p) { return conjoin(p.context.classes[p.m.head].bits & lists_up_to_ordinals); }
WordId apposition(const Subject& p) {
  return conjoin(p.m.role == Relation::appos, p.tree.has_child(p.m.root, Relation::appos), modifier_relations(p) != 0,
                 p.described.source);
}

struct Feature {
  std::string_view name;
  WordId (*of)(const Subject&);
};

// A model keeps the names of those that it has learnt, so a new row leaves it as it was. Training never drops out the
// first.
constexpr auto table = std::to_array<Feature>({
    {"source_and_kind", source_and_kind},
    {"kind", kind},
    {"pronoun_and_relation", pronoun_and_relation},
    {"lemma", lemma},
    {"first_word", first_word},
    {"last_word", last_word},
    {"word_before", word_before},
    {"word_after", word_after},
    {"head_tag_and_determiner", head_tag_and_determiner},
    {"edge_tags", edge_tags},
    {"tags_before", tags_before},
    {"tags_after", tags_after},
    {"length", length},
    {"name_type", name_type},
    {"coordination", coordination},
    {"role_and_clause", role_and_clause},
    {"governor_tag", governor_tag},
    {"governor_lemma", governor_lemma},
    {"preposition", preposition},
    {"modifiers", modifiers},
    {"is_predicate", is_predicate},
    {"number", number},
    {"gender", gender},
    {"animacy_and_type", animacy_and_type},
    {"wordnet_category", wordnet_category},
    {"noun_class", noun_class},
    {"lemma_repeats", lemma_repeats},
    {"text_repeats", text_repeats},
    {"place_in_sieve_chain", place_in_sieve_chain},
    {"speech", speech},
    {"place_in_sentence", place_in_sentence},
    {"sentence_shape", sentence_shape},
    {"sentence_number", sentence_number},
    {"depth", depth},
    {"pleonastic", pleonastic},
    {"function_word_and_governor", function_word_and_governor},
    {"function_word_and_next", function_word_and_next},
    {"pronoun_and_next_two", pronoun_and_next_two},
    {"pronoun_and_previous", pronoun_and_previous},
    {"span_confidence", span_confidence},
    {"inside_name", inside_name},
    {"mood", mood},
    {"word_lists", word_lists},
    {"apposition", apposition},
});

}  // namespace
}  // namespace of_mention

MentionFeatures::MentionFeatures() {
  for (int i = 0; i < count(of_mention::table); ++i) chosen_.push_back(i);
}

MentionFeatures::MentionFeatures(const ModelFile& file) {
  using of_mention::table;
  const FeatureSet learnt = Manifest::of(file).features["mention"];
  for (const std::string& name : learnt.names) {
    const auto found = std::ranges::find(table, name, &of_mention::Feature::name);
    if (found == table.end()) refuse_feature(file, name);
    chosen_.push_back(static_cast<int>(found - table.begin()));
  }
}

FeatureSet MentionFeatures::describe() const {
  FeatureSet set{.version = of_mention::version};
  for (const int feature : chosen_) set.names.emplace_back(of_mention::table[feature].name);
  return set;
}

void MentionFeatures::append(const DocumentFeatures& described, int mention, std::vector<WordId>& hashes) const {
  const of_mention::Subject subject{described, mention};
  for (int place = 0; place < size(); ++place)
    hashes.push_back(mix(of_mention::table[chosen_[place]].of(subject), place));
}

}  // namespace reconcile::ranker
