#include <fmt/format.h>

#include "input.h"
#include "reconcile/core/parallel.h"
#include "reconcile/io/entity_summary.h"
#include "reconcile/metrics/metrics.h"
#include "reconcile/models/resolve_run.h"

namespace reconcile::api {

struct Document::State {
  Record record;
  Resolution found;
  RewriteOptions rewriting;
  std::vector<Entity> entities;
  std::vector<Entity> bystanders;
  std::vector<Quotation> quotations;

  /// Fills the public lists from `found`.
  void describe();

  void fields(auto& archive) {
    archive(record.location.file, record.format, record.source, record.is_one_of_many, record.document,
            record.document.original, record.document.known, found, rewriting);
  }
};

struct Resolver::State {
  Model model;
  ResolveRun run;
  int threads;
};

namespace {

/// A caller has settings where the command line has flags.
Error as_public(const std::exception& error) {
  std::string message = replaced(error.what(), "with --encoder DIR", "as the encoder setting");
  message = replaced(message, "give --encoder ", "give as the encoder setting ");
  message = replaced(message, "to --annotator", "as the annotator setting");
  return Error{replaced(message, "--set: config key", "the setting")};
}

template <class Work>
auto with_public_errors(Work work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw as_public(error);
  } catch (const UsageError& error) {
    throw as_public(error);
  }
}

Entity describe_entity(const reconcile::Document& document, const CodePoints& code_point,
                       const reconcile::Entity& entity, std::size_t id) {
  std::vector<Mention> mentions;
  for (const reconcile::Mention& mention : entity) {
    const Span span = document.original_span(mention.range);
    const auto sentence = std::ranges::upper_bound(document.sentences, mention.range.begin, {}, &TokenRange::end);
    mentions.push_back({std::string(document.original_view(span)), code_point(span.begin), code_point(span.end),
                        span.begin, span.end, static_cast<std::size_t>(mention.range.begin),
                        static_cast<std::size_t>(mention.range.end), std::string(mention_type_names[mention.type]),
                        mention.probability, mention.confidence,
                        static_cast<std::size_t>(sentence - document.sentences.begin())});
    for (const auto& [antecedent, because] : mention.explanation) {
      const Span linked = document.original_span(antecedent);
      mentions.back().antecedent = {code_point(linked.begin), code_point(linked.end)};
      mentions.back().because = because;
    }
  }
  EntitySummary summary(document, entity);
  return {id,
          std::move(summary.name),
          std::move(mentions),
          std::string(summary.type),
          std::move(summary.aliases),
          std::move(summary.pronouns),
          std::move(summary.members),
          std::move(summary.key)};
}

std::optional<std::size_t> id_of(int party) {
  return party == nothing ? std::nullopt : std::optional<std::size_t>(party);
}

RewriteOptions rewriting_of(const Settings& settings) {
  const auto chosen = [](std::string_view setting, const auto& table, const std::string& value) {
    if (const auto found = table.find(value)) return *found;
    throw Error(fmt::format("{} takes {}, not {}", setting, table.choices(), excerpt(value)));
  };
  if (settings.rewrite_confidence && !(*settings.rewrite_confidence >= 0 && *settings.rewrite_confidence <= 1))
    throw Error("a confidence is a number from 0 to 1");
  RewriteOptions options{.confidence = settings.rewrite_confidence,
                         .kinds = {},
                         .style = chosen("rewrite_style", rewrite_style_names, settings.rewrite_style),
                         .every = chosen("rewrite_every", rewrite_unit_names, settings.rewrite_every)};
  for (const std::string& kind : settings.rewrite) options.kinds.push_back(chosen("rewrite", rewrite_kind_names, kind));
  return options;
}

}  // namespace

void Document::State::describe() {
  const CodePoints code_point(record.document.original_text());
  for (int id = 0; id < found.size(); ++id)
    (id < count(found.entities) ? entities : bystanders)
        .push_back(describe_entity(record.document, code_point, found.party(id), id));
  for (const auto& [range, speaker, addressee, probability] : found.listed_quotations()) {
    const Span span = record.document.original_span(range);
    quotations.push_back({code_point(span.begin), code_point(span.end), id_of(speaker), id_of(addressee), probability});
  }
}

const std::vector<Quotation>& Document::quotations() const { return state_->quotations; }
const std::vector<Entity>& Document::bystanders() const { return state_->bystanders; }

const Entity& Document::entity(std::size_t id) const {
  return id < entities().size() ? entities()[id] : bystanders().at(id - entities().size());
}

const std::string& Document::text() const { return state_->record.document.original_text(); }
const std::vector<Entity>& Document::entities() const { return state_->entities; }

std::vector<std::string> Document::tokens() const {
  const reconcile::Document& document = state_->record.document;
  std::vector<std::string> forms(document.size());
  for (int token = 0; token < document.size(); ++token) forms[token] = document.form(token);
  return forms;
}

