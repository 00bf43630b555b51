#include "reconcile/pairwise/features.h"

#include <utility>

#include "reconcile/rules/pair_tests.h"

namespace reconcile {

namespace feature {
namespace {

bool are_disjoint(const Pair& p) { return !p.a.range.overlaps(p.m.range); }
bool has_comparable_words(const Profile& x) { return !x.is_pronoun() && !x.is_stop_word && !x.has_digit_word; }
bool are_comparable(const Pair& p) { return has_comparable_words(p.a) && has_comparable_words(p.m); }
bool is_definite(const Profile& x) { return x.determiner == Determiner::the && !x.is_name; }

// Strings

Value soon_str(const Pair& p) { return holds(p.a.bare_text == p.m.bare_text && are_comparable(p)); }
Value pro_str(const Pair& p) { return holds(same_head(p) && p.a.is_pronoun() && p.m.is_pronoun()); }
Value word_overlap(const Pair& p) {
  return holds(p.a.content.intersects(p.m.content) && !p.a.is_name && !p.m.is_name && are_disjoint(p));
}
Value pn_substr(const Pair& p) {
  return both_names(p) ? holds(p.a.naming->content.nests(p.m.naming->content)) : undecided;
}
Value words_substr(const Pair& p) {
  return holds(p.a.content.nests(p.m.content) && are_disjoint(p) && are_comparable(p));
}
Value head_match(const Pair& p) { return holds(same_head(p)); }
Value alias(const Pair& p) { return holds(p.is_alias); }
Value contains_pn(const Pair& p) {
  const WordSet& left = p.a.naming->last_content;
  const WordSet& right = p.m.naming->last_content;
  return unless(!left.empty() && !right.empty() && !left.intersects(right) && !p.is_apposition && !p.is_alias &&
                !p.is_predication);
}
Value proper_noun(const Pair& p) {
  return unless(p.a.is_proper && p.m.is_proper && !p.is_alias && !p.a.content.includes(p.m.content) &&
                !p.m.content.includes(p.a.content));
}
Value proper_name(const Pair& p) {
  return unless(both_names(p) && !p.is_alias && !p.a.naming->content.intersects(p.m.naming->content));
}

// Kinds of mention

Value pronoun1(const Pair& p) { return holds(p.a.is_pronoun()); }
Value pronoun2(const Pair& p) { return holds(p.m.is_pronoun()); }
Value definite1(const Pair& p) { return holds(is_definite(p.a)); }
Value definite2(const Pair& p) { return holds(is_definite(p.m)); }
Value demonstrative2(const Pair& p) { return holds(p.m.determiner == Determiner::demonstrative); }
Value embedded1(const Pair& p) { return holds(p.a.is_embedded); }
Value embedded2(const Pair& p) { return holds(p.m.is_embedded); }
Value in_quote1(const Pair& p) { return holds(p.a.voice->is_quoted()); }
Value in_quote2(const Pair& p) { return holds(p.m.voice->is_quoted()); }
Value subject1(const Pair& p) { return holds(p.a.is_subject()); }
Value subject2(const Pair& p) { return holds(p.m.is_subject()); }
Value both_proper_nouns(const Pair& p) { return both(p.a.is_proper, p.m.is_proper); }
Value both_embedded(const Pair& p) { return both(p.a.is_embedded, p.m.is_embedded); }
Value both_pronouns(const Pair& p) { return both(p.a.is_pronoun(), p.m.is_pronoun()); }
Value both_subjects(const Pair& p) { return both(p.a.is_subject(), p.m.is_subject()); }
Value indefinite(const Pair& p) { return unless(p.m.determiner == Determiner::indefinite && !p.is_apposition); }
/// Despite its name, the original tests the later mention.
Value indefinite1(const Pair& p) {
  const bool is_specific = p.m.is_name || p.m.is_pronoun() || is_proper_noun(p.context.tag(p.m.range.last()));
  return unless(!p.is_apposition && !is_specific && is_any(p.m.determiner, Determiner::other, Determiner::indefinite));
}
Value pronoun(const Pair& p) { return unless(p.a.is_pronoun() && !p.m.is_pronoun() && both_in_quotes(p) != undecided); }
Value pair_type(const Pair& p) {
  const auto type = [](const Profile& x) {
    return x.is_name ? 0 : x.is_pronoun() ? 1 : x.determiner == Determiner::the ? 2 : 3;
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

Value closest_comp(const Pair& p) { return holds(p.decisions.previous_of_class[p.m_index] == p.a_index); }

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

Value rule_resolve(const Pair& p) { return holds(p.decisions.chain[p.a_index] == p.decisions.chain[p.m_index]); }
Value pro_resolve(const Pair& p) {
  return holds(p.decisions.pronoun_antecedent[p.m_index] == p.a_index ||
               p.decisions.pronoun_antecedent[p.a_index] == p.m_index);
}

// Add only to the end: a model's weights are in this order.
constexpr auto table = std::to_array<Feature>({
    {"SoonStr", 2, soon_str, "strings",
     "Their words are equal but for determiners, and neither is a pronoun, a stop word or holds a number"},
    {"ProStr", 2, pro_str, "strings", "They are the same pronoun"},
    {"ProComp", 2, pro_comp, "agreement",
     "They are not two pronouns that differ in gender, number or person, with both or neither quoted"},
    {"PNStr", 3, pn_str, "names", "Their names have the same words. Unknown unless both are names"},
    {"WordsStr", 2, words_str, "strings", "Their words are equal, and neither is a pronoun or a stop word"},
    {"WordOverlap", 2, word_overlap, "strings", "They share a content word, do not overlap, and neither is a name"},
    {"Modifier", 2, modifier, "strings", "Both have modifiers, and one has all the other's"},
    {"PNSubstr", 3, pn_substr, "names",
     "One name has all the content words of the other. Unknown unless both are names"},
    {"WordsSubstr", 2, words_substr, "strings",
     "One has all the content words of the other, and they do not overlap; with the limits of SoonStr"},
    {"Pronoun1", 2, pronoun1, "kinds", "The earlier is a pronoun"},
    {"Pronoun2", 2, pronoun2, "kinds", "The later is a pronoun"},
    {"Definite1", 2, definite1, "kinds", R"(The earlier starts with "the", and is no name)"},
    {"Definite2", 2, definite2, "kinds", R"(The later starts with "the", and is no name)"},
    {"Demonstrative2", 2, demonstrative2, "kinds", R"(The later starts with "this", "that", "these" or "those")"},
    {"Embedded1", 2, embedded1, "kinds", "The earlier is one word that modifies a noun"},
    {"Embedded2", 2, embedded2, "kinds", "The later is one word that modifies a noun"},
    {"InQuote1", 2, in_quote1, "speech", "The earlier is in a quotation or a turn"},
    {"InQuote2", 2, in_quote2, "speech", "The later is in a quotation or a turn"},
    {"BothProperNouns", 3, both_proper_nouns, "kinds", "Which of them are proper nouns"},
    {"BothInQuotes", 3, both_in_quotes, "speech", "Which of them are in a quotation or a turn"},
    {"BothEmbedded", 3, both_embedded, "kinds", "Which of them are one word that modifies a noun"},
    {"BothPronouns", 3, both_pronouns, "kinds", "Which of them are pronouns"},
    {"BothSubjects", 3, both_subjects, "syntax", "Which of them are subjects"},
    {"Subject1", 2, subject1, "syntax", "The earlier is a subject"},
    {"Subject2", 2, subject2, "syntax", "The later is a subject"},
    {"Appositive", 2, appositive, "syntax", "They are in apposition"},
    {"MaximalNP", 2, maximal_np, "syntax",
     "They are not parts of one larger mention, or else Appositive, Prednom or Quantity holds"},
    {"Gender", 4, gender, "agreement", "Their genders do not clash. Same if both are masculine or both feminine"},
    {"Number", 3, number, "agreement", "Their numbers agree. An organisation agrees with a plural pronoun"},
    {"Animacy", 3, animacy, "agreement",
     R"(Both are animate, or neither. An organisation agrees with all but "he", "she" and "I")"},
    {"SentNum", numeric, sent_num, "distance", "How many sentences apart they are, from 0 to 10"},
    {"ParNum", numeric, par_num, "distance", "How many paragraphs apart they are, from 0 to 5"},
    {"Alias", 2, alias, "names", "They are variants of one name, date or sum, or one is the other's initials"},
    {"IAntes", 2, i_antes, "speech", R"(One is a quoted "I", and the other its speaker)"},
    {"Span", 2, span, "syntax", "Neither holds the other, or else Appositive, Prednom or Quantity holds"},
    {"Binding", 2, binding, "syntax",
     R"(Neither commands the other in a way that rules out coreference, as "Ann" does "her" in "Ann saw her")"},
    {"Contraindices", 2, contraindices, "syntax",
     "The later is not a noun phrase that is joined to the earlier by just a verb or a preposition"},
    {"Syntax", 2, syntax, "syntax", "Binding and Contraindices both hold, or else Appositive or Prednom does"},
    {"ClosestComp", 2, closest_comp, "meaning", "The earlier is the nearest mention of the later's WordNet class"},
    {"Indefinite", 2, indefinite, "kinds",
     R"(The later does not start with "a", "an" or "one", or else Appositive holds)"},
    {"Prednom", 2, prednom, "syntax", R"(One is the subject of "be", and the other its predicate)"},
    {"Indefinite1", 2, indefinite1, "kinds",
     R"(The later is a name or a pronoun or has a determiner other than "a", or else Appositive holds)"},
    {"Pronoun", 2, pronoun, "kinds", "It is not a pronoun and then a noun phrase, with both or neither quoted"},
    {"ContainsPN", 2, contains_pn, "names",
     "They do not each hold a name, with no word shared; or else Appositive, Alias or Prednom holds"},
    {"Constraints", 2, constraints, "agreement",
     "Gender and Number hold, and none of Animacy, Span, Contraindices, Pronoun and ContainsPN fails"},
    {"ProperNoun", 2, proper_noun, "names",
     "They are not two proper nouns that each have a word of their own, or else Alias holds"},
    {"Agreement", 3, agreement, "agreement", "Gender, Number and Animacy all hold. Unknown if one of them is"},
    {"ProperName", 2, proper_name, "names", "They are not two names with no word shared, or else Alias holds"},
    {"WordNetClass", 3, word_net_class, "meaning",
     "They share a head, a type or a WordNet class. Unknown if one has no class"},
    {"WordNetDist", numeric, word_net_dist, "meaning",
     "The steps between their first senses, up to 20, over 20; 1 for a pronoun"},
    {"WordNetSense", numeric, word_net_sense, "meaning",
     "The rank of the first sense that shares a branch with the other's, up to 20, over 20; 1 for a pronoun"},
    {"Subclass", 2, subclass, "meaning", "They share a head, or one head is a kind of the other"},
    {"RuleResolve", 2, rule_resolve, "rules", "The rule-based resolver puts them in one chain"},
    {"SameSentence", 2, same_sentence, "distance", "They are in one sentence"},
    {"ConsecutiveSentences", 2, consecutive_sentences, "distance", "They are in neighbouring sentences"},
    {"WNSynonyms", 2, wn_synonyms, "meaning", "They share a head or a WordNet sense"},
    {"Quantity", 2, quantity, "syntax", R"(They are the two parts of a phrase such as "a loss of $5")"},
    {"ProResolve", 2, pro_resolve, "rules", "One is a pronoun, and the pronoun rules choose the other for it"},
    {"SameParagraph", 2, same_paragraph, "distance", "They are in one paragraph"},
    {"HeadMatch", 2, head_match, "strings", "Their heads are the same word"},
    {"PairType", 16, pair_type, "kinds",
     R"(The kinds of the earlier and the later: each a name, a pronoun, a phrase with "the", or other)"},
});
constexpr int total = count(table);

}  // namespace

std::span<const Feature> all() { return table; }

std::span<const std::string_view> names() {
  static const auto list = [] {
    std::array<std::string_view, total> found;
    std::ranges::transform(table, found.begin(), &Feature::name);
    return found;
  }();
  return list;
}

std::string value_name(const Feature& feature, int value) {
  constexpr std::array types{"name", "pronoun", "the", "other"};
  constexpr std::array holders{"both", "neither", "one"};
  constexpr std::array verdicts{"yes", "no", "unknown", "same"};
  if (feature.values > count(verdicts)) return std::string(types.at(value / 4)) + "-" + types.at(value % 4);
  return feature.name.starts_with("Both") ? holders.at(value) : verdicts.at(value);
}

}  // namespace feature

namespace {

constexpr int flag_width(int values) { return values == 2 ? 1 : values; }

/// Each feature's first 0/1 column, after the bias; for a numeric feature, its place among the numbers.
constexpr auto first_column = [] {
  std::array<int, feature::total> columns{};
  int flags = 1;
  int numbers = 0;
  for (int i = 0; i < feature::total; ++i) {
    const int values = feature::table[i].values;
    columns[i] = values == feature::numeric ? numbers++ : std::exchange(flags, flags + flag_width(values));
  }
  // Stops the compiler, since a model file holds a weight for each column of a row.
  if (flags > Row::flag_columns || numbers > Row::columns - Row::flag_columns) throw "a Row has no room for a feature";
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

RowBuilder::RowBuilder(const std::vector<int>& features) {
  chosen_.set(0);
  columns_.push_back({0, "bias"});
  for (const int index : features) {
    const feature::Feature& each = feature::table[index];
    const std::string name(each.name);
    if (each.values == feature::numeric) {
      chosen_.numbers[first_column[index]] = 1;
      columns_.push_back({Row::flag_columns + first_column[index], name});
    }
    for (int i = 0; i < flag_width(each.values); ++i) {
      chosen_.set(first_column[index] + i);
      columns_.push_back({first_column[index] + i, each.values == 2 ? name : name + "=" + value_name(each, i)});
    }
  }
}

// Unrolled and flattened, so that the compiler shares the work that features have in common.
[[gnu::flatten]] Row RowBuilder::encode(const Pair& pair) const {
  Row row{{1, 0}};
  [&]<std::size_t... i>(std::index_sequence<i...>) { (encode_feature<i>(pair, row), ...); }
  (std::make_index_sequence<feature::total>());
  for (int i = 0; i < count(row.flags); ++i) row.flags[i] &= chosen_.flags[i];
  for (int i = 0; i < count(row.numbers); ++i) row.numbers[i] *= chosen_.numbers[i];
  return row;
}

}  // namespace reconcile
