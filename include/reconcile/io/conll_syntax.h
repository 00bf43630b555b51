#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "reconcile/core/entities.h"
#include "reconcile/core/error.h"

// The parts of CoNLL-2012 that the reader shares with the stand-in for scorer.pl.
namespace reconcile {

/// What follows `#begin document `, if this is such a line.
std::optional<std::string_view> conll_document_name(std::string_view line);
bool is_conll_document_end(std::string_view line);

/// Collects a document's chains from its coreference cells, reading brackets in scorer.pl's order: one-token mentions,
/// then openings, then closings.
class ChainBrackets {
 public:
  void read(std::string_view cell, int token, const Location& where);
  /// Chains by first appearance, mentions by where they end. Throws if a mention is still open.
  Entities finish(const std::string& file);
  /// The `(n+d)` marks that were passed over.
  [[nodiscard]] const std::vector<std::string>& discarded() const { return discarded_; }

 private:
  struct Opening {
    int token;
    std::size_t line;
  };
  struct Chain {
    std::string id;
    std::vector<Opening> open;
    Entity mentions;
  };
  Chain& chain(std::string_view id);

  std::unordered_map<std::string, int> index_;
  std::vector<Chain> chains_;
  std::vector<std::string> discarded_;
};

}  // namespace reconcile
