#include "curriculum.h"

#include <deque>
#include <map>

#include "reconcile/core/parallel.h"

namespace reconcile::ranker {
namespace {

// The chance that an epoch uses a document in each of these ways.
constexpr float supplied_mentions_chance = 0.35F;
constexpr float generated_chance = 0.5F;
constexpr float partial_chance = 0.5F;

/// The record in `others` for each training document that has one.
std::vector<const Record*> companions(const std::vector<Record>& train, const std::vector<Record>& others) {
  std::map<std::string, const Record*> by_name;
  for (const Record& record : others) by_name[short_name(record.document.name)] = &record;
  std::vector<const Record*> found;
  for (const Record& record : train) {
    const Record* other = found.emplace_back(by_name[short_name(record.document.name)]);
    if (other != nullptr && other->document.size() != record.document.size()) {
      throw InputError(other->location, "this document has other words than its copy in the training corpus",
                       "give the same release of both");
    }
  }
  return found;
}

bool has_singletons(const Record& record) {
  return std::ranges::any_of(record.key, [](const Entity& entity) { return entity.size() == 1; });
}

}  // namespace

std::vector<TokenRange> candidate_spans(const Context& context, const SpanChooser& chooser,
                                        const std::vector<TokenRange>* referring) {
  Entity spans;
  for (const TokenRange range : context.document.given_mentions) spans.push_back({range});
  if (referring == nullptr) {
    for (const ChosenSpan& span : chooser.choose(context)) spans.push_back({span.range});
  } else {
    for (const TokenRange range : *referring) spans.push_back({range});
  }
  return mention_ranges({spans});
}

ExtraData ExtraData::from(const Options& options) {
  return {options.paths("other_layers"), options.paths("all_mentions"), options.paths("generated"),
          options.paths("partial"), options.paths("jackknife")};
}

Curriculum::Curriculum(const TrainingData& data, const ExtraData& extra, const Lexicon& lexicon)
    : data_(data),
      lexicon_(lexicon),
      other_layers_(data.read(extra.other_layers, Depth::all_layers)),
      generated_(data.read(extra.generated, Depth::all_layers)),
      partial_(data.read(extra.partial, Depth::all_layers)) {
  const std::vector<Record> all_mentions = data.read(extra.all_mentions, Depth::coreference);
  const std::vector<const Record*> with_singletons = companions(data.train, all_mentions);
  const std::vector<const Record*> others = companions(data.train, other_layers_);
  std::vector<Document> reannotated = data.reannotate(data.train, extra.jackknife);
  const bool key_has_singletons = 2 * std::ranges::count_if(data.train, has_singletons) > count(data.train);
  for (int i = 0; i < count(data.train); ++i) {
    documents_.push_back({&data.train[i], std::move(reannotated[i]), others[i]});
    const Record* marked = with_singletons[i] != nullptr ? with_singletons[i]
                           : key_has_singletons          ? &data.train[i]
                                                         : nullptr;
    if (marked != nullptr) documents_.back().referring = mention_ranges(marked->key);
  }
}

void Curriculum::teach_spans(SpanChooser& chooser) const {
  std::deque<Context> contexts;
  std::vector<SpanChooser::Lesson> lessons;
  for (const Views& views : documents_) {
    for (const Document* document :
         {&views.own->document, &views.reannotated, views.other == nullptr ? nullptr : &views.other->document}) {
      if (document != nullptr) lessons.push_back({&contexts.emplace_back(*document, lexicon_), &views.own->key});
    }
  }
  chooser.train(lessons, data_.seed);
}

Example Curriculum::example(const Document& document, const Supervision& supervision, MentionSource source,
                            const SpanChooser& chooser, const WordVectors& vectors) const {
  if (source != MentionSource::candidates)
    return make_example({{document, lexicon_}, chooser, vectors, source}, supervision);
  Document with_candidates = document;
  with_candidates.given_mentions = candidate_spans({document, lexicon_}, chooser, supervision.referring);
  return make_example({{with_candidates, lexicon_}, chooser, vectors, source}, supervision);
}

std::vector<ExampleGroup> Curriculum::examples(const SpanChooser& chooser, const WordVectors& vectors) const {
  constexpr int groups_a_document = 3;
  const int extras = count(generated_) + count(partial_);
  std::vector<ExampleGroup> groups(groups_a_document * documents_.size() + extras);
  parallel_for(count(groups), [&](int i) {
    ExampleGroup& group = groups[i];
    if (i < extras) {
      const bool is_partial = i >= count(generated_);
      const Record& record = is_partial ? partial_[i - count(generated_)] : generated_[i];
      group = {{example(record.document, {record.key, is_partial}, MentionSource::predicted, chooser, vectors)},
               is_partial ? partial_chance : generated_chance,
               false};
      return;
    }
    const Views& views = documents_[(i - extras) / groups_a_document];
    const auto source = static_cast<MentionSource>((i - extras) % groups_a_document);
    const Supervision supervision{views.own->key, false, views.referring ? &*views.referring : nullptr};
    group.chance = source == MentionSource::predicted || source == data_.mentions ? 1 : supplied_mentions_chance;

    group.views.push_back(example(views.reannotated, supervision, source, chooser, vectors));
    group.views.push_back(example(views.own->document, supervision, source, chooser, vectors));
    if (views.other != nullptr && source == MentionSource::predicted)
      group.views.push_back(example(views.other->document, supervision, source, chooser, vectors));
  });
  return groups;
}

}  // namespace reconcile::ranker
