#include <set>

#include "catch.h"
#include "documents.h"
#include "reconcile/models/assets.h"
#include "reconcile/ranker/candidates.h"
#include "reconcile/ranker/mention_features.h"

using namespace reconcile;
using namespace reconcile::ranker;

namespace {

/// Ann Lee met the old doctor in Paris. She did not praise herself. "I saw you," Ann said. The physician is a hero.
/// The old doctor met Ann.
struct Story {
  static Document with_mentions() {
    Document text = test::from_trees(
        "(S (NP Ann/NNP/PERSON Lee/NNP/PERSON) (VP met/VBD (NP the/DT old/JJ doctor/NN) (PP in/IN (NP Paris/NNP/GPE))) "
        "./.)"
        " (S (NP She/PRP) (VP did/VBD not/RB (VP praise/VB (NP herself/PRP))) ./.)"
        " (S ``/`` (S (NP I/PRP) (VP saw/VBD (NP you/PRP))) ''/'' (NP Ann/NNP/PERSON) (VP said/VBD) ./.)"
        " (S (NP The/DT physician/NN) (VP is/VBZ (NP a/DT hero/NN)) ./.)"
        " (S (NP The/DT old/JJ doctor/NN) (VP met/VBD (NP Ann/NNP/PERSON)) ./.)");
    for (const char* words : {"Ann Lee", "the old doctor", "Paris", "She", "herself", "I", "you", "Ann#2",
                              "The physician", "a hero", "The old doctor", "Ann#3"})
      text.given_mentions.push_back(test::find_span(text, words));
    return text;
  }

  [[nodiscard]] int index(std::string_view words) const {
    return static_cast<int>(std::ranges::find(document.given_mentions, test::find_span(document, words)) -
                            document.given_mentions.begin());
  }

  Document document = with_mentions();
  Context context{document, built_in_lexicon()};
  DocumentFeatures described{context, SpanChooser(), *built_in_vectors(), MentionSource::given};
};

}  // namespace

TEST_CASE("each feature of a mention has the value that its definition gives") {
  using enum Relation;
  struct Expected {
    std::string feature;
    const char* mention;
    WordId value;
  };
  const char* doctor = "the old doctor";
  const std::vector<Expected> table{
      {"source_and_kind", doctor, conjoin(MentionSource::given, definite)},
      {"kind", "She", conjoin(he_or_she)},
      {"pronoun_and_relation", "She", conjoin("she"_w, nsubj)},
      {"lemma", doctor, conjoin("doctor"_w)},
      {"first_word", doctor, conjoin("the"_w)},
      {"last_word", doctor, conjoin(0)},
      {"word_before", doctor, conjoin("met"_w)},
      {"word_after", doctor, conjoin("in"_w)},
      {"head_tag_and_determiner", doctor, conjoin(Tag::NN, Determiner::the)},
      {"edge_tags", doctor, conjoin(Tag::DT, Tag::NN)},
      {"tags_before", doctor, conjoin(Tag::NNP, Tag::VBD)},
      {"tags_after", doctor, conjoin(Tag::IN, Tag::NNP)},
      {"length", doctor, conjoin(2, definite)},
      {"name_type", "Paris", conjoin(NameType::gpe, true)},
      {"coordination", doctor, conjoin(obj, false, false)},
      {"role_and_clause", "Paris", conjoin(Role::oblique, root)},
      {"governor_tag", "The physician", conjoin(nsubj, Tag::NN, true)},
      {"governor_lemma", "Ann#2", conjoin("say"_w, true)},
      {"preposition", "Paris", conjoin("in"_w)},
      {"modifiers", doctor, conjoin(WordId{1} << static_cast<int>(amod))},
      {"is_predicate", "a hero", conjoin(true, indefinite)},
      {"number", doctor, conjoin(Number::singular, definite)},
      {"gender", "Ann Lee", conjoin(Gender::feminine)},
      {"animacy_and_type", "Paris", conjoin(Animacy::inanimate, SemanticType::location)},
      {"wordnet_category", doctor, conjoin(18)},
      {"noun_class", doctor, conjoin(NounClass::person)},
      {"lemma_repeats", doctor, conjoin(0, 1, definite)},
      {"text_repeats", "The old doctor", conjoin(1, 0, definite)},
      {"place_in_sieve_chain", "The old doctor", conjoin(1, true, definite)},
      {"speech", "I", conjoin(true, true, "i"_w)},
      {"place_in_sentence", doctor, conjoin(2, Role::object)},
      {"sentence_shape", doctor, conjoin(4, true, false)},
      {"sentence_number", "She", conjoin(1, he_or_she)},
      {"depth", "I", conjoin(2, true)},
      {"pleonastic", "She", conjoin(false, "she"_w, false)},
      {"function_word_and_governor", "She", conjoin("she"_w, "praise"_w)},
      {"function_word_and_next", "She", conjoin("she"_w, "did"_w)},
      {"pronoun_and_next_two", "She", conjoin("she"_w, "did"_w, "not"_w)},
      {"pronoun_and_previous", "herself", conjoin("herself"_w, "praise"_w)},
      {"span_confidence", doctor, conjoin(4, 0)},
      {"inside_name", "Ann Lee", conjoin(false, false)},
      {"mood", "She", conjoin(true, 0, false)},
      {"word_lists", "She", conjoin(1U << static_cast<unsigned>(WordClass::stop_word))},
      {"apposition", doctor, conjoin(false, false, true, MentionSource::given)},
  };
  const Story story;
  const MentionFeatures features;
  const std::vector<std::string> names = features.describe().names;
  for (int place = 0; place < count(names); ++place) {
    CAPTURE(names[place]);
    const auto row = std::ranges::find(table, names[place], &Expected::feature);
    REQUIRE(row != table.end());
    std::vector<WordId> hashes;
    features.append(story.described, story.index(row->mention), hashes);
    CHECK(hashes[place] == mix(row->value, place));
  }
}

