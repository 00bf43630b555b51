#include "reconcile/accurate/inputs.h"

#include <bit>

namespace reconcile::accurate {
namespace {

bool clings_to_last(WordId word) {
  return is_any(word, "."_w, ","_w, ";"_w, ":"_w, "?"_w, "!"_w, "%"_w, ")"_w, "]"_w, "..."_w, "n't"_w, "'s"_w, "'re"_w,
                "'ve"_w, "'ll"_w, "'d"_w, "'m"_w, "-"_w, "/"_w);
}

bool clings_to_next(WordId word) { return is_any(word, "("_w, "["_w, "$"_w, "£"_w, "€"_w, "#"_w, "-"_w, "/"_w); }

bool is_double_quote(WordId word) { return is_any(word, "\""_w, "“"_w, "”"_w, "``"_w, "''"_w); }
bool is_single_quote(WordId word) { return is_any(word, "'"_w, "‘"_w, "`"_w); }

/// A curly apostrophe costs the encoder two subwords.
std::string straightened(std::string_view form) { return replaced(form, "’", "'"); }

}  // namespace

std::vector<std::string> spell_words(const Document& document) {
  std::vector<std::string> spellings;
  bool clings = true;
  for (int token = 0; token < document.size(); ++token) {
    const WordId word = document.words[token];
    const bool is_quote = is_double_quote(word) || is_single_quote(word);
    const bool opens = is_quote && (document.tags[token] == Tag::open_quote || is_any(word, "“"_w, "``"_w, "‘"_w));
    clings = clings || clings_to_last(word) || (is_quote && !opens);
    spellings.emplace_back(clings ? "" : " ") += is_double_quote(word) ? "\""
                                                 : is_quote            ? "'"
                                                                       : straightened(document.form(token));
    clings = opens || clings_to_next(word);
  }
  return spellings;
}

bool has_movable_boundaries(const ranker::DocumentFeatures& described, int mention) {
  const Profile& profile = described.mentions[mention];
  return described.source == MentionSource::predicted && !profile.is_pronoun() &&
         profile.root - profile.range.begin < start_places && profile.range.last() - profile.root < end_places;
}

BoundaryFeatures boundary_features(const ranker::DocumentFeatures& described, int mention, int place) {
  const Context& context = described.context;
  const Tree& tree = context.tree;
  const Profile& profile = described.mentions[mention];
  const int token = boundary_token(profile, place);
  if (!context.document.sentences[profile.sentence].contains(token)) return {};

  const bool is_end = place >= start_places;
  const int outside = token + (is_end ? 1 : -1);
  const auto edge = [&](TokenRange range) { return is_end ? range.last() : range.begin; };
  const int chosen = edge(profile.range);
  const int side = token == chosen ? 0 : (token > chosen) == is_end ? 1 : 2;
  // The highest word whose phrase has its edge here.
  int phrase = token;
  while (tree.head(phrase) != nothing && edge(tree.extent(tree.head(phrase))) == token) phrase = tree.head(phrase);
  const bool cuts_name = outside >= 0 && outside < context.document.size() && context.name_of[token] != nothing &&
                         context.name_of[token] == context.name_of[outside];

  const auto of = [](auto value) { return static_cast<WordId>(value); };
  const auto magnitude = [&](int value) { return of(std::bit_width(of(std::abs(value)))); };
  const std::array<WordId, std::tuple_size_v<BoundaryFeatures>> values{
      mix(mix(side, of(described.facts[mention].span_probability * 5)),
          context.document.predicted.has(Layer::dependencies)),
      mix(magnitude(token - profile.root), profile.is_coordination),
      mix(mix(magnitude(token - chosen), side), cuts_name),
      of(context.tag(token)),
      of(context.tag(outside)),
      mix(of(tree.relation(phrase)), tree.head(phrase) == profile.root),
      mix(mix(tree.dominates(profile.root, token), edge(tree.extent(profile.root)) == token), side)};
  BoundaryFeatures features{};
  for (int i = 0; i < count(values); ++i)
    features[i] = static_cast<std::int16_t>(1 + mix(values[i], 2 * i + (is_end ? 1 : 0)) % (boundary_feature_rows - 1));
  return features;
}

}  // namespace reconcile::accurate
