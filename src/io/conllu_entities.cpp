#include "conllu_entities.h"

#include <fmt/format.h>

namespace reconcile::conllu {
namespace {

std::vector<TokenRange> pieces_of(const Mention& mention) {
  std::vector<TokenRange> pieces{mention.range};
  for (const TokenRange gap : mention.gaps) {
    pieces.back().end = gap.begin;
    pieces.push_back({gap.end, mention.range.end});
  }
  return pieces;
}

/// Counted from 1 among the mention's words and empty nodes.
int head_position(const Mention& mention, const std::vector<int>& empty_nodes) {
  const int head_index = mention.head == nothing ? mention.range.last() : mention.head;
  const auto nodes_through = [&](int token) {
    return token + static_cast<int>(std::ranges::upper_bound(empty_nodes, token) - empty_nodes.begin());
  };
  int position = 0;
  for (const TokenRange piece : pieces_of(mention)) {
    if (piece.begin <= head_index)
      position += nodes_through(std::min(piece.last(), head_index)) - nodes_through(piece.begin) + 1;
  }
  return position;
}

}  // namespace

EntityBrackets::EntityBrackets(std::string_view fields) {
  std::vector<std::string_view> names;
  split(fields, '-', names);
  for (int i = 0; i < count(names); ++i) {
    if (is_any(names[i], "eid", "GRP")) id_field_ = i;
    if (names[i] == "head") head_field_ = i;
  }
}

void EntityBrackets::read(std::string_view value, TokenRange node, int empty_node, const Location& where) {
  token_of_node_.push_back(node.size() > 0 ? node.begin : nothing);
  std::vector<std::string_view> fields;
  while (!value.empty()) {
    const bool opens = value.front() == '(';
    if (opens) value.remove_prefix(1);
    const std::size_t end = std::min(value.find_first_of("()"), value.size());
    const bool closes = value.substr(end).starts_with(')');
    split(value.substr(0, end), '-', fields);
    const std::string id(fields[id_field_ < count(fields) ? id_field_ : 0]);
    if (id.empty() || (!opens && !closes)) {
      throw InputError(where, fmt::format("cannot read Entity= at {}", excerpt(value)),
                       "write '(ID' where a mention opens, 'ID)' where it closes, or '(ID)'");
    }
    if (opens) {
      const bool has_head = head_field_ != nothing && head_field_ < count(fields);
      open_[id].push_back({node.begin, count(token_of_node_) - 1,
                           has_head ? parse_number<int>(fields[head_field_]).value_or(0) : 0, where.line});
    }
    if (closes) close(id, node.end, empty_node, where);
    value.remove_prefix(end + (closes ? 1 : 0));
  }
}

void EntityBrackets::close(const std::string& id, int end, int empty_node, const Location& where) {
  std::vector<Opening>& open = open_[id];
  if (open.empty()) {
    throw InputError(where, fmt::format("a mention of entity {} closes but never opened", id),
                     fmt::format("add '({}' to the Entity= of its first word", id));
  }
  const Opening opening = open.back();
  open.pop_back();

  const std::size_t piece_mark = id.find('[');
  const std::string name = id.substr(0, piece_mark);
  const auto [entry, is_new] = entity_index_.try_emplace(name, count(entities_));
  if (is_new) entities_.emplace_back();
  Entity& entity = entities_[entry->second];
  const bool is_piece = piece_mark != std::string::npos;
  const bool continues = is_piece && !id.substr(piece_mark).starts_with("[1/");
  if (!continues) {
    entity.push_back({.range = {opening.token, end}, .empty_node = opening.token == end ? empty_node : 0});
    if (is_piece) unfinished_[name] = count(entity) - 1;
  } else if (!unfinished_.contains(name) || entity[unfinished_[name]].range.end > opening.token) {
    throw InputError(where, fmt::format("piece {} has no piece before it", id), "number a mention's pieces from [1/N]");
  }
  Mention& mention = continues ? entity[unfinished_[name]] : entity.back();
  if (continues && mention.range.end < opening.token) mention.gaps.push_back({mention.range.end, opening.token});
  mention.range.end = end;
  const int earlier = continues ? nodes_in_earlier_pieces_[name] : 0;
  const int nodes = count(token_of_node_) - opening.node;
  if (opening.head > earlier && opening.head - earlier <= nodes)
    mention.head = token_of_node_[opening.node + opening.head - earlier - 1];
  if (is_piece) nodes_in_earlier_pieces_[name] = earlier + nodes;
}

Entities EntityBrackets::finish(const std::string& file) {
  for (const auto& [id, open] : open_) {
    if (open.empty()) continue;
    throw InputError({file, open.back().line}, fmt::format("a mention of entity {} opens and is never closed", id),
                     fmt::format("add '{})' to the Entity= of its last word", id));
  }
  return std::move(entities_);
}

std::vector<std::string> entity_values(const Entities& entities, int tokens, const std::vector<int>& empty_nodes,
                                       std::string_view prefix) {
  struct Piece {
    TokenRange range;
    std::string id;
    int head;
  };
  std::vector<Piece> pieces;
  for (int entity = 0; entity < count(entities); ++entity) {
    for (const Mention& mention : entities[entity]) {
      const std::vector<TokenRange> ranges = pieces_of(mention);
      for (int i = 0; i < count(ranges); ++i) {
        std::string id = fmt::format("{}e{}", prefix, entity + 1);
        if (ranges.size() > 1) id += fmt::format("[{}/{}]", i + 1, ranges.size());
        if (ranges[i].size() > 0) pieces.push_back({ranges[i], id, head_position(mention, empty_nodes)});
      }
    }
  }
  std::stable_sort(pieces.begin(), pieces.end(), [](const Piece& a, const Piece& b) { return a.range < b.range; });

  std::vector<std::string> openings(tokens);
  std::vector<std::string> closings(tokens);
  for (const Piece& piece : pieces) {
    openings[piece.range.begin] += fmt::format("({}--{}{}", piece.id, piece.head, piece.range.size() == 1 ? ")" : "");
    if (piece.range.size() > 1) closings[piece.range.last()].insert(0, piece.id + ")");
  }
  for (int token = 0; token < tokens; ++token) {
    // A closing id right after an unclosed opening would read as part of it.
    const bool leaves_open = std::ranges::count(openings[token], '(') > std::ranges::count(openings[token], ')');
    openings[token].insert(leaves_open ? 0 : openings[token].size(), closings[token]);
  }
  return openings;
}

}  // namespace reconcile::conllu
