#include "reconcile/pairwise/features.h"

#include <utility>

#include "reconcile/mentions/relations.h"

namespace reconcile {
namespace {

using enum NounClass;

constexpr int flag_width(int values) { return values == 2 ? 1 : values; }

bool is_of_phrase(const Context& context, const Profile& a, const Profile& m) {
  if (context.tree.head(m.root) != a.root || m.role != Relation::nmod) return false;
  return context.word(context.tree.child(m.root, Relation::case_marker)) == "of"_w;
}

bool measures(const Profile& a, const Profile& m) {
  const auto has = [](const Profile& mention, NounClasses classes) {
    return (mention.meaning->classes & classes) != 0;
  };
  return (has(a, class_set(measure, statistic)) && m.number == Number::plural) ||
         (has(a, class_set(sum, statistic, transferred_property)) && has(m, class_set(money, sum)));
}

}  // namespace

Pair::Pair(const Context& document, const Profiles& mentions, const Hints& decisions, int earlier, int later)
    : context(document), hints(decisions), a_index(earlier), m_index(later), a(mentions[earlier]), m(mentions[later]) {
  is_alias = (a.name_type != NameType::none || m.name_type != NameType::none || (a.is_proper && m.is_proper)) &&
             reconcile::is_alias(a, m);
  if (a.sentence != m.sentence) return;
  is_apposition = in_apposition(context, a, m);
  is_predication = in_predication(context, a, m) && number_agreement(a, m) != Agreement::clash;
  is_quantity = is_of_phrase(context, a, m) && measures(a, m);
}

namespace feature {
namespace {

Value holds(bool test) { return test ? compatible : incompatible; }
Value unless(bool test) { return holds(!test); }
Value both(bool left, bool right) { return left != right ? undecided : holds(left); }
Value verdict(Agreement agreement) {
  return agreement == Agreement::unknown ? undecided : holds(agreement == Agreement::agree);
}

bool either_is_pronoun(const Pair& p) { return p.a.is_pronoun() || p.m.is_pronoun(); }
bool both_names(const Pair& p) { return p.a.is_name && p.m.is_name; }
bool same_head(const Pair& p) { return p.a.head_word == p.m.head_word; }
bool are_disjoint(const Pair& p) { return !p.a.range.overlaps(p.m.range); }
bool has_comparable_words(const Profile& x) { return !x.is_pronoun() && !x.is_stop_word && !x.has_digit_word; }
bool are_comparable(const Pair& p) { return has_comparable_words(p.a) && has_comparable_words(p.m); }
bool is_definite(const Profile& x) { return x.opener == Opener::the && !x.is_name; }
int sentence_distance(const Pair& p) { return std::abs(p.m.sentence - p.a.sentence); }

// Strings

Value soon_str(const Pair& p) { return holds(p.a.bare_text == p.m.bare_text && are_comparable(p)); }
Value pro_str(const Pair& p) { return holds(same_head(p) && p.a.is_pronoun() && p.m.is_pronoun()); }
Value word_overlap(const Pair& p) {
  return holds(p.a.content.intersects(p.m.content) && !p.a.is_name && !p.m.is_name && are_disjoint(p));
}
Value pn_substr(const Pair& p) { return both_names(p) ? holds(p.a.name_content.nests(p.m.name_content)) : undecided; }
Value words_substr(const Pair& p) {
  return holds(p.a.content.nests(p.m.content) && are_disjoint(p) && are_comparable(p));
}
Value head_match(const Pair& p) { return holds(same_head(p)); }
Value alias(const Pair& p) { return holds(p.is_alias); }
Value contains_pn(const Pair& p) {
  const WordSet& left = p.a.last_name_content;
  const WordSet& right = p.m.last_name_content;
  return unless(!left.empty() && !right.empty() && !left.intersects(right) && !p.is_apposition && !p.is_alias &&
                !p.is_predication);
}
Value proper_noun(const Pair& p) {
  return unless(p.a.is_proper && p.m.is_proper && !p.is_alias && !p.a.content.includes(p.m.content) &&
                !p.m.content.includes(p.a.content));
}
Value proper_name(const Pair& p) {
  return unless(both_names(p) && !p.is_alias && !p.a.name_content.intersects(p.m.name_content));
}

// Kinds of mention

Value pronoun1(const Pair& p) { return holds(p.a.is_pronoun()); }
Value pronoun2(const Pair& p) { return holds(p.m.is_pronoun()); }
Value definite1(const Pair& p) { return holds(is_definite(p.a)); }
Value definite2(const Pair& p) { return holds(is_definite(p.m)); }
Value demonstrative2(const Pair& p) { return holds(p.m.opener == Opener::demonstrative); }
Value embedded1(const Pair& p) { return holds(p.a.is_embedded); }
Value embedded2(const Pair& p) { return holds(p.m.is_embedded); }
Value in_quote1(const Pair& p) { return holds(p.a.voice.is_quoted()); }
Value in_quote2(const Pair& p) { return holds(p.m.voice.is_quoted()); }
Value subject1(const Pair& p) { return holds(p.a.is_subject()); }
Value subject2(const Pair& p) { return holds(p.m.is_subject()); }
Value both_proper_nouns(const Pair& p) { return both(p.a.is_proper, p.m.is_proper); }
Value both_in_quotes(const Pair& p) { return both(p.a.voice.is_quoted(), p.m.voice.is_quoted()); }
Value both_embedded(const Pair& p) { return both(p.a.is_embedded, p.m.is_embedded); }
Value both_pronouns(const Pair& p) { return both(p.a.is_pronoun(), p.m.is_pronoun()); }
Value both_subjects(const Pair& p) { return both(p.a.is_subject(), p.m.is_subject()); }
Value indefinite(const Pair& p) { return unless(p.m.opener == Opener::indefinite && !p.is_apposition); }
/// Despite its name, the original tests the later mention.
Value indefinite1(const Pair& p) {
  const bool is_specific = p.m.is_name || p.m.is_pronoun() || is_proper_noun(p.context.tag(p.m.range.last()));
  return unless(!p.is_apposition && !is_specific && is_any(p.m.opener, Opener::other, Opener::indefinite));
}
Value pronoun(const Pair& p) { return unless(p.a.is_pronoun() && !p.m.is_pronoun() && both_in_quotes(p) != undecided); }
Value pair_type(const Pair& p) {
  const auto type = [](const Profile& x) {
    return x.is_name ? 0 : x.is_pronoun() ? 1 : x.opener == Opener::the ? 2 : 3;
  };
  return static_cast<Value>(4 * type(p.a) + type(p.m));
}

// Position

Value sent_num(const Pair& p) { return static_cast<Value>(std::min(sentence_distance(p), 10)); }
Value par_num(const Pair& p) { return static_cast<Value>(std::min(std::abs(p.m.paragraph - p.a.paragraph), 5)); }
Value same_sentence(const Pair& p) { return holds(sentence_distance(p) == 0); }
Value consecutive_sentences(const Pair& p) { return holds(sentence_distance(p) == 1); }
Value same_paragraph(const Pair& p) { return holds(p.a.paragraph == p.m.paragraph); }

// Grammar

Value appositive(const Pair& p) { return holds(p.is_apposition); }
Value prednom(const Pair& p) { return holds(p.is_predication); }
Value quantity(const Pair& p) { return holds(p.is_quantity); }
Value maximal_np(const Pair& p) { return unless(p.a.outermost == p.m.outermost && !p.is_equated()); }
Value span(const Pair& p) { return unless(p.a.range.nests(p.m.range) && !p.is_equated()); }

/// C-command, over dependencies: a subject commands the rest of its clause, and an object what follows it there.
bool commands(const Context& context, const Profile& above, const Profile& below) {
  const bool is_placed = above.is_subject() || (is_object(above.role) && above.root < below.root);
  return is_placed && above.governor != nothing && !above.range.nests(below.range) &&
         context.tree.first_conjunct(above.root) != context.tree.first_conjunct(below.root) &&
         context.tree.dominates(above.governor, below.root);
}

Value binding(const Pair& p) {
  if (sentence_distance(p) != 0 || p.is_apposition) return compatible;
  const auto is_bound = [&](const Profile& above, const Profile& below) {
    if (below.is_embedded || !commands(p.context, above, below)) return false;
    if (!below.is_pronoun()) return !p.is_predication;
    return below.pronoun.form != PronounForm::reflexive && below.governor == above.governor;
  };
  return unless(is_bound(p.a, p.m) || is_bound(p.m, p.a));
}

Value contraindices(const Pair& p) {
  if (sentence_distance(p) != 0 || p.m.is_pronoun() || p.is_apposition || p.is_predication || p.m.governor == nothing)
    return compatible;
  const Tree& tree = p.context.tree;
  const int verb = p.m.governor;
  if (p.m.role == Relation::nmod) return unless(verb == p.a.root && !p.is_quantity);
  if (!is_verb(p.context.tag(verb)) || p.context.lemmas[verb] == "be"_w || p.a.root == p.m.root) return compatible;
  const bool through_xcomp =
      tree.relation(verb) == Relation::xcomp && tree.head(verb) == p.a.governor && !p.m.is_embedded;
  return unless(verb == p.a.governor || through_xcomp);
}

Value i_antes(const Pair& p) { return holds(speaks(p.context, p.a, p.m) || speaks(p.context, p.m, p.a)); }

// Agreement

bool genders_fit(const Pair& p) { return is_any(gender(p), compatible, same); }

Value agreement(const Pair& p) {
  if (genders_fit(p) && number(p) == compatible && animacy(p) == compatible) return compatible;
  return is_any(undecided, gender(p), number(p), animacy(p)) ? undecided : incompatible;
}

Value constraints(const Pair& p) {
  return holds(genders_fit(p) && number(p) == compatible &&
               !is_any(incompatible, animacy(p), span(p), contraindices(p), pronoun(p), contains_pn(p)));
}

// Meaning

constexpr int farthest_sense = 20;

Value closest_comp(const Pair& p) { return holds(p.hints.previous_of_class[p.m_index] == p.a_index); }

Value subclass(const Pair& p) {
  if (either_is_pronoun(p)) return incompatible;
  if (same_head(p)) return compatible;
  const Meaning& a = *p.a.meaning;
  const Meaning& m = *p.m.meaning;
  return holds(!p.a.is_name && !p.m.is_name &&
               (a.ancestors.intersects(m.sense_set) || m.ancestors.intersects(a.sense_set)));
}

Value wn_synonyms(const Pair& p) {
  return holds(same_head(p) || p.a.meaning->sense_set.intersects(p.m.meaning->sense_set));
}

Value word_net_dist(const Pair& p) {
  if (either_is_pronoun(p)) return 1;
  const int distance = same_head(p) ? 0 : sense_distance(*p.a.meaning, *p.m.meaning);
  return distance == nothing ? 1 : static_cast<Value>(std::min(distance, farthest_sense)) / farthest_sense;
}

/// All WordNet's nouns share one root, so senses are compared by their ancestors at depth 3.
int rank_of_shared_branch(const Meaning& ranked, const Meaning& other) {
  for (int rank = 0; rank < std::min(count(ranked.branches), farthest_sense); ++rank) {
    if (other.branch_set.contains(ranked.branches[rank])) return rank + 1;
  }
  return farthest_sense;
}

Value word_net_sense(const Pair& p) {
  if (either_is_pronoun(p)) return 1;
  const Meaning& a = *p.a.meaning;
  const Meaning& m = *p.m.meaning;
  const int rank = same_head(p) ? 1 : std::max(rank_of_shared_branch(a, m), rank_of_shared_branch(m, a));
  return static_cast<Value>(rank) / farthest_sense;
}

// Rules

Value rule_resolve(const Pair& p) { return holds(p.hints.chain[p.a_index] == p.hints.chain[p.m_index]); }
Value pro_resolve(const Pair& p) {
  return holds(p.hints.pronoun_antecedent[p.m_index] == p.a_index ||
               p.hints.pronoun_antecedent[p.a_index] == p.m_index);
}

constexpr std::array<Feature, total> table{{
    {"SoonStr", 2, soon_str},
    {"ProStr", 2, pro_str},
    {"ProComp", 2, pro_comp},
    {"PNStr", 3, pn_str},
    {"WordsStr", 2, words_str},
    {"WordOverlap", 2, word_overlap},
    {"Modifier", 2, modifier},
    {"PNSubstr", 3, pn_substr},
    {"WordsSubstr", 2, words_substr},
    {"Pronoun1", 2, pronoun1},
    {"Pronoun2", 2, pronoun2},
    {"Definite1", 2, definite1},
    {"Definite2", 2, definite2},
    {"Demonstrative2", 2, demonstrative2},
    {"Embedded1", 2, embedded1},
    {"Embedded2", 2, embedded2},
    {"InQuote1", 2, in_quote1},
    {"InQuote2", 2, in_quote2},
    {"BothProperNouns", 3, both_proper_nouns},
    {"BothInQuotes", 3, both_in_quotes},
    {"BothEmbedded", 3, both_embedded},
    {"BothPronouns", 3, both_pronouns},
    {"BothSubjects", 3, both_subjects},
    {"Subject1", 2, subject1},
    {"Subject2", 2, subject2},
    {"Appositive", 2, appositive},
    {"MaximalNP", 2, maximal_np},
    {"Gender", 4, gender},
    {"Number", 3, number},
    {"Animacy", 3, animacy},
    {"SentNum", numeric, sent_num},
    {"ParNum", numeric, par_num},
    {"Alias", 2, alias},
    {"IAntes", 2, i_antes},
    {"Span", 2, span},
    {"Binding", 2, binding},
    {"Contraindices", 2, contraindices},
    {"Syntax", 2, syntax},
    {"ClosestComp", 2, closest_comp},
    {"Indefinite", 2, indefinite},
    {"Prednom", 2, prednom},
    {"Indefinite1", 2, indefinite1},
    {"Pronoun", 2, pronoun},
    {"ContainsPN", 2, contains_pn},
    {"Constraints", 2, constraints},
    {"ProperNoun", 2, proper_noun},
    {"Agreement", 3, agreement},
    {"ProperName", 2, proper_name},
    {"WordNetClass", 3, word_net_class},
    {"WordNetDist", numeric, word_net_dist},
    {"WordNetSense", numeric, word_net_sense},
    {"Subclass", 2, subclass},
    {"RuleResolve", 2, rule_resolve},
    {"SameSentence", 2, same_sentence},
    {"ConsecutiveSentences", 2, consecutive_sentences},
    {"WNSynonyms", 2, wn_synonyms},
    {"Quantity", 2, quantity},
    {"ProResolve", 2, pro_resolve},
    {"SameParagraph", 2, same_paragraph},
    {"HeadMatch", 2, head_match},
    {"PairType", 16, pair_type},
}};

}  // namespace

Value pro_comp(const Pair& p) {
  if (!p.a.is_pronoun() || !p.m.is_pronoun() || both_in_quotes(p) == undecided) return compatible;
  return unless(gender(p) == incompatible || number(p) != compatible || p.a.pronoun.person() != p.m.pronoun.person());
}

Value pn_str(const Pair& p) {
  if (!both_names(p)) return undecided;
  return holds(p.a.name_text == p.m.name_text || (!p.a.name_content.empty() && p.a.name_content == p.m.name_content));
}

Value words_str(const Pair& p) {
  return holds(p.a.text == p.m.text && !either_is_pronoun(p) && !p.a.is_stop_word && !p.m.is_stop_word);
}
Value modifier(const Pair& p) { return holds(p.a.modifiers.nests(p.m.modifiers)); }

Value gender(const Pair& p) {
  if (is_any(Gender::unknown, p.a.gender, p.m.gender)) return undecided;
  if (p.a.gender == p.m.gender && is_any(p.a.gender, Gender::masculine, Gender::feminine)) return same;
  return unless(genders_clash(p.a.gender, p.m.gender));
}

Value number(const Pair& p) { return verdict(number_agreement(p.a, p.m)); }
Value animacy(const Pair& p) { return verdict(animacy_agreement(p.a, p.m)); }

Value syntax(const Pair& p) {
  return unless(is_any(incompatible, binding(p), contraindices(p)) && !p.is_apposition && !p.is_predication);
}

Value word_net_class(const Pair& p) {
  using enum NounClass;
  constexpr NounClasses telling = class_set(person, location, organization, group, time, time_period, date, day, money,
                                            sum, measure, NounClass::quantity, statistic, property, cognitive_state);
  const Meaning& a = *p.a.meaning;
  const Meaning& m = *p.m.meaning;
  const NounClasses shared = a.classes & m.classes;
  if (same_head(p) || (a.type != SemanticType::unknown && a.type == m.type) || (shared & telling) != 0)
    return compatible;
  if (shared != 0 && (either_is_pronoun(p) || p.a.content.intersects(p.m.content))) return compatible;
  if (a.classes == 0 || m.classes == 0) return undecided;
  if (subclass(p) == compatible) return compatible;
  const bool is_person_and_body =
      is_any(SemanticType::person, a.type, m.type) && is_any(SemanticType::organization, a.type, m.type);
  return is_person_and_body ? undecided : incompatible;
}

const std::array<Feature, total>& all() { return table; }

std::span<const std::string_view> names() {
  static const auto list = [] {
    std::array<std::string_view, total> found;
    std::ranges::transform(table, found.begin(), &Feature::name);
    return found;
  }();
  return list;
}

}  // namespace feature

namespace {

/// Each feature's first 0/1 column, after the bias; for a numeric feature, its place among the numbers.
constexpr auto first_column = [] {
  std::array<int, feature::total> columns{};
  int flags = 1;
  int numbers = 0;
  for (int i = 0; i < feature::total; ++i) {
    const int values = feature::table[i].values;
    columns[i] = values == feature::numeric ? numbers++ : std::exchange(flags, flags + flag_width(values));
  }
  return columns;
}();

template <std::size_t index>
void encode_feature(const Pair& pair, Row& row) {
  constexpr feature::Feature each = feature::table[index];
  constexpr int column = first_column[index];
  const feature::Value value = each.of(pair);
  if constexpr (each.values == feature::numeric) {
    row.numbers[column] = value;
  } else if constexpr (each.values == 2) {
    row.flags[column / 64] |= std::uint64_t{value == feature::compatible} << (column % 64);
  } else {
    row.set(column + static_cast<int>(value));
  }
}

}  // namespace

Encoder::Encoder(const std::vector<int>& features) {
  chosen_.set(0);
  for (const int index : features) {
    const int values = feature::table[index].values;
    if (values == feature::numeric) chosen_.numbers[first_column[index]] = 1;
    for (int i = 0; i < flag_width(values); ++i) chosen_.set(first_column[index] + i);
    columns_used_ += std::max(flag_width(values), 1);
  }
}

// Unrolled and flattened, so that the compiler shares the work that features have in common.
[[gnu::flatten]] Row Encoder::encode(const Pair& pair) const {
  Row row{{1, 0}};
  [&]<std::size_t... i>(std::index_sequence<i...>) { (encode_feature<i>(pair, row), ...); }
  (std::make_index_sequence<feature::total>());
  for (int i = 0; i < count(row.flags); ++i) row.flags[i] &= chosen_.flags[i];
  for (int i = 0; i < count(row.numbers); ++i) row.numbers[i] *= chosen_.numbers[i];
  return row;
}

}  // namespace reconcile
