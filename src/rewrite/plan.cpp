#include "plan.h"

#include <cmath>
#include <set>

#include "reconcile/lexicon/pronouns.h"

namespace reconcile::rewriting {
namespace {

class Planner {
 public:
  Planner(const Document& document, const Resolution& found, const RewriteOptions& options, const Namer& namer,
          const Grammar& grammar)
      : document_(document),
        found_(found),
        options_(options),
        namer_(namer),
        grammar_(grammar),
        least_confidence_(options.confidence.value_or(found.rewrite_confidence)),
        unit_of_(index_by_token(options.every == RewriteUnit::sentence ? document.sentences : document.paragraphs,
                                document.size())) {}

  Plan run() {
    for (int place = 0; place < count(found_.entities) + found_.group_bystanders; ++place) plan_entity(place);
    if (wants(RewriteKind::speakers)) plan_speakers_of_turns();
    if (options_.every == RewriteUnit::mention) return std::move(plan_);
    for (auto& [token, replacement] : plan_) {
      const WordId who = replacement.entity == nothing ? word_id(replacement.names[0].given) : replacement.entity;
      replacement.is_named_nearby = !named_in_.emplace(who, unit_of_[token]).second;
    }
    return std::move(plan_);
  }

 private:
  /// An entity's name, and the mention that it is from, if any.
  struct Naming {
    std::vector<Name> names;
    const Mention* mention = nullptr;
  };

  [[nodiscard]] bool wants(RewriteKind kind) const { return std::ranges::count(options_.kinds, kind) > 0; }
  [[nodiscard]] WordId words_of(const Mention& mention) const {
    return mention.label.size() == 0 ? 0 : word_id(on_one_line(document_.phrase(mention.label)));
  }

  [[nodiscard]] Naming own_naming(const Entity& entity) const {
    if (const int known = known_as(entity); known != nothing)
      return {{{.given = document_.known[known].name, .is_proper = true}}};
    Entity usable;
    std::ranges::copy_if(entity, std::back_inserter(usable),
                         [&](const Mention& mention) { return namer_.name_in(mention).has_value(); });
    if (usable.empty()) return {};
    const Mention& named = *std::ranges::find(entity, best_name(document_, usable).range, &Mention::range);
    const std::optional<Name> name = namer_.name_in(named);
    return name ? Naming{{*name}, &named} : Naming{};
  }

  [[nodiscard]] Naming naming_of(const Entity& entity) const {
    if (entity[0].members.empty()) return own_naming(entity);
    Naming group;
    for (const Member& member : entity[0].members) {
      const Naming own = own_naming(found_.party(member.entity));
      if (own.names.empty()) return {};
      group.names.push_back(own.names[0]);
    }
    return group;
  }

  void plan_entity(int place) {
    const Entity& entity = found_.party(place);
    if (entity.empty()) return;
    const auto [names, named] = naming_of(entity);
    if (names.empty()) return;
    const WordId words = named == nullptr ? 0 : words_of(*named);
    // The source is the nearest place where those words refer, and do not say what something is.
    const auto is_source = [&](const Mention& mention) {
      return mention.type != MentionType::pronoun && words_of(mention) == words && !grammar_.is_predicate(mention);
    };
    const auto first_source = named == nullptr ? entity.end() : std::ranges::find_if(entity, is_source);
    const Mention* source = first_source == entity.end() ? named : &*first_source;
    const Mention* last_noun = nullptr;
    int described_until = 0;
    for (const Mention& mention : entity) {
      if (mention.range.size() == 0) continue;
      // Inside a description of its own entity, as in "the man who sold his car", a name would read as someone else.
      const bool is_inside_own = mention.range.begin < described_until;
      if (mention.type != MentionType::pronoun) {
        described_until = std::max(described_until, mention.range.end);
        last_noun = &mention;
        if (named != nullptr && is_source(mention)) source = &mention;
        if (source == &mention || mention.type == MentionType::name)
          named_in_.emplace(place, unit_of_[mention.range.begin]);
      }
      // A pronoun before its name is as sure as the link from that name.
      const float of_name = named != nullptr && mention.range < named->range ? named->probability.value_or(1) : 1;
      if (is_inside_own || std::min(mention.probability.value_or(1), of_name) < options_.threshold) continue;
      Replacement replacement{mention.range, place, names, mention.confidence};
      if (source != nullptr) replacement.source = source->label;
      // The mention's confidence is in the entity's own name, which may not be fit to write.
      if (replacement.confidence && named != nullptr) *replacement.confidence *= named->confidence.value_or(1);
      if (prefers_anchor(mention, replacement)) use_anchor(mention, last_noun, replacement);
      if (!is_sure(replacement.confidence)) continue;
      if (mention.type == MentionType::pronoun ? fits_pronoun(replacement) : fits_description(mention, replacement))
        plan_.emplace(mention.range.begin, std::move(replacement));
    }
  }

