#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "reconcile/core/entities.h"
#include "reconcile/core/error.h"

// CorefUD's `Entity=` notation.
namespace reconcile::conllu {

class EntityBrackets {
 public:
  /// `fields` is the file's `global.Entity`.
  explicit EntityBrackets(std::string_view fields);

  /// Call it for every node. `node` is the word, or for an empty node the empty range where it stands.
  void read(std::string_view value, TokenRange node, int empty_node, const Location& where);
  Entities finish(const std::string& file);

 private:
  struct Opening {
    int token;
    int node;
    int head;  ///< Counted from 1 within the mention; 0 if not given.
    std::size_t line;
  };
  void close(const std::string& id, int end, int empty_node, const Location& where);

  int id_field_ = 0;
  int head_field_ = nothing;
  std::map<std::string, std::vector<Opening>> open_;
  std::unordered_map<std::string, int> entity_index_;
  std::unordered_map<std::string, int> unfinished_;  ///< By entity, its mention that awaits further pieces.
  std::unordered_map<std::string, int> nodes_in_earlier_pieces_;
  std::vector<int> token_of_node_;  ///< `nothing` for an empty node.
  Entities entities_;
};

constexpr std::string_view written_entity_fields = "eid-etype-head-other";

/// Each token's `Entity=` value. Ids begin with `prefix`, since CorefUD wants them unique in a file.
std::vector<std::string> entity_values(const Entities& entities, int tokens, const std::vector<int>& empty_nodes,
                                       std::string_view prefix);

}  // namespace reconcile::conllu
