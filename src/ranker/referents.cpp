#include "entity_history.h"
#include "reconcile/core/resources.h"

namespace reconcile::ranker {
namespace {

constexpr int most_by_salience = 4;
constexpr float least_share = 0.002F;

/// An entity that a mention may mean.
struct Referent {
  int entity = nothing;
  float share = 0;  ///< The ranker's probability for its mentions together.
  float on_nouns = 0;
  float trusted = 0;       ///< The same, with each mention's part cut by the doubt that it belongs here.
  float as_predicate = 0;  ///< The probability for phrases that describe it, as in "Ann is a clever girl".
  int likeliest = nothing;
};

int by_magnitude(int value, int most) { return std::min(static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(value, 0)))), most); }

/// In steps of the log odds.
int by_odds(float probability, float step) {
  constexpr float least = 0.001F;
  const float bounded = std::clamp(probability, least, 1 - least);
  return static_cast<int>(std::floor(std::log(bounded / (1 - bounded)) / step));
}

class ReferentChooser {
 public:
  ReferentChooser(const DocumentFeatures& described, const Ranking& ranking, const Characters& characters, double threshold,
                  ReferentTrace* trace, Links& links)
      : described_(described),
        mentions_(described.mentions),
        ranking_(ranking),
        speeches_(characters.speeches),
        cast_(characters.cast),
        weights_(trace != nullptr ? trace->weights : &characters.referents.weights),
        threshold_(threshold),
        trace_(trace),
        links_(links),
        roles_(described, characters.cast, threshold, links),
        tag_of_(described.size(), nothing),
        trust_(described.size(), 1),
        first_entity_(links.entity_of) {
    for (int s = 0; s < count(links.parties); ++s) {
      if (speeches_.all[s].tag != nothing) tag_of_[speeches_.all[s].tag] = s;
    }
  }

  void run() {
    int chosen_early = nothing;
    for (int m = 0; m < described_.size(); ++m) {
      if (m != chosen_early && is_open(m)) choose(m);
      if (const int owner = roles_.owner_of(m); owner != nothing) {
        if (is_open(owner)) choose(chosen_early = owner);
        roles_.mend(m, owner);
      }
      const int entity = links_.entity_of[m];
      histories_.notice(m, mentions_[m], entity, speeches_.around(m) != nothing, is_person(entity));
    }
  }

 private:
  [[nodiscard]] bool is_person(int entity) const {
    const speakers::Person& person = links_.people[entity];
    return person.as_person > 0 && 2 * person.plurals <= person.mentions;
  }

  [[nodiscard]] bool is_open(int m) const {
    const Profile& mention = mentions_[m];
    if (mention.is_pronoun()) return third_person_index(mention) != nothing && (knob("ALL", 1) || described_.facts[m].kind == he_or_she);
    return knob("DESC", 1) && is_any(described_.facts[m].kind, definite, demonstrative) && mention.animacy == Animacy::animate && !mention.is_proper &&
           mention.number == Number::singular && mention.head == mention.range.last() && cast_.character_of[m] == nothing &&
           !ranking_.choices[m].empty() && subject_described_by(m) == nothing;
  }

  [[nodiscard]] int subject_described_by(int m) const {
    const Profile& predicate = mentions_[m];
    const Tree& tree = described_.context.tree;
    if (predicate.type() != MentionType::nominal || !tree.has_child(predicate.root, Relation::cop) ||
        tree.has_child(predicate.root, Relation::case_marker))
      return nothing;
    const int subject = tree.subject(predicate.root);
    for (int other = m - 1; other >= 0 && mentions_[other].range.begin >= predicate.range.begin - 30; --other) {
      if (mentions_[other].root == subject) return other;
    }
    return nothing;
  }

  /// How likely it is that the entity says or hears the speech that the mention is in.
  [[nodiscard]] float chance_of_party(int m, int entity) const {
    const int s = speeches_.around(m);
    if (s == nothing || links_.parties.empty()) return 0;
    const speakers::Attribution& found = links_.parties[s];
    return found.speaker == entity ? found.speaker_probability : found.addressee == entity ? found.addressee_probability : 0;
  }