TEST_CASE("each feature of a pair has the values that its definition gives") {
  // Kinds are numbered from person_name, 0: definite is 2, indefinite 3, "I" 8, and "she" 11.
  const char* doctor = "the old doctor";
  const std::vector<std::array<std::string, 3>> table{
      {"She", "herself", "kinds 11 11 1"},
      {doctor, "The physician", "sentence_distance 3 2 0"},
      {"Ann Lee", "She", "mention_distance 3 11"},
      {"She", "herself", "word_distance 3 1 1"},
      {"Ann Lee", "She", "paragraph_distance 0 11"},
      {"Ann Lee", "She", "compatible_rank 2 11 0"},
      {"Ann Lee", "She", "nearer_rivals 1 0 1 11"},
      {"Paris", "She", "genders 3 2 1 0"},
      {"Paris", "She", "agreement 0 1 11 0"},
      {"Ann Lee", "She", "rule_decisions 0 1 1 1 11"},
      {doctor, "The old doctor", "antecedent_chain 0 1 2"},
      {doctor, "The old doctor", "string_match 5 2 0"},
      {"Ann Lee", "Ann#2", "shared_words 1 0 1 0 0"},
      {doctor, "The physician", "modifiers 0 1 1 0 0 0 0 0"},
      {"Ann#2", "Ann#3", "names 1 0 1 1 1 1 1 0 1"},
      {doctor, "The old doctor", "lemma_rank 1 2 0"},
      {doctor, "The old doctor", "same_neighbours 1 0 0 1 2"},
      {doctor, "The old doctor", "head_similarity 0 2 0"},
      {doctor, "The old doctor", "phrase_similarity 11 1 0"},
      {doctor, "The physician", "wordnet 1 0 0 1 0 2"},
      {"The physician", "a hero", "construction 2 0 0 0"},
      {"She", "herself", "clauses 1 0 3 1"},
      {doctor, "She", "roles 2 0 1 1"},
      {"Ann Lee", "The old doctor", "parallel_verbs 1 1 2"},
      {"She", "herself", "verb_similarity 11 1 3"},
      {"I", "you", "voices 1 3 1 0 0 0"},
      {"I", "Ann#2", "speaker_and_hearer 1 4 0 1 0"},
      {doctor, "The old doctor", "rival_modifiers 0 0 1 0 0 0"},
      {doctor, "The physician", "introduction 2 2 1 1 0 1 1"},
  };
  const Story story;
  std::set<std::string> shown;
  for (const auto& [antecedent, anaphor, expected] : table) {
    CandidatePairs pairs;
    add_candidates(story.described, story.index(anaphor), {}, pairs);
    const std::string name = expected.substr(0, expected.find(' '));
    for (const int row : pairs.features(story.index(anaphor) - story.index(antecedent) - 1)) {
      if (explain_pair_row(row).starts_with(name + " ")) CHECK(explain_pair_row(row) == expected);
    }
    shown.insert(name);
  }
  const std::vector<std::string> names = pair_feature_set().names;
  CHECK(shown == std::set(names.begin(), names.end()));
}
