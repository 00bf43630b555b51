#pragma once

#include "reconcile/annotate/annotator.h"

namespace reconcile {

/// What the network starts from for each word. That depends on the spelling alone, so recent ones are kept.
class WordInputs {
 public:
  void fill(const Annotator& annotator, const std::vector<std::string_view>& forms, Matrix& states);

 private:
  static constexpr int slots = 4096;

  std::uint64_t annotator_ = 0;  ///< The fingerprint of the one that they are from.
  std::vector<WordId> spellings_;
  Matrix kept_;
  Matrix vectors_;
  Matrix fresh_;
};

}  // namespace reconcile
