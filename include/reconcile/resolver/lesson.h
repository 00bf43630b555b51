#pragma once

#include <vector>

#include "reconcile/core/document.h"
#include "reconcile/learn/matrix.h"

namespace reconcile {

/// What a teacher made of one text, for a smaller model to learn from.
struct Lesson {
  struct Link {
    int antecedent = nothing;
    float probability = 0;
  };
  struct Judged {
    TokenRange range;
    float in_chain = 0;  ///< The chance that it corefers with anything.
    std::vector<Link> links;

    void fields(auto& archive) { archive(range, in_chain, links); }
  };

  Document document;
  std::vector<std::vector<TokenRange>> chains;  ///< The text's own labels, if it came with any.
  std::vector<Judged> mentions;
  ByteMatrix states;  ///< A row for each word.

  void fields(auto& archive) { archive(document, chains, mentions, states); }
};

}  // namespace reconcile