std::vector<Edit> Document::edits() const {
  const CodePoints code_point(text());
  std::vector<Edit> edits;
  for (const auto& [span, replacement, entity, confidence, source] :
       find_edits(state_->record.document, state_->found, state_->rewriting)) {
    edits.push_back({code_point(span.begin), code_point(span.end), replacement, id_of(entity), confidence});
    if (source) edits.back().source = {code_point(source->begin), code_point(source->end)};
  }
  return edits;
}

std::string Document::write(const std::string& format) const {
  const Format chosen = format_named(format).value_or(Format::text);
  if (info(chosen).write == nullptr) throw Error(excerpt(format) + " is not one of " + join(output_formats(), ", "));
  Record record = state_->record;
  return with_public_errors([&] {
    return opening_of(chosen, record, 0, true) + write_resolved(record, state_->found, chosen, {{}, state_->rewriting});
  });
}

std::string Document::to_bytes() const {
  ModelFile file;
  file.put("document " + version(), *state_, 1);
  return file.bytes();
}

Document Document::from_bytes(const std::string& bytes) {
  try {
    auto state = ModelFile(bytes, "").get<State>("document " + version());
    state.describe();
    Document document;
    document.state_ = std::make_shared<const State>(std::move(state));
    return document;
  } catch (const InputError&) {
    throw Error("the bytes are not a document that this release wrote; resolve the text again");
  }
}

Resolver::Resolver(const std::string& model, const Settings& settings) {
  if (settings.threads < 0) throw Error("threads must be 0, for all cores, or more");
  if (settings.threshold && !(*settings.threshold >= 0 && *settings.threshold <= 1))
    throw Error("a threshold is a number from 0 to 1");
  state_ = with_public_errors([&] {
    auto state =
        std::make_shared<State>(State{Model::open(model, with_encoder({}, settings.encoder)), {}, settings.threads});
    state->run.options.threshold = settings.threshold;
    state->run.options.explains = settings.explain;
    if (!settings.annotator.empty()) state->run.annotation.annotator = open_annotator(settings.annotator);
    if (!settings.names.empty()) state->run.names = std::make_shared<const KnownNames>(read_names_file(settings.names));
    state->run.writing.rewriting = rewriting_of(settings);
    std::optional<Singletons> singletons;
    if (settings.keep_singletons) singletons = *settings.keep_singletons ? Singletons::keep : Singletons::drop;
    state->run.fit_to(state->model, singletons);
    return state;
  });
}

Document Resolver::resolve(const std::string& text) const { return resolve(Input{.text = text}); }

Document Resolver::resolve(const Input& input) const {
  std::variant<Document, Error> result = std::move(resolve_all({input})[0]);
  if (const Error* error = std::get_if<Error>(&result)) throw Error(*error);
  return std::get<Document>(std::move(result));
}

std::vector<std::variant<Document, Error>> Resolver::resolve_all(const std::vector<Input>& inputs) const {
  return resolve_all(inputs, false);
}

std::vector<std::variant<Document, Error>> Resolver::resolve_all(const std::vector<Input>& inputs,
                                                                 const std::atomic<bool>& stop) const {
  std::vector<std::variant<Document, Error>> results(inputs.size());
  const auto resolve_one = [&](int i) {
    const StopScope scope(&stop);
    try {
      if (stop) throw Stopped();
      const auto state = std::make_shared<Document::State>(Document::State{read_input(inputs[i])});
      state->found = resolve_parsed(state_->model, state_->run, state->record, true);
      state->rewriting = state_->run.writing.rewriting;
      state->describe();
      std::get<Document>(results[i]).state_ = state;
    } catch (const InputError& error) {
      results[i] = as_public(error);
    } catch (const Stopped&) {
      results[i] = Error("stopped before it was done");
    }
  };
  with_threads(state_->threads, [&] { parallel_for(count(inputs), resolve_one); });
  return results;
}

std::map<std::string, Score> score(const std::vector<std::pair<Clusters, Clusters>>& documents) {
  Tally total;
  for (const auto& [key, response] : documents) {
    std::map<Range, int> numbers;
    const auto numbered = [&](const Clusters& clusters) {
      Chains chains;
      for (const std::vector<Range>& cluster : clusters) {
        if (!cluster.empty()) chains.emplace_back();
        for (const Range& mention : cluster)
          chains.back().push_back(numbers.try_emplace(mention, count(numbers)).first->second);
      }
      return chains;
    };
    const Chains key_chains = numbered(key);
    total += score_chains(key_chains, numbered(response));
  }
  std::map<std::string, Score> scores;
  for (int metric = 0; metric < count(metric_names.names); ++metric) {
    const auto [recall, precision, f1] = total.score(static_cast<Metric>(metric));
    scores.emplace(metric_names.names[metric], Score{100 * recall, 100 * precision, 100 * f1});
  }
  return scores;
}

std::string version() { return RECONCILE_VERSION; }

}  // namespace reconcile::api