  [[nodiscard]] bool is_sure(std::optional<float> confidence) const {
    // As it is shown, so that a user who asks for a value that they have seen gets it.
    return !confidence || std::round(*confidence * 1e4) / 1e4 >= least_confidence_ - 1e-6;
  }

  /// A proper name tells the reader more than the last description does, so it is worth more risk.
  [[nodiscard]] bool prefers_anchor(const Mention& mention, const Replacement& by_name) const {
    const float margin = by_name.names[0].is_proper ? 0.15F : 0;
    return least_confidence_ > 0 && is_sure(mention.anchor_confidence) &&
           (!is_sure(by_name.confidence) || mention.anchor_confidence > by_name.confidence.value_or(1) + margin);
  }

  void use_anchor(const Mention& mention, const Mention* last_noun, Replacement& replacement) const {
    if (last_noun == nullptr || mention.anchor.size() == 0 || !mention.anchor.overlaps(last_noun->range)) return;
    const std::optional<Name> name = namer_.name_in(*last_noun);
    if (!name) return;
    replacement.names = {*name};
    replacement.confidence = mention.anchor_confidence;
    replacement.source = last_noun->label;
  }

  /// Adds the verbs that must change.
  bool fits_pronoun(Replacement& replacement) const {
    const int token = replacement.range.begin;
    const Pronoun pronoun = pronoun_of(document_.words[token]);
    const bool is_speaker = is_any(pronoun.group, PronounGroup::i, PronounGroup::you);
    const auto reads_alike = [&](const Name& name) { return namer_.reads_alike_at(name, token); };
    if (replacement.range.size() != 1 || !pronoun || pronoun.group == PronounGroup::we ||
        !wants(is_speaker ? RewriteKind::speakers : RewriteKind::pronouns) || pronoun.form == PronounForm::reflexive ||
        document_.contracted_words.contains(token) || grammar_.is_inside_word(token) ||
        !std::ranges::all_of(replacement.names, reads_alike))
      return false;
    const bool is_list = replacement.names.size() > 1 || replacement.names[0].is_list;
    const bool is_plural = is_list || replacement.names[0].is_plural;
    if (is_speaker && (is_plural || !replacement.names[0].is_proper)) return false;
    if (options_.style == RewriteStyle::gloss) return true;
    if (grammar_.is_fixed_phrase(token, is_list) || !grammar_.contracted_verb(token) ||
        (!is_plural && grammar_.needs_plural(token)))
      return false;
    if (!is_speaker || pronoun.form == PronounForm::possessive) return true;
    std::optional<std::map<int, std::string>> verbs = grammar_.verbs_for_name(token);
    if (verbs) replacement.verbs = std::move(*verbs);
    return verbs.has_value();
  }

  /// "The company", with nothing after its noun, for an entity that has a proper name.
  bool fits_description(const Mention& mention, Replacement& replacement) const {
    const TokenRange label = mention.label;
    if (!wants(RewriteKind::descriptions) || mention.type != MentionType::nominal || label.size() < 2 ||
        label.begin != mention.range.begin)
      return false;
    const int end = mention.range.end - (document_.tags[mention.range.last()] == Tag::POS ? 1 : 0);
    const Name& name = replacement.names[0];
    replacement.range = label;
    return label.end == end && name.is_proper && name.is_plural == is_plural_noun(document_.tags[label.last()]) &&
           is_any(document_.words[label.begin], "the"_w, "this"_w, "that"_w, "these"_w, "those"_w) &&
           !grammar_.describes(mention);
  }

  /// Speakers may be given beside the text, which then has no words to name them by.
  void plan_speakers_of_turns() {
    for (int place = 0; place < count(found_.entities); ++place) {
      for (const Mention& mention : found_.entities[place]) plan_speaker(mention.range, place);
    }
    for (int token = 0; token < document_.size(); ++token) plan_speaker({token, token + 1}, nothing);
  }

  void plan_speaker(TokenRange range, int place) {
    const int token = range.begin;
    if (range.size() != 1 || pronoun_of(document_.words[token]).group != PronounGroup::i ||
        !is_pronoun(document_.tags[token]) || namer_.speaker_at(token).empty())
      return;
    Replacement replacement{range, place, {{.given = std::string(namer_.speaker_at(token)), .is_proper = true}}, 1};
    if (fits_pronoun(replacement)) plan_.emplace(token, std::move(replacement));
  }

  const Document& document_;
  const Resolution& found_;
  const RewriteOptions& options_;
  const Namer& namer_;
  const Grammar& grammar_;
  double least_confidence_;
  std::vector<int> unit_of_;
  std::set<std::pair<WordId, int>> named_in_;  ///< Each entity, with the sentences or paragraphs that name it.
  Plan plan_;
};

}  // namespace

Plan plan_replacements(const Document& document, const Resolution& found, const RewriteOptions& options,
                       const Namer& namer, const Grammar& grammar) {
  return Planner(document, found, options, namer, grammar).run();
}

}  // namespace reconcile::rewriting
