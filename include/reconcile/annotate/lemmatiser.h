#pragma once

#include <string>
#include <vector>

#include "reconcile/core/document.h"
#include "reconcile/learn/feature_index.h"

namespace reconcile {

/// Rewrites a word's ending by the commonest rule for its tag and its longest known suffix.
class Lemmatiser {
 public:
  void train(const std::vector<const Document*>& documents);
  [[nodiscard]] std::string lemma(std::string_view form, Tag tag) const;

  [[nodiscard]] bool is_valid() const { return count(rules_) == contexts_.size(); }
  void fields(auto& archive) { archive(contexts_, rules_); }

  struct Rule {
    std::uint8_t keeps_case = 0;
    std::uint8_t strip = 0;
    std::string append;

    auto operator<=>(const Rule&) const = default;
    void fields(auto& archive) { archive(keeps_case, strip, append); }
  };

 private:
  FeatureIndex contexts_;
  std::vector<Rule> rules_;
};

}  // namespace reconcile
