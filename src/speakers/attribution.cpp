#include "reconcile/speakers/attribution.h"

#include "reconcile/core/parallel.h"
#include "reconcile/core/resources.h"

namespace reconcile::speakers {
namespace {

std::pair<int, float> likeliest(const Step& step, const std::vector<float>& probabilities) {
  const auto best = std::ranges::max_element(probabilities);
  return {step.candidates[best - probabilities.begin()], std::min(*best, 0.9999F)};
}

}  // namespace

const SpeakerModel& SpeakerModel::built_in() {
  static const auto model =
      ModelFile(find_resource("data/models/speakers.model").value_or(""), "speakers").get<SpeakerModel>("speakers");
  return model;
}

std::vector<Attribution> SpeakerModel::find_speakers(const Dialogue& dialogue) const {
  // A play of thousands of turns is decided in pieces that overlap, which bounds the memory.
  constexpr int longest_piece = 400;
  constexpr int overlap = 20;
  std::vector<std::pair<TokenRange, TokenRange>> pieces;
  for (const TokenRange run : dialogue.conversations()) {
    for (int begin = run.begin; begin < run.end; begin += longest_piece) {
      pieces.emplace_back(
          TokenRange{begin, std::min(run.end, begin + longest_piece)},
          TokenRange{std::max(run.begin, begin - overlap), std::min(run.end, begin + longest_piece + overlap)});
    }
  }
  std::vector<Attribution> found(dialogue.size());
  parallel_for(count(pieces), [&](int piece) {
    const auto [kept, seen] = pieces[piece];
    std::vector<Step> steps;
    for (int turn = seen.begin; turn < seen.end; ++turn) steps.push_back(dialogue.speaker_step(turn));
    const std::vector<Beliefs> beliefs = infer(weights, steps);
    for (int turn = kept.begin; turn < kept.end; ++turn) {
      const Step& step = steps[turn - seen.begin];
      std::vector<float> chances = beliefs[turn - seen.begin].of_candidate;
      // Ruled out only here: inside the chain it hands whole conversations to a "she" who has no name.
      for (int i = 0; i < count(chances); ++i) {
        if (dialogue.contradicts_tag(turn, step.candidates[i])) chances[i] = 0;
      }
      std::tie(found[turn].speaker, found[turn].speaker_probability) = likeliest(step, chances);
    }
  });
  return found;
}

std::vector<Attribution> SpeakerModel::attribute(const Speeches& speeches, Linking linking) const {
  std::vector<Attribution> all(speeches.all.size());
  if (all.empty()) return all;
  const std::vector<Person> people = describe_people(speeches, linking);
  for (int parent = nothing; parent < count(all); ++parent) {
    if (speeches.speeches_in(parent).empty()) continue;
    for (const int m : speeches.mentions_in(parent)) {
      if (!speeches.is_party(m)) continue;
      const int party = speeches.mentions[m].is(PronounGroup::i) ? all[parent].speaker : all[parent].addressee;
      if (party != nothing) linking.entity_of[m] = party;
    }
    const Dialogue dialogue(speeches, linking, people, parent);
    const std::vector<Attribution> found = find_speakers(dialogue);
    std::vector<int> speakers(found.size());
    std::ranges::transform(found, speakers.begin(), &Attribution::speaker);
    parallel_for(dialogue.size(), [&](int turn) {
      Attribution& attribution = all[dialogue.speech_number(turn)] = found[turn];
      const Step step = dialogue.addressee_step(turn, speakers);
      std::tie(attribution.addressee, attribution.addressee_probability) =
          likeliest(step, weights.probabilities(step.of_candidate));
    });
  }
  return all;
}

LinkedMentions::LinkedMentions(const Context& context, const Entities& entities) {
  const std::vector<TokenRange> ranges = mention_ranges(entities);
  mentions = describe_mentions(context, ranges);
  linking.entity_of.assign(ranges.size(), nothing);
  linking.probability.resize(ranges.size());
  for (const Entity& entity : entities) {
    int first = nothing;
    for (const Mention& mention : entity) {
      const auto m = static_cast<int>(std::lower_bound(ranges.begin(), ranges.end(), mention.range) - ranges.begin());
      if (mention.range.size() == 0 || linking.entity_of[m] != nothing) continue;
      linking.entity_of[m] = first = first == nothing ? m : first;
      linking.probability[m] = mention.probability.value_or(first == m ? 0 : 1);
    }
  }
}

std::vector<Utterance> attribute_among(const Context& context, const Entities& entities) {
  std::vector<Speech> spans = find_speech_spans(context);
  if (spans.empty()) return {};
  const LinkedMentions linked(context, entities);
  const Speeches speeches(context, linked.mentions, std::move(spans));
  const std::vector<int> place_of = entity_of_each(ranges_of(linked.mentions), entities);
  const auto place = [&](int entity) { return entity == nothing ? nothing : place_of[entity]; };
  std::vector<Utterance> quotations;
  for (const Attribution& found : SpeakerModel::built_in().attribute(speeches, linked.linking))
    quotations.push_back({speeches.all[quotations.size()].range, place(found.speaker), place(found.addressee),
                          found.speaker_probability});
  return quotations;
}

}  // namespace reconcile::speakers
