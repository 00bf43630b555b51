#include "reconcile/ranker/spans.h"

#include <bit>
#include <cmath>

#include "reconcile/mentions/extractor.h"
#include "reconcile/syntax/noun_phrases.h"

namespace reconcile::ranker {
namespace {

enum Source : unsigned { subtree = 1, constituent = 2, named = 4, lone_word = 8, trimmed = 16 };

/// Only a list that runs on for pages has a longer noun phrase.
constexpr int longest_span = 80;

struct Option {
  HeadKey head_key;
  TokenRange range;
  unsigned sources = 0;
};

/// "That" and "this" often stand for what the sentence before has said, which OntoNotes marks on its verb.
bool is_followed_by_demonstrative(const Context& context, int sentence) {
  if (sentence + 1 == count(context.document.sentences)) return false;
  const TokenRange next = context.document.sentences[sentence + 1];
  for (int token = next.begin; token < std::min(next.end, next.begin + 8); ++token) {
    if (is_any(context.word(token), "this"_w, "that"_w) && context.tag(token) == Tag::DT) return true;
  }
  return false;
}

/// Whether "this" or "that" follows a verb closely, or a noun of the same stem does.
bool may_be_taken_up(const Context& context, int verb) {
  constexpr int demonstrative_reach = 30;
  constexpr int noun_reach = 80;
  constexpr std::size_t stem_size = 4;
  const Document& document = context.document;
  const std::string_view stem = document.form(verb).substr(0, stem_size);
  const bool heads_clause = is_any(context.tree.relation(verb), Relation::root, Relation::conj, Relation::ccomp,
                                   Relation::parataxis, Relation::advcl, Relation::xcomp);
  for (int token = verb + 2; token < std::min(document.size(), verb + noun_reach); ++token) {
    if (is_noun(context.tag(token)) && stem.size() == stem_size && document.form(token).starts_with(stem)) return true;
    if (heads_clause && token < verb + demonstrative_reach && is_any(context.word(token), "this"_w, "that"_w) &&
        context.tag(token) == Tag::DT && !context.tree.dominates(verb, token)) {
      return true;
    }
  }
  return false;
}

bool is_wide_candidate(const Context& context, int token) {
  const Tag tag = context.tag(token);
  const Relation relation = context.tree.relation(token);
  if (context.tree.has_child(token, Relation::det, Relation::nmod_poss)) return true;
  if (is_verb(tag)) return !is_any(relation, Relation::cop, Relation::aux) && may_be_taken_up(context, token);
  const bool is_year = tag == Tag::CD && context.document.form(token).size() == 4;
  return is_year || (is_noun(tag) && relation != Relation::flat && context.name_of[token] == nothing);
}

/// By its spelling too, since taggers slip.
bool may_be_pronoun(const Context& context, int token) {
  const Tag tag = context.tag(token);
  return is_pronoun(tag) || (pronoun_of(context.word(token)) && !is_noun(tag) && context.word(token) != "'s"_w);
}

template <class Add>
void add_head_options(const Context& context, int token, Breadth breadth, Add add) {
  const Document& document = context.document;
  const Tree& tree = context.tree;
  const Tag tag = context.tag(token);
  if (may_be_pronoun(context, token)) add({token, token + 1}, lone_word);
  if (heads_noun_phrase(document, tree, token)) {
    for (const TokenRange span : noun_phrase_spans(document, tree, token)) {
      add(span, subtree);
      const bool has_lead_in = is_adverb(context.tag(span.begin)) || tree.relation(span.begin) == Relation::cc_preconj;
      if (has_lead_in && span.begin < token) add({span.begin + 1, span.end}, trimmed);
    }
  } else if (tree.relation(token) == Relation::compound && is_noun(tag) && context.name_of[token] == nothing) {
    add(trim_punctuation(document, tree.extent(token)), lone_word);
  } else if ((is_verb(tag) && tree.head(token) == nothing &&
              is_followed_by_demonstrative(context, context.sentence_of[token])) ||
             (breadth == Breadth::wide && is_wide_candidate(context, token))) {
    add({token, token + 1}, lone_word);
  }
}

/// By head, then outer before inner.
std::vector<Option> find_options(const Context& context, Breadth breadth) {
  const Document& document = context.document;
  std::vector<Option> options;
  const auto add = [&](TokenRange range, Source source) {
    if (range.size() <= longest_span && has_letter_or_digit(document.phrase(range)))
      options.push_back({head_key_of(context, range), range, source});
  };
  for (int token = 0; token < document.size(); ++token) add_head_options(context, token, breadth, add);
  for (const Constituent& node : document.constituents) {
    if (is_any(node.label, Phrase::NP, Phrase::NML, Phrase::NX) && context.tag(node.range.begin) != Tag::EX)
      add(trim_punctuation(document, node.range), constituent);
  }
  for (const auto& [range, type] : document.named_entities) {
    const bool is_modifier = is_numeric(type) || (type == NameType::norp && is_adjective(context.tag(range.last())));
    if (!is_modifier) add(with_possessive(context, trim_punctuation(document, range)), named);
  }
  for (const TokenRange range : names_inside_names(context)) add(range, named);

  std::sort(options.begin(), options.end(), [](const Option& a, const Option& b) {
    return a.head_key != b.head_key ? a.head_key < b.head_key : a.range < b.range;
  });
  std::vector<Option> distinct;
  for (const Option& option : options) {
    if (distinct.empty() || distinct.back().range != option.range) distinct.push_back(option);
    distinct.back().sources |= option.sources;
  }
  return distinct;
}

template <class Visit>
void for_each_head(const std::vector<Option>& options, Visit visit) {
  for (auto first = options.begin(); first != options.end();) {
    const auto end =
        std::find_if(first, options.end(), [&](const Option& option) { return option.head_key != first->head_key; });
    visit(std::span(first, end));
    first = end;
  }
}

FeatureIds features_of(const Context& context, const Option& option, int rank) {
  const Tree& tree = context.tree;
  const auto [begin, end] = option.range;
  const int root = option.head_key.root;
  int kept = nothing;
  int dropped = nothing;
  for (const int child : tree.children(root)) {
    if (child < root || tree.relation(child) == Relation::punct) continue;
    if (child < end) kept = child;
    if (child >= end && dropped == nothing) dropped = child;
  }
  const auto of = [](auto value) { return static_cast<WordId>(value); };
  const auto role = [&](int token) { return token == nothing ? 99 : of(tree.relation(token)); };
  const auto opener = [&](int token) { return token == nothing ? 0 : context.word(tree.extent(token).begin); };
  const WordId syntax = context.document.layers.has(Layer::constituents)      ? 0
                        : context.document.predicted.has(Layer::dependencies) ? 1
                                                                              : 2;
  const WordId head = mix(of(context.tag(root)), of(context.name_type(root)));
  const auto cuts_name = [&](int gap) {
    return gap > 0 && gap < context.document.size() && context.name_of[gap] != nothing &&
           context.name_of[gap] == context.name_of[gap - 1];
  };
  const std::array<WordId, 14> values{mix(mix(option.sources, syntax), rank == 0),
                                      mix(mix(option.sources, head), rank == 0),
                                      mix(mix(role(dropped), syntax), head),
                                      mix(role(dropped), opener(dropped)),
                                      mix(mix(role(kept), syntax), head),
                                      mix(role(kept), opener(kept)),
                                      mix(of(context.tag(begin - 1)), of(context.tag(begin))),
                                      mix(of(context.tag(end - 1)), of(context.tag(end))),
                                      context.word(end),
                                      context.word(begin),
                                      context.word(begin - 1),
                                      mix(std::bit_width(of(end - begin)), syntax),
                                      mix(mix(cuts_name(begin), cuts_name(end)), of(context.name_type(root))),
                                      mix(context.lemmas[root], opener(dropped))};
  FeatureIds features(values.size());
  for (int i = 0; i < count(values); ++i) features[i] = static_cast<std::uint16_t>(mix(values[i], i));
  return features;
}

std::vector<FeatureIds> features_of(const Context& context, std::span<const Option> options) {
  std::vector<FeatureIds> features(options.size());
  for (int rank = 0; rank < count(options); ++rank) features[rank] = features_of(context, options[rank], rank);
  return features;
}

}  // namespace

HeadKey head_key_of(const Context& context, TokenRange range) {
  const int root = root_of(context.document, context.tree, range);
  const int conjunct = context.tree.child(root, Relation::conj);
  return {root, conjunct != nothing && range.contains(conjunct)};
}

void SpanChooser::choose_finder(const Options& config, MentionFinders finders) {
  const MentionFinder& chosen = chosen_finder(config, finders, "learnt");
  finder = chosen.name == "learnt" ? nullptr : &chosen;
}

void SpanChooser::train(const std::vector<Example>& labelled, std::uint64_t seed) {
  std::vector<LinearExample> examples;
  for (const Example& text : labelled) {
    const std::vector<TokenRange> gold = mention_ranges(*text.key);
    for_each_head(find_options(*text.context, breadth), [&](std::span<const Option> options) {
      const auto right = std::ranges::find_if(
          options, [&](const Option& option) { return std::binary_search(gold.begin(), gold.end(), option.range); });
      if (options.size() > 1 && right != options.end())
        examples.push_back({features_of(*text.context, options), static_cast<int>(right - options.begin())});
    });
  }
  model_.train(std::move(examples), {.epochs = 4, .rate = 0.08F}, seed);
}

std::vector<ChosenSpan> SpanChooser::choose(const Context& context) const {
  std::vector<ChosenSpan> chosen;
  if (finder != nullptr) {
    for (const Profile& mention : finder->find(context)) chosen.push_back({mention.range});
    return chosen;
  }
  for_each_head(find_options(context, breadth), [&](std::span<const Option> options) {
    if (options.size() == 1) return chosen.push_back({options[0].range});
    const std::vector<float> scores = model_.probabilities(features_of(context, options));
    const auto best = std::ranges::max_element(scores);
    chosen.push_back({options[best - scores.begin()].range, *best});
  });
  std::sort(chosen.begin(), chosen.end(), [](const ChosenSpan& a, const ChosenSpan& b) { return a.range < b.range; });
  // Brackets cannot show spans that cross, so the later one gives way.
  std::vector<TokenRange> open;
  std::vector<ChosenSpan> nested;
  for (const ChosenSpan& span : chosen) {
    while (!open.empty() && open.back().end <= span.range.begin) open.pop_back();
    if (!open.empty() && !open.back().contains(span.range)) continue;
    open.push_back(span.range);
    nested.push_back(span);
  }
  return nested;
}

}  // namespace reconcile::ranker
