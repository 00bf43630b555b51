#include "reconcile/ranker/training_views.h"

#include <deque>
#include <map>

#include "reconcile/core/parallel.h"

namespace reconcile::ranker {
namespace {

// The chance that an epoch uses a document in each of these ways.
constexpr float supplied_mentions_chance = 0.35F;
constexpr float generated_chance = 0.5F;
constexpr float partial_chance = 0.5F;

constexpr int groups_a_document = count(mention_source_names.names);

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
  const std::vector<std::string> folders = options.paths("lessons");
  Teaching teaching{options.paths("unlabelled"), options.text("teacher", "accurate")};
  if (!teaching.texts.empty() && folders.size() != 1)
    options.fail("lessons", "must be one folder", "name one in which to keep what the teacher makes of the texts");
  if (!folders.empty()) teaching.folder = folders[0];
  return {options.paths("other_layers"), options.paths("all_mentions"), options.paths("generated"),
          options.paths("partial"),      options.paths("jackknife"),    teaching};
}

TrainingViews::TrainingViews(const TrainingData& data, const ExtraData& extra, const Lexicon& lexicon)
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

void TrainingViews::teach_spans(SpanChooser& chooser) const {
  std::deque<Context> contexts;
  std::vector<SpanChooser::Example> labelled;
  for (const Views& views : documents_) {
    for (const Document* document :
         {&views.own->document, &views.reannotated, views.other == nullptr ? nullptr : &views.other->document}) {
      if (document != nullptr) labelled.push_back({&contexts.emplace_back(*document, lexicon_), &views.own->key});
    }
  }
  chooser.train(labelled, data_.seed);
}

int TrainingViews::size() const { return groups_a_document * count(documents_) + extras(); }

void TrainingViews::for_each_view(const Weights& weights, const std::function<void(const View&)>& visit) const {
  const SpanChooser& chooser = weights.chooser;
  const WordVectors& vectors = *weights.vectors;
  parallel_for(size(), [&](int group) {
    if (group < extras()) {
      const bool is_partial = group >= count(generated_);
      const Record& record = is_partial ? partial_[group - count(generated_)] : generated_[group];
      return visit({group,
                    group,
                    is_partial ? partial_chance : generated_chance,
                    {{record.document, lexicon_}, chooser, vectors, MentionSource::predicted},
                    {.key = record.key, .is_partial = is_partial, .has_true_spans = false},
                    is_partial ? std::string_view(record.location.file) : ""});
    }
    const int number = (group - extras()) / groups_a_document;
    const Views& views = documents_[number];
    const auto source = static_cast<MentionSource>((group - extras()) % groups_a_document);
    const Supervision supervision{views.own->key, false, views.referring ? &*views.referring : nullptr};
    const float chance = source == MentionSource::predicted || source == data_.mentions ? 1 : supplied_mentions_chance;
    const auto show = [&](Document document) {
      if (source == MentionSource::candidates)
        document.given_mentions = candidate_spans({document, lexicon_}, chooser, supervision.referring);
      visit({group, extras() + number, chance, {{document, lexicon_}, chooser, vectors, source}, supervision});
    };
    show(views.reannotated);
    show(views.own->document);
    if (views.other != nullptr && source == MentionSource::predicted) show(views.other->document);
  });
}

std::vector<ExampleGroup> TrainingViews::examples(const Weights& weights) const {
  std::vector<ExampleGroup> groups(size());
  for_each_view(weights, [&](const View& view) {
    ExampleGroup& group = groups[view.group];
    group.views.push_back(make_example(view.described, weights.mention_features, view.supervision));
    group.chance = view.chance;
    group.sets_vocabulary = view.group >= extras();
  });
  return groups;
}

}  // namespace reconcile::ranker
