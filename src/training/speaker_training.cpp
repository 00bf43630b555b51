#include "reconcile/training/speaker_training.h"

#include <deque>
#include <map>

#include "reconcile/core/log.h"
#include "reconcile/core/parallel.h"
#include "reconcile/models/model.h"
#include "reconcile/speakers/attribution.h"

namespace reconcile {
namespace {

using namespace speakers;

/// A document as the speaker model sees it, with the true people of its turns as our own entities.
class LabelledDialogue {
 public:
  LabelledDialogue(Record record, const Model& resolver)
      : record_(annotated(std::move(record))),
        context_(record_.document, built_in_lexicon()),
        linked_(context_, resolver.resolve(record_.document, {.stops_before_speakers = true}).entities),
        speeches_(context_, linked_.mentions, find_speech_spans(context_)),
        people_(describe_people(speeches_, linked_.linking)),
        dialogue_(speeches_, linked_.linking, people_, nothing) {
    std::map<int, int> mention_at;
    for (int m = 0; m < count(linked_.mentions); ++m) mention_at[linked_.mentions[m].root] = m;
    std::map<int, int> chain_at;
    std::vector<int> ours;
    for (const Entity& chain : record_.key) {
      std::map<int, int> votes;
      for (const Mention& mention : chain) {
        if (mention.range.size() == 0) continue;
        const auto found = mention_at.find(root_of(record_.document, context_.tree, mention.range));
        if (found == mention_at.end()) continue;
        chain_at[found->second] = count(ours);
        const Profile& profile = linked_.mentions[found->second];
        if (!speeches_.is_party(found->second))
          votes[linked_.linking.entity_of[found->second]] += profile.is_proper ? 8 : profile.is_pronoun() ? 1 : 3;
      }
      const auto best = std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; });
      ours.push_back(best == votes.end() ? nothing : best->first);
    }
    for (int turn = 0; turn < dialogue_.size(); ++turn) label(dialogue_.speech_number(turn), chain_at, ours);
  }

  [[nodiscard]] std::vector<std::vector<Step>> conversations() const {
    std::vector<std::vector<Step>> found;
    for (const TokenRange run : dialogue_.conversations()) {
      // In pieces, so that the weights move often.
      constexpr int longest_piece = 40;
      for (int turn = run.begin; turn < run.end; ++turn) {
        if ((turn - run.begin) % longest_piece == 0) found.emplace_back();
        found.back().push_back(with_label(dialogue_.speaker_step(turn), speakers_[turn]));
      }
    }
    std::erase_if(found,
                  [](const auto& steps) { return std::ranges::count(steps, nothing, &Step::right) == count(steps); });
    return found;
  }

  [[nodiscard]] std::vector<LinearExample> addressee_examples(const SpeakerModel& model) const {
    std::vector<int> found;
    for (const Attribution& attribution : model.find_speakers(dialogue_)) found.push_back(attribution.speaker);
    std::vector<LinearExample> examples;
    for (int turn = 0; turn < dialogue_.size(); ++turn) {
      if (!addressees_[turn]) continue;
      Step step = with_label(dialogue_.addressee_step(turn, found), addressees_[turn]);
      if (addressees_[turn] != found[turn]) examples.push_back({std::move(step.of_candidate), step.right});
    }
    return examples;
  }

  /// The turns whose speaker is right and those that have a label, then the same for addressees.
  [[nodiscard]] std::array<int, 4> tally(const SpeakerModel& model) const {
    std::array<int, 4> counts{};
    const std::vector<Attribution> found = model.attribute(speeches_, linked_.linking);
    for (int turn = 0; turn < dialogue_.size(); ++turn) {
      const Attribution& ours = found[dialogue_.speech_number(turn)];
      counts = {counts[0] + (speakers_[turn] == ours.speaker), counts[1] + speakers_[turn].has_value(),
                counts[2] + (addressees_[turn] == ours.addressee), counts[3] + addressees_[turn].has_value()};
    }
    return counts;
  }

 private:
  static Record annotated(Record record) {
    complete_layers(record.document, {Annotate::all});
    return record;
  }

  static Step with_label(Step step, std::optional<int> entity) {
    if (entity)
      step.right = static_cast<int>(std::min(std::ranges::find(step.candidates, *entity), step.candidates.end() - 1) -
                                    step.candidates.begin());
    return step;
  }

  void label(int speech, const std::map<int, int>& chain_at, const std::vector<int>& ours) {
    std::optional<int>& speaker = speakers_.emplace_back();
    std::optional<int>& addressee = addressees_.emplace_back();
    for (const int m : speeches_.mentions_in(speech)) {
      if (speeches_.is_party(m) && chain_at.contains(m))
        (linked_.mentions[m].is(PronounGroup::i) ? speaker : addressee) = ours[chain_at.at(m)];
    }
    for (const Utterance& given : record_.quotations) {
      if (!speeches_.all[speech].range.contains((given.range.begin + given.range.end) / 2)) continue;
      if (given.speaker != nothing && ours[given.speaker] != nothing) speaker = ours[given.speaker];
      if (given.addressee != nothing && ours[given.addressee] != nothing) addressee = ours[given.addressee];
    }
  }

