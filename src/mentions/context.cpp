#include "reconcile/mentions/context.h"

#include "reconcile/mentions/person_name.h"
#include "reconcile/syntax/quotations.h"

namespace reconcile {
namespace {

std::vector<WordId> split_speaker_label(std::string_view label) {
  std::vector<WordId> words;
  std::size_t start = 0;
  CodePoint before;
  for (std::size_t at = 0; at <= label.size();) {
    const CodePoint point = code_point_at(label, at);
    if (!point.is_alphanumeric() || (point.kind == CharKind::upper && before.kind == CharKind::lower)) {
      if (at > start) words.push_back(word_id(label.substr(start, at - start)));
      start = point.is_alphanumeric() ? at : at + point.size;
    }
    before = point;
    at += std::max(point.size, 1);
  }
  return words;
}

void find_addressees(std::span<Voice> voices) {
  for (int i = 1; i < count(voices); ++i) {
    voices[i].addressee = voices[i - 1].id != voices[i].id ? voices[i - 1].id : voices[i - 1].addressee;
  }
  for (int i = count(voices) - 2; i >= 0; --i) {
    if (voices[i].addressee != 0) continue;
    voices[i].addressee = voices[i + 1].id != voices[i].id ? voices[i + 1].id : voices[i + 1].addressee;
  }
}

}  // namespace

Context::Context(const Document& annotated, const Lexicon& knowledge)
    : document(annotated),
      lexicon(knowledge),
      tree(annotated),
      sentence_of(index_by_token(annotated.sentences, annotated.size())),
      paragraph_of(index_by_token(annotated.paragraphs, annotated.size())),
      name_of(index_by_token(annotated.named_entities, annotated.size())) {
  lemmas.reserve(document.size());
  classes.reserve(document.size());
  for (int token = 0; token < document.size(); ++token) {
    lemmas.push_back(lemma_id(document, token));
    classes.push_back(classes_of(document.words[token]));
  }
  for (int known = 0; known < count(document.known); ++known) {
    for (const TokenRange span : document.known[known].spans) known_spans[span.begin] = {span, known};
  }
  find_voices();
}

void Context::find_voices() {
  voices_.emplace_back();
  voice_of_.resize(document.size());
  const auto add = [&](TokenRange range, Voice voice) {
    voice.speech = count(voices_);
    std::fill(voice_of_.begin() + range.begin, voice_of_.begin() + range.end, voice.speech);
    voices_.push_back(voice);
  };
  for (const Turn& turn : document.turns) {
    add(turn.range, {.id = word_id(turn.speaker), .turn = count(speaker_words_)});
    speaker_words_.push_back(keep(split_speaker_label(turn.speaker)));
  }
  for (const auto& [range, speaker] : document.quotations) {
    WordId id = mix("quotation"_w, range.begin);
    if (speaker != nothing) {
      const PersonName name = name_around(*this, speaker);
      id = name ? name.id() : mix(word(speaker), 0);
      if (word(speaker) == "i"_w) id = voice(speaker).id;
    }
    add(range, {.id = id, .speaker = speaker});
  }
  find_addressees(std::span(voices_).subspan(1, document.turns.size()));
  find_addressees(std::span(voices_).subspan(1 + document.turns.size()));
}

}  // namespace reconcile
