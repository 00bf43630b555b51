#include "reconcile/ranker/pair_features.h"

#include <fmt/format.h>

#include <bit>

#include "conjunction.h"
#include "reconcile/mentions/relations.h"

namespace reconcile::ranker {
namespace of_pair {
namespace {

/// Also of the sieve and the rules, whose decisions are among the features. See `FeatureSet`.
constexpr int version = 1;

/// An antecedent `a` and an anaphor `m`, with the facts that many features share.
struct Pair {
  const DocumentFeatures& described;
  int antecedent;
  int anaphor;
  bool is_compatible;
  const NearerCandidates& nearer;
  const Context& context = described.context;
  const Profile& a = described.mentions[antecedent];
  const Profile& m = described.mentions[anaphor];
  const MentionFacts& of_a = described.facts[antecedent];
  const MentionFacts& of_m = described.facts[anaphor];
  Kind kind = of_m.kind;
  bool same_sentence = a.sentence == m.sentence;
  bool same_lemma = of_a.lemma == of_m.lemma;
  bool are_nouns = !a.is_pronoun() && !m.is_pronoun();
  bool are_names = a.is_proper && m.is_proper;
  bool are_governed = a.governor != nothing && m.governor != nothing;
};

/// Exact up to 4, then by powers of two.
template <int last>
auto distance(int value) {
  return up_to<last>(value < 5 ? value : 2 + static_cast<int>(std::bit_width(static_cast<unsigned>(value))));
}

using Vector = MentionVectors::Part;

/// In tenths of the cosine, from -0.2.
auto similarity(const Pair& p, bool applies, Vector of_a, Vector of_m) {
  return up_to<11>(applies ? 10 * p.described.vectors.cosine(p.antecedent, of_a, p.anaphor, of_m) + 2 : 0);
}

/// None, or else personal, possessive or reflexive.
auto pronoun_form(const Pair& p) { return up_to<3>(p.m.is_pronoun() ? 1 + static_cast<int>(p.m.pronoun.form) : 0); }

enum class Match : std::uint8_t { none, lemma, head, up_to_head, without_determiners, text };

Match match_of(const Pair& p) {
  if (p.a.text == p.m.text) return Match::text;
  if (p.a.bare_text == p.m.bare_text) return Match::without_determiners;
  if (p.a.text_to_head == p.m.text_to_head) return Match::up_to_head;
  if (p.a.head_word == p.m.head_word) return Match::head;
  return p.same_lemma ? Match::lemma : Match::none;
}

enum class Construction : std::uint8_t {
  none,
  apposition,
  predication,
  same_head,
  nested,
  coarguments,
  conjuncts,
  same_sentence
};

Construction construction_of(const Pair& p) {
  if (!p.same_sentence) return Construction::none;
  if (in_apposition(p.context, p.a, p.m)) return Construction::apposition;
  if (in_predication(p.context, p.a, p.m)) return Construction::predication;
  if (p.a.root == p.m.root) return Construction::same_head;
  if (p.a.range.contains(p.m.range)) return Construction::nested;
  if (are_coarguments(p.context, p.a, p.m)) return Construction::coarguments;
  const bool are_conjuncts = p.context.tree.first_conjunct(p.a.root) == p.context.tree.first_conjunct(p.m.root);
  return are_conjuncts ? Construction::conjuncts : Construction::same_sentence;
}

/// Where the anaphor's governor stands to the antecedent's.
enum class Clauses : std::uint8_t { none, same, child, parent, descendant, other };

Clauses clauses_of(const Pair& p) {
  const Tree& tree = p.context.tree;
  if (!p.same_sentence || !p.are_governed) return Clauses::none;
  if (p.a.governor == p.m.governor) return Clauses::same;
  if (tree.head(p.m.governor) == p.a.governor) return Clauses::child;
  if (tree.head(p.a.governor) == p.m.governor) return Clauses::parent;
  return tree.dominates(p.a.governor, p.m.root) ? Clauses::descendant : Clauses::other;
}

enum class Party : std::uint8_t { other, i, we, you, person };

auto party(Kind kind) {
  return up_to<Party::person>(kind == first_singular ? Party::i
                              : kind == first_plural ? Party::we
                              : kind == second       ? Party::you
                              : kind == person_name  ? Party::person
                                                     : Party::other);
}

enum class Turns : std::uint8_t { same, next, later, one_is_narration };

Turns turns_of(const Pair& p) {
  if (p.a.voice->speech == p.m.voice->speech) return Turns::same;
  if (p.a.voice->is_quoted() != p.m.voice->is_quoted()) return Turns::one_is_narration;
  return p.m.voice->speech == p.a.voice->speech + 1 ? Turns::next : Turns::later;
}

bool says(const Pair& p, const Profile& speaker, const Profile& spoken) {
  return spoken.is_pronoun() && spoken.voice->is_quoted() && names_speaker(p.context, speaker, spoken);
}

bool is_addressed(const Pair& p, const Profile& hearer, const Profile& spoken) {
  const bool is_told = spoken.voice->speaker != nothing &&
                       hearer.governor == p.context.tree.head(spoken.voice->speaker) && !hearer.is_subject();
  return spoken.is(PronounGroup::you) &&
         (is_told || (hearer.role == Relation::vocative && hearer.voice->speech == spoken.voice->speech));
}

auto kinds(const Pair& p) {
  return combine(p.of_a.kind, p.kind, p.a.is_pronoun() && p.a.pronoun.group == p.m.pronoun.group);
}

auto sentence_distance(const Pair& p) {
  return combine(distance<10>(p.m.sentence - p.a.sentence), p.kind, p.a.is_pronoun());
}

auto mention_distance(const Pair& p) { return combine(distance<11>(p.anaphor - p.antecedent), p.kind); }

auto word_distance(const Pair& p) {
  return combine(distance<9>(p.m.range.begin - p.a.range.end), p.m.is_pronoun(), p.same_sentence);
}

auto paragraph_distance(const Pair& p) { return combine(up_to<2>(p.m.paragraph - p.a.paragraph), p.kind); }

auto compatible_rank(const Pair& p) {
  return combine(up_to<6>(p.is_compatible ? 1 + p.nearer.compatible : 0), p.kind, p.a.is_pronoun());
}

auto nearer_rivals(const Pair& p) {
  return combine(up_to<3>(p.nearer.compatible_nouns), up_to<2>(p.nearer.compatible_subjects), p.a.is_subject(), p.kind);
}

auto genders(const Pair& p) {
  return combine(up_to<Gender::either>(p.of_a.gender), up_to<Gender::either>(p.of_m.gender), p.m.is_pronoun(),
                 p.a.is_pronoun());
}

auto agreement(const Pair& p) {
  return combine(up_to<Agreement::unknown>(number_agreement(p.a, p.m)),
                 up_to<Agreement::unknown>(animacy_agreement(p.a, p.m)), p.kind, p.a.is_coordination);
}

auto rule_decisions(const Pair& p) {
  const RuleDecisions& rules = p.described.decisions;
  return combine(p.of_a.name_chain == p.of_m.name_chain, p.of_a.sieve_chain == p.of_m.sieve_chain,
                 rules.chain[p.antecedent] == rules.chain[p.anaphor],
                 rules.pronoun_antecedent[p.anaphor] == p.antecedent, p.kind);
}

auto antecedent_chain(const Pair& p) {
  const bool is_latest = p.of_a.next_in_chain == nothing || p.of_a.next_in_chain >= p.anaphor;
  return combine(distance<6>(p.of_a.chain_rank), is_latest, p.kind);
}

auto string_match(const Pair& p) { return combine(up_to<Match::text>(match_of(p)), p.kind, p.a.is_proper); }

auto shared_words(const Pair& p) {
  return combine(p.are_nouns && p.a.content.includes(p.m.content), p.are_nouns && p.m.content.includes(p.a.content),
                 p.a.content.intersects(p.m.content), p.same_lemma, p.kind);
}

auto modifiers(const Pair& p) {
  const Profile& a = p.a;
  const Profile& m = p.m;
  return combine(a.modifiers.empty(), m.modifiers.empty(), a.modifiers.includes(m.modifiers),
                 m.modifiers.includes(a.modifiers), p.same_lemma, a.range.last() > a.head + 1,
                 m.range.last() > m.head + 1, m.is_proper);
}

/// What sort of word, of those before its head or a number after it, a mention has and the other lacks.
enum class Extra : std::uint8_t { none, noun, adjective, name, number };

Extra extra_word(const Context& context, const Profile& mention, const Profile& other) {
  constexpr int reach = 4;
  Extra found = Extra::none;
  for (int token = std::max(mention.range.begin, mention.head - reach);
       token < std::min(mention.range.end, mention.head + 2); ++token) {
    const Tag tag = context.tag(token);
    const bool is_name = is_proper_noun(tag) || context.name_type(token) == NameType::norp;
    const Extra sort = tag == Tag::CD      ? Extra::number
                       : is_name           ? Extra::name
                       : is_adjective(tag) ? Extra::adjective
                       : is_noun(tag)      ? Extra::noun
                                           : Extra::none;
    const WordId word = context.word(token);
    if (sort > found && mention.content.contains(word) && !other.content.contains(word)) found = sort;
  }
  return found;
}

/// "The 2019 survey" is not "the 2023 survey", though "the new survey" may be either.
auto rival_modifiers(const Pair& p) {
  const bool compares = p.are_nouns && p.same_lemma;
  const Extra of_a = compares ? extra_word(p.context, p.a, p.m) : Extra::none;
  const Extra of_m = compares ? extra_word(p.context, p.m, p.a) : Extra::none;
  return combine(up_to<Extra::number>(of_a), up_to<Extra::number>(of_m), compares, p.same_sentence, p.m.is_proper,
                 p.m.name_type == NameType::person);
}

/// A text that opens with "a retired teacher" goes on to name her.
auto introduction(const Pair& p) {
  const bool is_new = p.of_m.chain_rank == 0 && p.of_m.lemma_repeats.first == 0;
  return combine(up_to<verb>(p.of_a.kind), up_to<bare>(p.kind), is_new, p.a.sentence == 0, p.a.is_subject(),
                 p.m.is_subject(), p.a.animacy == p.m.animacy);
}

auto names(const Pair& p) {
  const Profile& a = p.a;
  const Profile& m = p.m;
  return combine(p.are_nouns && (a.is_proper || m.is_proper) && is_alias(a, m), p.are_names && is_demonym(a, m),
                 a.naming->content.nests(m.naming->content), a.content.contains(m.head_word),
                 m.content.contains(a.head_word), p.are_names, a.name_type == m.name_type, a.range.nests(m.range),
                 m.name_type == NameType::person);
}

auto lemma_rank(const Pair& p) {
  return combine(up_to<4>(p.same_lemma ? 1 + p.nearer.same_lemma : 0), p.kind, p.of_a.kind == indefinite);
}

auto same_neighbours(const Pair& p) {
  const auto same = [&](int of_a, int of_m) { return p.context.word(of_a) == p.context.word(of_m); };
  const TokenRange a = p.a.range;
  const TokenRange m = p.m.range;
  return combine(same(a.begin, m.begin), same(a.begin - 1, m.begin - 1), same(a.end, m.end), p.same_lemma, p.kind);
}

auto head_similarity(const Pair& p) {
  return combine(similarity(p, p.are_nouns && !p.same_lemma, Vector::head, Vector::head), up_to<verb>(p.kind),
                 p.a.is_proper);
}

auto phrase_similarity(const Pair& p) {
  return combine(similarity(p, p.are_nouns, Vector::phrase, Vector::phrase), p.same_lemma, p.are_names);
}

auto wordnet(const Pair& p) {
  const Meaning& a = *p.a.meaning;
  const Meaning& m = *p.m.meaning;
  const bool compares = p.are_nouns && !p.same_lemma && !p.m.is_name;
  const auto is_instance = [&](Synset sense) { return is_kind_of(p.context.lexicon, sense, m); };
  return combine(compares && a.sense_set.intersects(m.sense_set), compares && a.ancestors.intersects(m.sense_set),
                 compares && std::ranges::any_of(p.a.naming->senses, is_instance),
                 a.type != SemanticType::unknown && a.type == m.type, p.a.is_proper, p.kind);
}

auto construction(const Pair& p) {
  return combine(up_to<Construction::same_sentence>(construction_of(p)), pronoun_form(p), p.a.is_pronoun(),
                 p.described.source == MentionSource::predicted);
}

auto clauses(const Pair& p) {
  return combine(up_to<Clauses::other>(clauses_of(p)), up_to<Role::other>(p.of_a.role), pronoun_form(p),
                 p.a.is_pronoun());
}

auto roles(const Pair& p) {
  return combine(up_to<Role::other>(p.of_a.role), up_to<Role::other>(p.of_m.role),
                 up_to<2>(p.m.sentence - p.a.sentence), p.m.is_pronoun());
}

auto parallel_verbs(const Pair& p) {
  const bool same_verb = p.are_governed && p.context.lemmas[p.a.governor] == p.context.lemmas[p.m.governor];
  return combine(same_verb, p.a.role == p.m.role, p.kind);
}

auto verb_similarity(const Pair& p) {
  const Vector of_a = p.a.is_pronoun() ? Vector::governor : Vector::head;
  return combine(similarity(p, p.are_governed && p.m.is_pronoun(), of_a, Vector::governor), p.a.is_pronoun(),
                 pronoun_form(p));
}

auto voices(const Pair& p) {
  const Voice& a = *p.a.voice;
  const Voice& m = *p.m.voice;
  return combine(party(p.of_a.kind), party(p.kind), a.id == m.id, up_to<Turns::one_is_narration>(turns_of(p)),
                 a.id == m.addressee, a.addressee == m.id);
}

auto speaker_and_hearer(const Pair& p) {
  return combine(party(p.of_a.kind), party(p.kind), says(p, p.a, p.m), says(p, p.m, p.a),
                 is_addressed(p, p.a, p.m) || is_addressed(p, p.m, p.a));
}

struct Feature {
  std::string_view name;
  int (*row)(const Pair&);
  int rows;
  std::array<int, 9> parts;
};

template <auto function>
constexpr Feature feature(std::string_view name) {
  using Values = decltype(function(std::declval<const Pair&>()));
  return {name, [](const Pair& p) { return function(p).row; }, Values::rows, Values::parts};
}

// A model keeps the names of those that it has learnt, so a new row leaves it as it was.
constexpr auto table = std::to_array<Feature>({
    feature<kinds>("kinds"),
    feature<sentence_distance>("sentence_distance"),
    feature<mention_distance>("mention_distance"),
    feature<word_distance>("word_distance"),
    feature<paragraph_distance>("paragraph_distance"),
    feature<compatible_rank>("compatible_rank"),
    feature<nearer_rivals>("nearer_rivals"),
    feature<genders>("genders"),
    feature<agreement>("agreement"),
    feature<rule_decisions>("rule_decisions"),
    feature<antecedent_chain>("antecedent_chain"),
    feature<string_match>("string_match"),
    feature<shared_words>("shared_words"),
    feature<modifiers>("modifiers"),
    feature<names>("names"),
    feature<lemma_rank>("lemma_rank"),
    feature<same_neighbours>("same_neighbours"),
    feature<head_similarity>("head_similarity"),
    feature<phrase_similarity>("phrase_similarity"),
    feature<wordnet>("wordnet"),
    feature<construction>("construction"),
    feature<clauses>("clauses"),
    feature<roles>("roles"),
    feature<parallel_verbs>("parallel_verbs"),
    feature<verb_similarity>("verb_similarity"),
    feature<voices>("voices"),
    feature<speaker_and_hearer>("speaker_and_hearer"),
    feature<rival_modifiers>("rival_modifiers"),
    feature<introduction>("introduction"),
});

/// Each feature's first row, and last the number of rows.
constexpr auto first_row = [] {
  std::array<int, table.size() + 1> rows{};
  for (int i = 0; i < count(table); ++i) rows[i + 1] = rows[i] + table[i].rows;
  return rows;
}();
static_assert(first_row.back() < 1 << 15, "examples hold a row in 16 bits");

template <std::size_t index>
std::uint16_t row_of(const Pair& pair) {
  constexpr auto function = table[index].row;
  return static_cast<std::uint16_t>(first_row[index] + function(pair));
}

}  // namespace
}  // namespace of_pair

const int pair_feature_count = count(of_pair::table);
const int pair_feature_rows = of_pair::first_row.back();

// Unrolled and flattened, so that the compiler shares the work that features have in common.
[[gnu::flatten]] void describe_pair(const DocumentFeatures& described, int antecedent, int anaphor, bool is_compatible,
                                    const NearerCandidates& nearer, std::uint16_t* rows) {
  const of_pair::Pair pair{described, antecedent, anaphor, is_compatible, nearer};
  [&]<std::size_t... i>(std::index_sequence<i...>) { ((rows[i] = of_pair::row_of<i>(pair)), ...); }
  (std::make_index_sequence<of_pair::table.size()>());
}

FeatureSet pair_feature_set() {
  FeatureSet set{.version = of_pair::version};
  for (const of_pair::Feature& feature : of_pair::table) {
    set.names.emplace_back(feature.name);
    set.sizes.push_back(feature.rows);
  }
  return set;
}

std::string_view pair_feature_name(int feature) { return of_pair::table.at(feature).name; }

std::string explain_pair_row(int row) {
  const auto index = std::ranges::upper_bound(of_pair::first_row, row) - of_pair::first_row.begin() - 1;
  const of_pair::Feature& feature = of_pair::table.at(index);
  std::string text(feature.name);
  int weight = feature.rows;
  for (const int size : feature.parts) {
    if (size > 0) text += fmt::format(" {}", (row - of_pair::first_row[index]) / (weight /= size) % size);
  }
  return text;
}

Matrix arrange_pair_rows(const ModelFile& file, const Matrix& learnt) {
  using of_pair::table;
  const FeatureSet set = Manifest::of(file).features["pair"];
  file.require(set.names.size() == set.sizes.size());
  Matrix arranged(pair_feature_rows, learnt.columns);
  int from = 0;
  for (int i = 0; i < count(set.names); from += set.sizes[i++]) {
    const auto found = std::ranges::find(table, set.names[i], &of_pair::Feature::name);
    if (found == table.end() || found->rows != set.sizes[i]) refuse_feature(file, set.names[i]);
    file.require(from + found->rows <= learnt.rows);
    std::copy(learnt[from], learnt[from + found->rows], arranged[of_pair::first_row[found - table.begin()]]);
  }
  file.require(from == learnt.rows);
  return arranged;
}

}  // namespace reconcile::ranker