  Record record_;
  Context context_;
  LinkedMentions linked_;
  Speeches speeches_;
  std::vector<Person> people_;
  Dialogue dialogue_;
  std::vector<std::optional<int>> speakers_;
  std::vector<std::optional<int>> addressees_;
};

using Dialogues = std::vector<std::unique_ptr<LabelledDialogue>>;

Dialogues read_dialogues(std::vector<Record> records, const Model& resolver) {
  Dialogues dialogues(records.size());
  parallel_for(count(records),
               [&](int i) { dialogues[i] = std::make_unique<LabelledDialogue>(std::move(records[i]), resolver); });
  return dialogues;
}

std::vector<std::uint32_t> read_nicknames(const std::vector<std::string>& paths) {
  if (paths.empty()) return SpeakerModel::built_in().nicknames;
  std::vector<std::uint32_t> keys;
  std::vector<std::string_view> cells;
  for (const std::string& path : paths) {
    const std::string text = read_text_file(path);
    Location where{path, 1};
    for (std::string_view rest = text; !rest.empty(); ++where.line) {
      split(take_line(rest), ',', cells);
      if (cells.size() == 3)
        keys.push_back(SpeakerModel::nickname_key(word_id(trim(cells[0])), word_id(trim(cells[2]))));
      if (cells.size() != 3 && !trim(cells[0]).empty())
        throw InputError(where, "the row does not have three cells", "write each as: margaret,has_nickname,peggy");
    }
  }
  std::ranges::sort(keys);
  return keys;
}

std::string report(const Dialogues& dev, const SpeakerModel& model) {
  std::array<int, 4> total{};
  for (const auto& dialogue : dev) std::ranges::transform(dialogue->tally(model), total, total.begin(), std::plus());
  return fmt::format("speakers {:.1f}% of {}, addressees {:.1f}% of {}\n", 100.0 * total[0] / std::max(total[1], 1),
                     total[1], 100.0 * total[2] / std::max(total[3], 1), total[3]);
}

}  // namespace

SpeakerSetup::SpeakerSetup(const Options& config) : corpus(config) {
  const Options section = config.section("speaker_training");
  settings = {section.integer("epochs", 3, 1, 1000), static_cast<float>(section.number("rate", 0.1, 1e-6, 10)),
              static_cast<float>(section.number("l2", 0.01, 0, 10))};
  repeats = section.integer("repeats", 3, 1, 100);
  masked = config.section("data").paths("masked");
  nicknames = config.section("data").paths("nicknames");
  saved_config = finish_config(config);
}

TrainedFile train_speaker_file(const SpeakerSetup& setup, const InputOptions& input) {
  SpeakerModel model{.nicknames = read_nicknames(setup.nicknames)};
  const Model resolver = Model::open("default");
  Splits splits = read_splits(setup.corpus, input);
  const Dialogues train = read_dialogues(std::move(splits.train), resolver);
  const Dialogues masked = read_dialogues(
      setup.masked.empty() ? std::vector<Record>() : read_corpus(setup.masked, {}, Depth::all_layers), resolver);
  const auto each_document = [&](auto visit) {
    for (const auto& dialogue : train) visit(*dialogue, setup.repeats);
    for (const auto& dialogue : masked) visit(*dialogue, 1);
  };
  std::deque<std::vector<Step>> conversations;
  std::vector<const std::vector<Step>*> shown;
  each_document([&](const LabelledDialogue& dialogue, int times) {
    for (std::vector<Step>& steps : dialogue.conversations())
      shown.insert(shown.end(), times, &conversations.emplace_back(std::move(steps)));
  });
  if (shown.empty()) {
    throw InputError({join(setup.corpus.train, ", ")}, "no speech in the training documents has a known speaker",
                     "give records with \"quotations\", or chains that hold the \"I\" of a speech");
  }
  log::info("{} conversations", conversations.size());
  train_chain(model.weights, shown, setup.settings, setup.corpus.seed);
  std::vector<LinearExample> examples;
  each_document([&](const LabelledDialogue& dialogue, int times) {
    for (const LinearExample& example : dialogue.addressee_examples(model))
      examples.insert(examples.end(), times, example);
  });
  model.weights.train(std::move(examples), setup.settings, setup.corpus.seed);
  TrainedFile trained{.dev_report = report(read_dialogues(std::move(splits.dev), resolver), model)};
  trained.file.put("training", setup.saved_config);
  trained.file.put("speakers", model);
  add_manifest(trained.file, {"speakers", SpeakerModel::feature_sets()});
  return trained;
}

}  // namespace reconcile
