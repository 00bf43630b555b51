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
  const auto spelling_of = [&](int word) { return mix(hash_bytes(forms[word]), 0) | slots; };
  states.reshape(count(forms), width);
  std::vector<int> missing;
  for (int word = 0; word < count(forms); ++word) {
    const WordId spelling = spelling_of(word);
    const auto slot = static_cast<int>(spelling % slots);
    spellings_[slot] == spelling ? void(std::copy_n(kept_[slot], width, states[word])) : missing.push_back(word);
  }
  vectors_.reset(count(missing), annotator.vectors->dimensions());
  fresh_.reset(count(missing), width);
  for (int row = 0; row < count(missing); ++row) {
    annotator.vectors->add_to(vectors_[row], annotator.vectors->find(forms[missing[row]]), word_vector_gain);
    for (const WordId feature : word_features(forms[missing[row]])) {
      if (const int found = annotator.features[feature]; found >= 0)
        annotator.embeddings.add_row_to(fresh_[row], found);
    }
  }
  network.packed_from_vectors.multiply_add(fresh_, vectors_, network.from_vectors);
  for (int row = 0; row < count(missing); ++row) {
    const WordId spelling = spelling_of(missing[row]);
    const auto slot = static_cast<int>(spelling % slots);
    spellings_[slot] = spelling;
    std::copy_n(fresh_[row], width, kept_[slot]);
    std::copy_n(fresh_[row], width, states[missing[row]]);
  }
}

}  // namespace reconcile
