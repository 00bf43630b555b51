#include "word_inputs.h"

#include "word_features.h"

namespace reconcile {

void WordInputs::fill(const Annotator& annotator, const std::vector<std::string_view>& forms, Matrix& states) {
  const SyntaxNetwork& network = annotator.network;
  const int width = network.width();
  // One that is still learning has no fingerprint.
  if (annotator.fingerprint == 0 || annotator.fingerprint != annotator_) {
    annotator_ = annotator.fingerprint;
    spellings_.assign(slots, 0);
    kept_.reshape(slots, width);
  }
  std::vector<WordId> spellings(forms.size());
  for (int word = 0; word < count(forms); ++word) {
    spellings[word] = mix(hash_bytes(forms[word]), 0) | slots;
    const float* kept = kept_[static_cast<int>(spellings[word] % slots)];
    for (int i = 0; i < width; i += matrix_alignment) __builtin_prefetch(kept + i);
  }
  states.reshape(count(forms), width);
  std::vector<int> missing;
  std::vector<std::string_view> missing_forms;
  std::vector<WordId> features;
  for (int word = 0; word < count(forms); ++word) {
    const auto slot = static_cast<int>(spellings[word] % slots);
    if (spellings_[slot] == spellings[word]) {
      std::copy_n(kept_[slot], width, states[word]);
    } else {
      missing.push_back(word);
      std::ranges::copy(word_features(missing_forms.emplace_back(forms[word])), std::back_inserter(features));
    }
  }
  const std::vector<int> vector_rows = annotator.vectors->find(missing_forms);
  fresh_.reshape(count(missing), width);
  annotator.embeddings.sum_rows(annotator.features.numbers_of(features), fresh_);
  vectors_.reset(count(missing), annotator.vectors->dimensions());
  for (int row = 0; row < count(missing); ++row)
    annotator.vectors->add_to(vectors_[row], vector_rows[row], word_vector_gain);
  network.packed_from_vectors.multiply(vectors_, network.from_vectors, fresh_, fresh_);
  for (int row = 0; row < count(missing); ++row) {
    const WordId spelling = spellings[missing[row]];
    const auto slot = static_cast<int>(spelling % slots);
    spellings_[slot] = spelling;
    std::copy_n(fresh_[row], width, kept_[slot]);
    std::copy_n(fresh_[row], width, states[missing[row]]);
  }
}

}  // namespace reconcile
