#include "alignment.h"

#include <fmt/format.h>

#include <tuple>

namespace reconcile {
namespace {

/// For each response token, the key positions where it begins and ends, or `nothing`.
using TokenMap = std::vector<TokenRange>;
constexpr TokenRange unmapped{nothing, nothing};

/// Files made for scoring alone often have one placeholder for every word.
bool has_words(const Document& document) {
  return std::ranges::any_of(document.words, [&](WordId word) { return word != document.words[0]; });
}

/// The text without spaces, and where each token ends in it.
std::pair<std::string, std::vector<std::size_t>> squeeze(const Document& document, bool as_written) {
  std::string text;
  std::vector<std::size_t> boundaries{0};
  for (int token = 0; token < document.size(); ++token) {
    std::ranges::remove_copy_if(composed(as_written ? document.surface(token) : document.form(token)),
                                std::back_inserter(text), is_ascii_space);
    boundaries.push_back(text.size());
  }
  return {text, boundaries};
}

std::optional<TokenMap> map_by_characters(const Document& key, const Document& response, bool as_written) {
  const auto [key_text, key_boundaries] = squeeze(key, as_written);
  const auto [response_text, response_boundaries] = squeeze(response, as_written);
  if (key_text != response_text) return std::nullopt;
  // The words of a contraction all end where it does.
  const auto position = [&boundaries = key_boundaries](std::size_t offset) {
    const auto found = std::ranges::upper_bound(boundaries, offset) - 1;
    return *found == offset ? static_cast<int>(found - boundaries.begin()) : nothing;
  };
  TokenMap map;
  for (int token = 0; token < response.size(); ++token) {
    map.push_back({position(response_boundaries[token]), position(response_boundaries[token + 1])});
  }
  return map;
}

/// Steps over inserted and deleted words to the nearest place where three in a row agree again.
TokenMap map_by_words(const Document& key, const Document& response) {
  constexpr int max_skip = 200;
  const auto agree = [&](int k, int r) {
    if (k >= key.size() || r >= response.size()) return false;
    const int run = std::min({3, key.size() - k, response.size() - r});
    return std::equal(&key.words[k], &key.words[k] + run, &response.words[r]);
  };
  const auto resume = [&](int k, int r) -> std::pair<int, int> {
    for (int skip = 1; skip <= max_skip; ++skip) {
      for (int in_key = 0; in_key <= skip; ++in_key) {
        if (agree(k + in_key, r + skip - in_key)) return {k + in_key, r + skip - in_key};
      }
    }
    return {key.size(), response.size()};
  };
  TokenMap map(response.size(), unmapped);
  for (int k = 0, r = 0; k < key.size() && r < response.size();) {
    if (key.words[k] == response.words[r]) {
      map[r++] = {k, k + 1};
      ++k;
    } else {
      std::tie(k, r) = resume(k, r);
    }
  }
  return map;
}

Entities move_mentions(Entities entities, const TokenMap& map) {
  int homeless = 0;
  const auto move = [&](TokenRange range) { return TokenRange{map[range.begin].begin, map[range.last()].end}; };
  for (Entity& entity : entities) {
    for (Mention& mention : entity) {
      mention.range = mention.range.size() > 0 ? move(mention.range) : unmapped;
      mention.head = nothing;
      for (TokenRange& gap : mention.gaps) gap = move(gap);
      if (mention.range.begin == nothing || mention.range.end == nothing) mention = {.empty_node = --homeless};
    }
  }
  return entities;
}

std::string first_difference(const Document& key, const Document& response) {
  const auto token = static_cast<int>(std::ranges::mismatch(key.words, response.words).in1 - key.words.begin());
  const auto shown = [&](const Document& side) { return token < side.size() ? excerpt(side.form(token)) : "nothing"; };
  return fmt::format("token {} is {} in the key and {} in the response", token + 1, shown(key), shown(response));
}

}  // namespace

Alignment align(const Document& key, const Document& response, const Entities& response_entities) {
  const bool comparable = has_words(key) && has_words(response);
  if (key.words == response.words || (!comparable && key.size() == response.size())) return {response_entities};
  const std::string sizes = fmt::format("the key has {} tokens and the response {}", key.size(), response.size());
  if (!comparable) {
    TokenMap map(response.size(), unmapped);
    for (int token = 0; token < std::min(key.size(), response.size()); ++token) map[token] = {token, token + 1};
    return {move_mentions(response_entities, map), sizes, "with no words to align, spans are compared by position"};
  }
  for (const bool as_written : {false, true}) {
    if (const auto map = map_by_characters(key, response, as_written)) return {move_mentions(response_entities, *map)};
  }
  if (key.size() == response.size()) {
    return {response_entities, "the words differ: " + first_difference(key, response),
            "spans are compared by position"};
  }
  const TokenMap map = map_by_words(key, response);
  return {move_mentions(response_entities, map), sizes + ": " + first_difference(key, response),
          "spans are compared after aligning the words that agree",
          2 * (response.size() - std::ranges::count(map, unmapped)) >= std::min(key.size(), response.size())};
}

}  // namespace reconcile