  /// Nobody calls themselves "he", nor whoever they are talking to.
  [[nodiscard]] bool may_mean(int m, const EntityConstraints& own, int entity) const {
    const bool is_narrator = links_.people[entity].narrates > 0 && speeches_.around(m) == nothing && mentions_[m].voice.turn == nothing;
    if (chance_of_party(m, entity) > 0.5F || (is_narrator && links_.people[entity].plurals == 0)) return false;
    return entity == links_.entity_of[m] || !links_.constraints[entity].conflicts_with(own);
  }

  Referent& referent(int entity) {
    const auto found = std::ranges::find(referents_, entity, &Referent::entity);
    return found == referents_.end() ? referents_.emplace_back(Referent{entity}) : *found;
  }

  /// Returns the probability that the ranker leaves for a new entity.
  float gather_referents(int m) {
    referents_.clear();
    float unlinked = 1;
    float best = 0;
    for (const auto [antecedent, probability] : ranking_.choices[m]) {
      unlinked -= probability;
      if (probability < least_share / 4) continue;
      Referent& own = referent(links_.entity_of[antecedent]);
      if (own.likeliest == nothing || probability > best) own.likeliest = antecedent;
      best = std::max(best, probability);
      own.share += probability;
      own.on_nouns += mentions_[antecedent].is_pronoun() ? 0 : probability;
      own.trusted += probability * trust_[antecedent];
      if (const int subject = subject_described_by(antecedent); subject != nothing) referent(links_.entity_of[subject]).as_predicate += probability;
    }
    std::erase_if(referents_, [](const Referent& each) { return each.share + each.as_predicate < least_share; });
    if (tag_of_[m] != nothing && links_.parties[tag_of_[m]].speaker != nothing) referent(links_.parties[tag_of_[m]].speaker);
    const EntityConstraints own(described_.context, mentions_[m]);
    const auto is_barred = [&](int entity) { return entity == m || !may_mean(m, own, entity); };
    std::erase_if(referents_, [&](const Referent& each) { return is_barred(each.entity); });
    if (!is_any(described_.facts[m].kind, it, they)) {
      std::vector<std::pair<float, int>> salient;
      for (const int entity : histories_.people()) {
        if (links_.people[entity].nouns == 0 || genders_clash(links_.people[entity].gender(), mentions_[m].gender)) continue;
        History& history = histories_[entity];
        history.fade_to(mentions_[m].range.begin);
        salient.emplace_back((history.lasting + 4 * history.recent) * (links_.people[entity].names > 0 ? 4 : 1), entity);
      }
      std::ranges::sort(salient, std::greater());
      for (int i = 0, added = 0; i < count(salient) && added < most_by_salience; ++i) {
        if (is_barred(salient[i].second)) continue;
        referent(salient[i].second);
        ++added;
      }
    }
    std::ranges::stable_sort(referents_, std::greater(), &Referent::share);
    return unlinked;
  }

