#include "reconcile/ranker/passages.h"

#include <utility>

#include "reconcile/ranker/mention_features.h"

namespace reconcile::ranker {
namespace {

/// In words. The blocks remember far less than this, so only the first words of a passage lose by the cut.
constexpr int passage_length = 768;

std::array<WordId, Words::features_a_word> features_of_word(const Context& context, int token) {
  const std::string_view form = context.document.form(token);
  const int head = context.tree.head(token);
  const bool is_capital = is_capitalised(form);
  const bool opens_sentence = token == 0 || context.sentence_of[token - 1] != context.sentence_of[token];
  const bool opens_paragraph = token == 0 || context.paragraph_of[token - 1] != context.paragraph_of[token];
  const bool changes_voice = token > 0 && context.voice(token - 1).speech != context.voice(token).speech;
  const Gender gender = is_capital ? context.lexicon.gender_of_name(context.word(token)) : Gender::unknown;
  return {conjoin(0, context.word(token)),
          conjoin(1, context.tag(token), context.tree.relation(token)),
          conjoin(2, context.name_type(token), gender, is_capital),
          conjoin(3, opens_sentence, opens_paragraph, changes_voice, context.voice(token).is_quoted()),
          conjoin(4, context.tag(head), head > token, context.tree.relation(head == nothing ? token : head)),
          conjoin(5, word_id(form.substr(form.size() - std::min<std::size_t>(form.size(), 3))), is_capital)};
}

}  // namespace

std::vector<Passage> split_into_passages(const DocumentFeatures& described) {
  const Context& context = described.context;
  const int size = context.document.size();
  std::vector<Passage> passages;
  for (Passage passage; passage.words.end < size; passages.push_back(passage)) {
    const int begin = passage.words.end;
    const int least_end = std::min(size, begin + passage_length);
    const int sentence_end = context.document.sentences[context.sentence_of[least_end - 1]].end;
    passage = {{begin, std::min(sentence_end, least_end + passage_length)}, passage.end_mention, passage.end_mention};
    while (passage.end_mention < described.size() &&
           described.mentions[passage.end_mention].range.begin < passage.words.end)
      ++passage.end_mention;
  }
  return passages;
}

void Words::add(const DocumentFeatures& described, const Passage& passage) {
  const TokenRange range = passage.words;
  Words added{{{0, range.size()}}, {}, {}, {range.size(), described.word_vectors.dimensions()}};
  added.features.reserve(range.size() * features_a_word);
  for (int token = range.begin; token < range.end; ++token) {
    described.word_vectors.bytes().prefetch(described.vector_rows[std::min(token + 8, range.last())]);
    std::ranges::copy(features_of_word(described.context, token), std::back_inserter(added.features));
    described.word_vectors.add_to(added.vectors[token - range.begin], described.vector_rows[token]);
  }
  for (int m = passage.first_mention; m < passage.end_mention; ++m) {
    const Profile& mention = described.mentions[m];
    const int governor = mention.governor == nothing ? mention.root : mention.governor;
    for (const int token : {mention.head, mention.range.begin, mention.range.last(), governor})
      added.places.push_back(std::clamp(token, range.begin, range.last()) - range.begin);
  }
  passages.empty() ? void(*this = std::move(added)) : append(added);
}

void Words::append(const Words& later) {
  const int offset = vectors.rows;
  for (const TokenRange passage : later.passages) passages.push_back({passage.begin + offset, passage.end + offset});
  for (const int place : later.places) places.push_back(place + offset);
  features.insert(features.end(), later.features.begin(), later.features.end());
  rows.insert(rows.end(), later.rows.begin(), later.rows.end());
  vectors.append(later.vectors);
}

void Words::index(const FeatureIndex& vocabulary) {
  if (!features.empty()) rows = vocabulary.numbers_of(std::exchange(features, {}));
}

}  // namespace reconcile::ranker
