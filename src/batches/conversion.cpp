#include "reconcile/batches/conversion.h"

#include "reconcile/core/json.h"
#include "reconcile/core/log.h"
#include "reconcile/mentions/profile.h"
#include "reconcile/models/layers.h"
#include "reconcile/models/model.h"
#include "reconcile/speakers/attribution.h"

namespace reconcile {
namespace {

Entities expressible(const Record& record, Format format) {
  const bool uses_brackets = info(format).framing == Framing::columns;
  int unspoken = 0;
  int in_pieces = 0;
  int crossing = 0;
  Entities entities = response_of(record);
  sort_entities(entities);
  for (Entity& entity : entities) {
    Entity kept;
    std::vector<TokenRange> open;
    for (Mention& mention : entity) {
      std::erase_if(open, [&](TokenRange earlier) { return earlier.end <= mention.range.begin; });
      if (mention.range.size() == 0) {
        ++unspoken;
      } else if (uses_brackets &&
                 std::ranges::any_of(open, [&](TokenRange earlier) { return earlier.crosses(mention.range); })) {
        ++crossing;
      } else {
        in_pieces += !is_any(format, Format::conllu, Format::brat) && !std::exchange(mention.gaps, {}).empty() ? 1 : 0;
        open.push_back(kept.emplace_back(mention).range);
      }
    }
    entity = std::move(kept);
  }
  const auto warn = [&](int mentions, std::string_view what) {
    if (mentions > 0)
      log::warn("{}: {} cannot express {} mention(s) {}", record.location.str(), info(format).name, mentions, what);
  };
  warn(unspoken, "on empty nodes; they are left out");
  warn(crossing, "that cross another of their entity; they are left out");
  warn(in_pieces, "in several pieces; each is written as one span");
  sort_entities(entities);
  return entities;
}

/// Gives mentions the types and names that a resolver would.
void describe(const Document& document, Entities& entities) {
  const Context context(document, built_in_lexicon());
  const std::vector<TokenRange> ranges = mention_ranges(entities);
  const Profiles profiles = describe_mentions(context, ranges);
  for (Entity& entity : entities) {
    for (Mention& mention : entity)
      mention = profiles[std::lower_bound(ranges.begin(), ranges.end(), mention.range) - ranges.begin()].mention();
  }
}

/// The record's own if it has them, with its people as places in `entities`. Otherwise they are predicted.
std::vector<Utterance> quotations_of(const Record& record, const Entities& entities) {
  if (record.quotations.empty()) return speakers::attribute_among({record.document, built_in_lexicon()}, entities);
  std::vector<TokenRange> firsts;
  for (const Entity& entity : record.key) firsts.push_back(entity.empty() ? TokenRange{} : entity[0].range);
  const std::vector<int> place_of = entity_of_each(firsts, entities);
  std::vector<Utterance> quotations = record.quotations;
  for (Utterance& quotation : quotations) {
    for (int* person : {&quotation.speaker, &quotation.addressee})
      *person = *person == nothing ? nothing : place_of[*person];
  }
  return quotations;
}

}  // namespace

std::string convert_record(Record& record, Format format, const WriteOptions& options) {
  parse_record(record, Depth::all_layers);
  const bool has_words = info(format).lists_words;
  const bool needs_name = format == Format::conll && record.is_unnamed && record.is_one_of_many;
  if (format == record.format && has_words && !record.is_dialect && !needs_name)
    return record.source + (record.source.ends_with('\n') ? "" : "\n");
  Entities entities = expressible(record, format);
  if (format == Format::brat) return write_record(record, {std::move(entities)}, format, options);
  if (!has_words) {
    complete_layers(record.document);
    describe(record.document, entities);
  } else if (!record.document.layers.has(Layer::sentences)) {
    built_in_annotator().annotate(record.document, {Layer::sentences});
  }
  Resolution found{std::move(entities)};
  if (shows_quotations(format, options)) found.quotations = quotations_of(record, found.entities);
  std::string written = write_record(record, found, format, options);
  if (format != Format::jsonl || record.format != Format::jsonl || record.key.empty()) return written;
  // The record's own entities may hold more than we read of them.
  Json own = parse_json(record.source, record.location);
  if (!own.contains("entities") || (options.with(ExtraField::quotations) && record.quotations.empty())) return written;
  for (const ExtraField field : {ExtraField::resolved, ExtraField::edits}) {
    const std::string key(extra_field_names[field]);
    if (options.with(field)) own[key] = parse_json(written, record.location)[key];
  }
  return own.dump() + "\n";
}

}  // namespace reconcile