  std::vector<FeatureIds> describe(int m, float unlinked) {
    const Profile& mention = mentions_[m];
    const int pronoun = third_person_index(mention);
    const int kind = pronoun == nothing ? 0 : std::max(pronoun, 1);
    const int speech = speeches_.around(m);
    const bool in_speech = speech != nothing;
    float total = unlinked / 4;
    History sums{.recent = 0.05F, .lasting = 0.1F, .talked_of = 0.1F};
    for (const Referent& each : referents_) {
      History& history = histories_[each.entity];
      history.fade_to(mention.range.begin);
      total += each.share;
      if (links_.people[each.entity].nouns == 0) continue;
      sums.recent += history.recent;
      sums.lasting += history.lasting;
      sums.talked_of += history.talked_of;
    }
    std::vector<FeatureIds> options(referents_.size() + 1);
    FeatureIds* features = nullptr;
    const auto add = [&](WordId name, auto... values) {
      ((name = mix(name, static_cast<WordId>(values))), ...);
      features->push_back(static_cast<std::uint32_t>(mix(name, kind) % ReferentModel::buckets));
    };
    const auto words_since = [&](int earlier) { return earlier == nothing ? 15 : by_magnitude((mention.range.begin - mentions_[earlier].range.begin) / 4, 9); };
    const auto sentences_since = [&](int earlier) { return earlier == nothing ? 9 : by_magnitude(mention.sentence - mentions_[earlier].sentence, 4); };
    for (int i = 0; i < count(referents_); ++i) {
      features = &options[i];
      features->reserve(32);
      const Referent& each = referents_[i];
      const speakers::Person& person = links_.people[each.entity];
      const History& history = histories_[each.entity];
      const int sort = person.nouns == 0 ? 0 : person.names == 0 ? 1 : person.names < 3 ? 2 : 3;
      const int coarse = each.share < 0.02F ? 0 : each.share < 0.2F ? 1 : each.share < 0.6F ? 2 : 3;
      add("share"_w, by_odds(each.share, 0.7F));
      add("share of those left"_w, by_odds(each.share / std::max(total, 1e-3F), 1));
      add("trusted"_w, by_odds(each.trusted, 0.7F), sort == 0);
      add("on nouns"_w, by_odds(each.on_nouns, 1.5F), coarse);
      add("rank"_w, std::min(i, 3), each.entity == first_entity_[m]);
      add("sort"_w, sort, coarse, in_speech);
      add("size"_w, sort, by_magnitude(person.mentions, 6), by_magnitude(person.nouns, 3));
      add("predicate"_w, by_odds(each.as_predicate, 2));
      add("party"_w, static_cast<int>(std::ceil(5 * chance_of_party(m, each.entity))));
      if (const int s = tag_of_[m]; s != nothing)
        add("speaker"_w, links_.parties[s].speaker == each.entity ? by_odds(links_.parties[s].speaker_probability, 1) : 99);
      add("recent"_w, by_odds(history.recent / sums.recent, 1), sort > 1);
      add("lasting"_w, by_odds(history.lasting / sums.lasting, 1), sort > 1, in_speech);
      add("talked of"_w, by_odds(history.talked_of / sums.talked_of, 1), in_speech);
      add("last"_w, sentences_since(history.last), coarse);
      add("last noun"_w, words_since(history.last_noun), sort);
      add("last noun and share"_w, words_since(history.last_noun), coarse);
      add("last name"_w, words_since(history.last_name), in_speech);
      add("last subject"_w, sentences_since(history.last_subject), mention.is_subject(), mention.pronoun.form);
      if (pronoun != nothing) {
        const int others = history.pronouns[0] + history.pronouns[1] + history.pronouns[2] + history.pronouns[3] - history.pronouns[pronoun];
        add("pronouns"_w, by_magnitude(history.pronouns[pronoun], 4), others > 0, sort);
      } else {
        add("called so"_w, by_magnitude(histories_.times_called(each.entity, mention.head_word), 3), sort, words_since(history.last_noun) / 2);
        add("head"_w, mention.head_word, sort > 1);
      }
      if (history.last != nothing) {
        const int other = speeches_.around(history.last);
        add("place"_w, in_speech, other != nothing, other == speech, mentions_[history.last].is_pronoun(), coarse);
        add("role"_w, described_.facts[history.last].role, described_.facts[m].role, sentences_since(history.last) > 0);
      }
      if (history.last_noun == nothing) continue;
      const Profile& first = mentions_[history.first_noun];
      const Profile& noun = mentions_[history.last_noun];
      add("first noun"_w, described_.facts[history.first_noun].kind, first.animacy, first.number, sort);
      add("noun"_w, described_.facts[history.last_noun].kind, described_.facts[history.last_noun].role, person.nouns > 1);
      add("agrees"_w, described_.facts[history.last_noun].gender, mention.gender, noun.is_proper, history.pronouns[std::max(pronoun, 0)] > 0);
      add("meaning"_w, noun.meaning->first_class, noun.name_type, noun.number);
      add("is called"_w, speeches_.around(history.last_noun) != nothing && std::ranges::count(speeches_.all[speeches_.around(history.last_noun)].vocatives, history.last_noun) > 0, sort, speeches_.around(history.last_noun) == speech);
      if (pronoun == nothing) add("titled"_w, mention.head_word, first.person.title.kind);
    }
    features = &options.back();
    add("none"_w, by_odds(unlinked, 0.7F));
    add("none left"_w, by_odds(total, 1), in_speech);
    add("none in"_w, mention.head_word, links_.mentions[m].probability.has_value());
    return options;
  }

