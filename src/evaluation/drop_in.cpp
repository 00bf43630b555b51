#include "reconcile/evaluation/drop_in.h"

#include <map>

#include "drop_in_reader.h"
#include "reconcile/core/log.h"
#include "reconcile/evaluation/pairing.h"
#include "reconcile/metrics/report.h"

namespace reconcile {
namespace {

constexpr std::array perl_metrics{Metric::muc, Metric::bcub, Metric::ceafm, Metric::ceafe, Metric::blanc};
constexpr int repeats_that_stop_perl = 11;

std::string score_line(const Counts& counts, double f1) {
  const auto part = [](Fraction f) {
    return fmt::format("({:.15g} / {:.15g}) {:.15g}%", f.numerator, f.denominator, truncated_percent(f.value()));
  };
  return fmt::format("Recall: {}\tPrecision: {}\tF1: {:.15g}%\n{}\n", part(counts.recall), part(counts.precision),
                     truncated_percent(f1), std::string(74, '-'));
}

std::string score_line(const Counts& counts) { return score_line(counts, counts.score().f1); }

const Counts& counts_of(const Tally& tally, Metric metric) {
  if (metric == Metric::muc) return tally.muc;
  if (metric == Metric::bcub) return tally.bcub;
  if (metric == Metric::lea) return tally.lea;
  return metric == Metric::ceafm ? tally.ceafm : tally.ceafe;
}

std::string totals(const Tally& tally, Metric metric) {
  const std::string head = "\n====== TOTALS =======\nIdentification of Mentions: " + score_line(tally.mentions);
  if (metric != Metric::blanc) return head + "Coreference: " + score_line(counts_of(tally, metric));
  const Score blanc = tally.score(metric);
  return head + "\nCoreference:\nCoreference links: " + score_line(tally.coreference_links) +
         "Non-coreference links: " + score_line(tally.other_links) +
         "BLANC: " + score_line({{blanc.recall, 1}, {blanc.precision, 1}}, blanc.f1);
}

std::string dump(const BareDocument& document) {
  std::string text = fmt::format("====> {}:\n", document.name);
  for (const std::string& mark : document.discarded) text += fmt::format("Discarded {}\n", mark);
  text += fmt::format("File {}:\n", document.name);
  for (int i = 0; i < count(document.entities); ++i) {
    text += fmt::format("Entity {}:", i);
    for (const Mention& mention : document.entities[i])
      text += fmt::format(" ({},{})", mention.range.begin, mention.range.last());
    text += '\n';
  }
  return text;
}

struct ScoredDocument {
  ScoredDocument(const BareDocument& key_side, const BareDocument& response_side, std::optional<Metric> only)
      : key(key_side), response(response_side) {
    NumberedChains chains = number_mentions(key.entities, response.entities);
    const auto message = [&](std::string_view side, int mention, int old_id, int new_id) {
      const TokenRange range = chains.mentions[mention]->range;
      repeat_messages +=
          fmt::format("Repeated mention in the {}: {}, {} {}{}\n", side, range.begin, range.last(), old_id, new_id);
    };
    // scorer.pl numbers every copy of a key mention.
    std::vector<int> perl_id(chains.mentions.size(), nothing);
    int copies = 0;
    for (const std::vector<int>& chain : chains.key) {
      for (const int mention : chain) {
        if (perl_id[mention] != nothing) message("key", mention, perl_id[mention], copies);
        perl_id[mention] = copies++;
      }
    }
    for (const int mention : remove_repeats(chains.key, chains.response)) {
      message("response", mention, perl_id[mention], perl_id[mention]);
      ++response_repeats;
    }
    tally = score_chains(chains.key, chains.response, only);
    key_repeats = copies - static_cast<int>(tally.mentions.recall.denominator);
  }

  [[nodiscard]] std::string detail(Metric metric, bool was_named) const {
    const std::string title = (metric == Metric::blanc && !was_named ? "" : key.name) + ":\n";
    const std::string dumps = dump(key) + dump(response);
    const double found = tally.mentions.recall.numerator;
    const double in_key = tally.mentions.recall.denominator;
    const double in_response = tally.mentions.precision.denominator;
    return (was_named ? title + dumps : dumps + title) + repeat_messages +
           fmt::format(
               "Total key mentions: {:.0f}\nTotal response mentions: {:.0f}\n"
               "Strictly correct identified mentions: {:.0f}\nPartially correct identified mentions: 0\n"
               "No identified: {:.0f}\nInvented: {:.0f}\n",
               in_key, in_response, found, in_key - found, in_response - found + key_repeats) +
           (metric == Metric::blanc ? "" : score_line(counts_of(tally, metric)));
  }

