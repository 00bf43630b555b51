#include "reconcile/text/vocabulary.h"

#include "reconcile/core/resources.h"
#include "reconcile/learn/word_vectors.h"

namespace reconcile {
namespace {

const WordVectors& common_words() {
  static const auto vectors = load_vectors({find_resource("data/assets/vectors.asset").value_or(""), "vectors"});
  return *vectors;
}

}  // namespace

bool is_common_word(std::string_view word) { return common_words().find(word) >= 0; }

bool is_usually_capitalised(std::string_view word) {
  const int as_written = common_words().find(word);
  const int in_lower_case = common_words().find(lower_case(word));
  return as_written < in_lower_case || as_written < 0;
}

}  // namespace reconcile