  void choose(int m) {
    std::vector<FeatureIds> options = describe(m, gather_referents(m));
    const int none = count(referents_);
    auto chosen = static_cast<int>(std::ranges::find(referents_, links_.entity_of[m], &Referent::entity) - referents_.begin());
    float probability = links_.mentions[m].probability.value_or(0);
    if (weights_ != nullptr) {
      const std::vector<float> probabilities = weights_->probabilities(options);
      const int kept = chosen;
      chosen = none == 0 ? none : static_cast<int>(std::max_element(probabilities.begin(), probabilities.end() - 1) - probabilities.begin());
      probability = std::min(probabilities[chosen], 0.9999F);
      if (chosen != kept && probability <= threshold_ * knob("TH", 1)) chosen = kept;
      if (probabilities[chosen] < knob("DROP", 0.1)) chosen = none;
      probability = std::min(probabilities[chosen], 0.9999F);
    }
    trust_[m] = chosen == none ? 1 : probability;
    if (chosen != none && referents_[chosen].entity != links_.entity_of[m]) {
      links_.move(m, referents_[chosen].entity, probability);
    } else if (chosen == none && links_.entity_of[m] != m) {
      links_.move(m, links_.new_entity(), std::nullopt);
      links_.constraints.back() = {described_.context, mentions_[m]};
      links_.people.back() = {.as_person = mentions_[m].animacy == Animacy::animate, .mentions = 1, .nouns = !mentions_[m].is_pronoun()};
    }
    if (trace_ == nullptr) return;
    ReferentTrace::Choice& choice = trace_->choices.emplace_back(ReferentTrace::Choice{m, std::move(options), {}, {}, chosen});
    for (const Referent& each : referents_) {
      choice.entities.push_back(each.entity);
      choice.last_mentions.push_back(histories_[each.entity].last);
    }
  }

  const DocumentFeatures& described_;
  const Profiles& mentions_;
  const Ranking& ranking_;
  const speakers::Speeches& speeches_;
  const Cast& cast_;
  const LinearModel* weights_;
  double threshold_;
  ReferentTrace* trace_;
  Links& links_;
  RoleKeeper roles_;
  Histories histories_;
  std::vector<int> tag_of_;  ///< For each mention, the speech whose tag it is the subject of.
  std::vector<float> trust_;
  const std::vector<int> first_entity_;
  std::vector<Referent> referents_;
};

}  // namespace

const ReferentModel& ReferentModel::built_in() {
  static const auto model = find_resource("data/models/referents.model") ? ModelFile(find_resource("data/models/referents.model").value_or(""), "referents").get<ReferentModel>("referents") : ReferentModel();
  return model;
}

void choose_referents(const DocumentFeatures& described, const Ranking& ranking, const Characters& characters, double threshold,
                      ReferentTrace* trace, Links& links) {
  ReferentChooser(described, ranking, characters, threshold, trace, links).run();
  if (trace == nullptr) return;
  trace->mentions = links.mentions;
  trace->entity_of = links.entity_of;
}

}  // namespace reconcile::ranker