  const BareDocument& key;
  const BareDocument& response;
  Tally tally;
  std::string repeat_messages;
  int key_repeats = 0;
  int response_repeats = 0;
};

using ByName = std::map<std::string, const BareDocument*>;

/// Of documents with one name scorer.pl uses the last, or the first when the name is on its command line.
ByName index_documents(const std::vector<BareDocument>& documents, const std::optional<std::string>& wanted) {
  ByName index;
  for (const BareDocument& document : documents) {
    if (wanted && document.name != *wanted) continue;
    const auto [entry, is_new] = index.emplace(document.name, &document);
    if (is_new) continue;
    log::warn("{}: document {} is repeated; only the {} copy is scored", document.location.str(),
              excerpt(document.name), wanted ? "first" : "last");
    if (!wanted) entry->second = &document;
  }
  return index;
}

std::vector<ScoredDocument> score_documents(const std::vector<BareDocument>& key,
                                            const std::vector<BareDocument>& response,
                                            const std::optional<std::string>& wanted, std::optional<Metric> only) {
  static const BareDocument absent;
  const ByName keys = index_documents(key, wanted);
  const ByName responses = index_documents(response, wanted);
  if (wanted && keys.empty()) {
    throw InputError({key[0].location.file}, "no document is named " + excerpt(*wanted),
                     "give 'none', or all that follows '#begin document ', such as " + excerpt(key[0].name));
  }
  if (std::ranges::none_of(keys, [&](const auto& entry) { return responses.contains(entry.first); })) {
    throw InputError({response[0].location.file},
                     fmt::format("no documents in common: the key begins with {} and the response with {}",
                                 excerpt(keys.begin()->first), excerpt(response[0].name)),
                     "documents pair by their whole '#begin document' lines");
  }
  std::vector<ScoredDocument> scored;
  for (const BareDocument& document : key) {
    if (!keys.contains(document.name) || keys.at(document.name) != &document) continue;
    const BareDocument& answer = responses.contains(document.name) ? *responses.at(document.name) : absent;
    if (&answer == &absent) {
      log::warn("{}: document {} is missing from the response and counts as empty", document.location.str(),
                excerpt(document.name));
    } else if (answer.lines != document.lines) {
      log::warn(
          "{}: in {}, the key has {} tokens and the response {}; spans are compared by position, so those after "
          "the difference will not match",
          answer.location.str(), excerpt(document.name), document.lines, answer.lines);
    }
    scored.emplace_back(document, answer, only);
  }
  for (const auto& [name, document] : responses) {
    if (!keys.contains(name))
      log::warn("{}: document {} is missing from the key and is not scored", document->location.str(), excerpt(name));
  }
  return scored;
}

}  // namespace

bool is_drop_in_metric(std::string_view metric) {
  const std::optional<Metric> known = metric_names.find(lower_case(metric));
  return lower_case(metric) == "all" || (known && !is_any(*known, Metric::mentions, Metric::conll));
}

std::string drop_in_report(std::string_view metric, const std::string& key_path, const std::string& response_path,
                           const std::optional<std::string>& name) {
  const bool totals_only = name == "none";
  const std::vector<BareDocument> key = read_bare_documents(key_path);
  const std::vector<BareDocument> response = read_bare_documents(response_path);
  const std::optional<Metric> single = metric_names.find(lower_case(metric));
  const std::vector<ScoredDocument> documents =
      score_documents(key, response, totals_only ? std::nullopt : name, single);

  const std::vector<Metric> metrics =
      single ? std::vector{*single} : std::vector(perl_metrics.begin(), perl_metrics.end());
  Tally total;
  int repeats = 0;
  for (const ScoredDocument& document : documents) {
    total += document.tally;
    repeats += document.response_repeats;
  }
  if (repeats * count(metrics) >= repeats_that_stop_perl) {
    log::warn("{}: {} repeated spans, at which scorer.pl gives up; only the first copy of each is scored",
              response_path, repeats);
  }

  std::string report = "version: 8.01\n";
  for (const Metric each : metrics) {
    if (!single) report += fmt::format("\nMETRIC {}:\n", metric_names[each]);
    for (const ScoredDocument& document : documents) {
      report += totals_only ? document.repeat_messages : document.detail(each, name.has_value());
    }
    report += totals(total, each);
  }
  return report;
}

}  // namespace reconcile
