#include <bit>

#include "reconcile/mentions/relations.h"
#include "reconcile/ranker/sheet.h"

namespace reconcile::ranker {
namespace {

constexpr int near_for_pronoun = 36;
constexpr int near_for_noun = 24;
constexpr int near_when_wide = 50;

/// A value and how many values it could have had. Templates multiply these, so every feature has its own row.
struct Part {
  int value;
  int size;

  Part(bool flag) : value(flag ? 1 : 0), size(2) {}
  Part(Kind kind) : value(kind), size(kinds) {}
  template <class Value>
  Part(Value number, int limit) : value(std::clamp(static_cast<int>(number), 0, limit - 1)), size(limit) {}
};

class Layout {
 public:
  explicit Layout(PairFeatures& features) : features_(features) {}

  template <class... Parts>
  void add(Parts... parts) {
    int row = 0;
    int rows = 1;
    ((row = row * Part(parts).size + Part(parts).value, rows *= Part(parts).size), ...);
    features_[used_++] = static_cast<std::uint16_t>(first_row_ + row);
    first_row_ += rows;
  }

 private:
  PairFeatures& features_;
  int used_ = 0;
  int first_row_ = 0;
};

/// Exact up to 4, then by powers of two.
Part distance(int value, int buckets) {
  return {value < 5 ? value : 2 + static_cast<int>(std::bit_width(static_cast<unsigned>(value))), buckets};
}

Part similarity(const Sheet& sheet, int a, int a_part, int m, int m_part) {
  const int width = sheet.vectors.columns / 3;
  return {10 * dot(sheet.vectors[a] + a_part * width, sheet.vectors[m] + m_part * width, width) + 2, 12};
}

Part speech_kind(Kind kind) {
  return {kind >= first_singular && kind <= second ? 1 + kind - first_singular : kind == person_name ? 4 : 0, 5};
}

/// How many nearer candidates were like this one.
struct Ranks {
  int compatible = 0;
  int compatible_nouns = 0;
  int compatible_subjects = 0;
  int same_lemma = 0;
};

bool are_compatible(const Sheet& sheet, int antecedent, int anaphor) {
  const Profile& a = sheet.mentions[antecedent];
  const Profile& m = sheet.mentions[anaphor];
  return number_agreement(a, m) != Agreement::clash && animacy_agreement(a, m) != Agreement::clash &&
         !genders_clash(sheet.facts[antecedent].gender, sheet.facts[anaphor].gender) &&
         a.is_speech_pronoun() == m.is_speech_pronoun() && !a.range.nests(m.range);
}

/// Pairs that disagree so plainly that scoring them changes nothing.
bool is_hopeless(const Sheet& sheet, int antecedent, int anaphor) {
  const Profile& a = sheet.mentions[antecedent];
  const Profile& m = sheet.mentions[anaphor];
  if (sheet.facts[antecedent].lemma == sheet.facts[anaphor].lemma) return false;
  if (a.is_pronoun() && m.is_pronoun())
    return a.pronoun.group != m.pronoun.group && !a.is_speech_pronoun() && !m.is_speech_pronoun();
  // The name finder's types, and so a name's animacy, are often wrong.
  if (a.is_proper || m.is_proper) return false;
  if (!a.is_pronoun() && !m.is_pronoun() && sheet.facts[anaphor].kind != definite &&
      sheet.facts[anaphor].kind != demonstrative)
    return !a.content.intersects(m.content) && anaphor - antecedent > 4;
  return animacy_agreement(a, m) == Agreement::clash ||
         (number_agreement(a, m) == Agreement::clash && !a.is(PronounGroup::they) && !m.is(PronounGroup::they) &&
          !a.is(PronounGroup::we) && !m.is(PronounGroup::we));
}

void add_strings(const Sheet& sheet, int antecedent, int anaphor, const Ranks& ranks, Layout& layout) {
  const Profile& a = sheet.mentions[antecedent];
  const Profile& m = sheet.mentions[anaphor];
  const Kind kind = sheet.facts[anaphor].kind;
  const bool same_head = a.head_word == m.head_word;
  const bool same_lemma = sheet.facts[antecedent].lemma == sheet.facts[anaphor].lemma;
  const bool are_nouns = !a.is_pronoun() && !m.is_pronoun();
  const int match = a.text == m.text                   ? 5
                    : a.bare_text == m.bare_text       ? 4
                    : a.text_to_head == m.text_to_head ? 3
                    : same_head                        ? 2
                    : same_lemma                       ? 1
                                                       : 0;
  layout.add(Part(match, 6), kind, a.is_proper);
  layout.add(are_nouns && a.content.includes(m.content), are_nouns && m.content.includes(a.content),
             a.content.intersects(m.content), same_lemma, kind);
  layout.add(a.modifiers.empty(), m.modifiers.empty(), a.modifiers.includes(m.modifiers),
             m.modifiers.includes(a.modifiers), same_lemma, a.range.last() > a.head + 1, m.range.last() > m.head + 1,
             m.is_proper);
  const bool are_names = a.is_proper && m.is_proper;
  layout.add(are_nouns && (a.is_proper || m.is_proper) && is_alias(a, m), are_names && is_demonym(a, m),
             a.name_content.nests(m.name_content), a.content.contains(m.head_word), m.content.contains(a.head_word),
             are_names, a.name_type == m.name_type, a.range.nests(m.range), m.name_type == NameType::person);
  layout.add(Part(same_lemma ? 1 + ranks.same_lemma : 0, 5), kind, sheet.facts[antecedent].kind == indefinite);
  const Context& context = sheet.context;
  layout.add(context.word(a.range.begin) == context.word(m.range.begin),
             context.word(a.range.begin - 1) == context.word(m.range.begin - 1),
             context.word(a.range.end) == context.word(m.range.end), same_lemma, kind);

  const Part none(0, 12);
  layout.add(are_nouns && !same_lemma ? similarity(sheet, antecedent, 0, anaphor, 0) : none, Part(kind, verb + 1),
             a.is_proper);
  layout.add(are_nouns ? similarity(sheet, antecedent, 1, anaphor, 1) : none, same_lemma, are_names);
  const Meaning& left = *a.meaning;
  const Meaning& right = *m.meaning;
  const bool compares_senses = are_nouns && !same_lemma && !m.is_name;
  const auto is_instance = [&](Synset sense) { return is_kind_of(context.lexicon, sense, right); };
  layout.add(compares_senses && left.sense_set.intersects(right.sense_set),
             compares_senses && left.ancestors.intersects(right.sense_set),
             compares_senses && std::ranges::any_of(a.named_senses, is_instance),
             left.type != SemanticType::unknown && left.type == right.type, a.is_proper, kind);
}

void add_syntax(const Sheet& sheet, int antecedent, int anaphor, Layout& layout) {
  const Context& context = sheet.context;
  const Tree& tree = context.tree;
  const Profile& a = sheet.mentions[antecedent];
  const Profile& m = sheet.mentions[anaphor];
  const Part form(m.is_pronoun() ? 1 + static_cast<int>(m.pronoun.form) : 0, 4);
  const Part a_role(sheet.facts[antecedent].role, roles);
  const bool together = a.sentence == m.sentence;
  const bool are_governed = a.governor != nothing && m.governor != nothing;
  int construction = 0;
  int reach = 0;
  if (together) {
    construction = in_apposition(context, a, m)                                 ? 1
                   : in_predication(context, a, m)                              ? 2
                   : a.root == m.root                                           ? 3
                   : a.range.contains(m.range)                                  ? 4
                   : are_coarguments(context, a, m)                             ? 5
                   : tree.first_conjunct(a.root) == tree.first_conjunct(m.root) ? 6
                                                                                : 7;
    if (are_governed) {
      reach = a.governor == m.governor              ? 1
              : tree.head(m.governor) == a.governor ? 2
              : tree.head(a.governor) == m.governor ? 3
              : tree.dominates(a.governor, m.root)  ? 4
                                                    : 5;
    }
  }
  layout.add(Part(construction, 8), form, a.is_pronoun(), sheet.source == MentionSource::predicted);
  layout.add(Part(reach, 6), a_role, form, a.is_pronoun());
  layout.add(a_role, Part(sheet.facts[anaphor].role, roles), Part(m.sentence - a.sentence, 3), m.is_pronoun());
  layout.add(are_governed && context.lemmas[a.governor] == context.lemmas[m.governor], a.role == m.role,
             sheet.facts[anaphor].kind);
  layout.add(
      are_governed && m.is_pronoun() ? similarity(sheet, antecedent, a.is_pronoun() ? 2 : 0, anaphor, 2) : Part(0, 12),
      a.is_pronoun(), form);
}

void add_speakers(const Sheet& sheet, int antecedent, int anaphor, Layout& layout) {
  const Profile& a = sheet.mentions[antecedent];
  const Profile& m = sheet.mentions[anaphor];
  const Part a_kind = speech_kind(sheet.facts[antecedent].kind);
  const Part m_kind = speech_kind(sheet.facts[anaphor].kind);
  const int turns = a.voice.speech == m.voice.speech             ? 0
                    : a.voice.is_quoted() != m.voice.is_quoted() ? 3
                    : m.voice.speech == a.voice.speech + 1       ? 1
                                                                 : 2;
  layout.add(a_kind, m_kind, a.voice.id == m.voice.id, Part(turns, 4), a.voice.id == m.voice.addressee,
             a.voice.addressee == m.voice.id);
  const auto speaks = [&](const Profile& speaker, const Profile& spoken) {
    return spoken.is_pronoun() && spoken.voice.is_quoted() && names_speaker(sheet.context, speaker, spoken);
  };
  const auto is_addressed = [&](const Profile& hearer, const Profile& spoken) {
    const bool is_told = spoken.voice.speaker != nothing &&
                         hearer.governor == sheet.context.tree.head(spoken.voice.speaker) && !hearer.is_subject();
    return spoken.is(PronounGroup::you) &&
           (is_told || (hearer.role == Relation::vocative && hearer.voice.speech == spoken.voice.speech));
  };
  layout.add(a_kind, m_kind, speaks(a, m), speaks(m, a), is_addressed(a, m) || is_addressed(m, a));
}

[[gnu::flatten]] PairFeatures features_of(const Sheet& sheet, int antecedent, int anaphor, bool compatible,
                                          const Ranks& ranks) {
  const Profile& a = sheet.mentions[antecedent];
  const Profile& m = sheet.mentions[anaphor];
  const Facts& of_a = sheet.facts[antecedent];
  const Facts& of_m = sheet.facts[anaphor];
  const Kind kind = of_m.kind;
  PairFeatures features;
  Layout layout(features);
  layout.add(of_a.kind, kind, a.is_pronoun() && a.pronoun.group == m.pronoun.group);
  layout.add(distance(m.sentence - a.sentence, 11), kind, a.is_pronoun());
  layout.add(distance(anaphor - antecedent, 12), kind);
  layout.add(distance(m.range.begin - a.range.end, 10), m.is_pronoun(), a.sentence == m.sentence);
  layout.add(Part(m.paragraph - a.paragraph, 3), kind);
  layout.add(Part(compatible ? 1 + ranks.compatible : 0, 7), kind, a.is_pronoun());
  layout.add(Part(ranks.compatible_nouns, 4), Part(ranks.compatible_subjects, 3), a.is_subject(), kind);
  layout.add(Part(of_a.gender, 5), Part(of_m.gender, 5), m.is_pronoun(), a.is_pronoun());
  layout.add(Part(number_agreement(a, m), 3), Part(animacy_agreement(a, m), 3), kind, a.is_coordination);
  layout.add(of_a.name_chain == of_m.name_chain, of_a.sieve_chain == of_m.sieve_chain,
             sheet.hints.chain[antecedent] == sheet.hints.chain[anaphor],
             sheet.hints.pronoun_antecedent[anaphor] == antecedent, kind);
  layout.add(distance(of_a.chain_rank, 7), of_a.next_in_chain == nothing || of_a.next_in_chain >= anaphor, kind);
  add_strings(sheet, antecedent, anaphor, ranks, layout);
  add_syntax(sheet, antecedent, anaphor, layout);
  add_speakers(sheet, antecedent, anaphor, layout);
  return features;
}

}  // namespace

void Sheet::pairs(int anaphor, const std::vector<bool>& is_live, std::vector<CandidatePair>& found) const {
  const Profile& m = mentions[anaphor];
  const int nearest = std::max(0, anaphor - (breadth == Breadth::wide ? near_when_wide
                                             : m.is_pronoun()         ? near_for_pronoun
                                                                      : near_for_noun));
  thread_local std::vector<int> far;
  far.assign(far_antecedents_.begin() + first_far_[anaphor], far_antecedents_.begin() + first_far_[anaphor + 1]);
  std::erase_if(far, [&](int antecedent) { return antecedent >= nearest; });
  std::ranges::sort(far, std::greater());
  far.erase(std::unique(far.begin(), far.end()), far.end());

  found.clear();
  Ranks ranks;
  const bool prunes = breadth == Breadth::narrow && source != MentionSource::given;
  const auto consider = [&](int antecedent) {
    const bool compatible = are_compatible(*this, antecedent, anaphor);
    if (is_live.empty() || (is_live[antecedent] && !(prunes && is_hopeless(*this, antecedent, anaphor))))
      found.push_back({antecedent, features_of(*this, antecedent, anaphor, compatible, ranks)});
    ranks.compatible += compatible ? 1 : 0;
    ranks.compatible_nouns += compatible && !mentions[antecedent].is_pronoun() ? 1 : 0;
    ranks.compatible_subjects += compatible && mentions[antecedent].is_subject() ? 1 : 0;
    ranks.same_lemma += facts[antecedent].lemma == facts[anaphor].lemma ? 1 : 0;
  };
  for (int antecedent = anaphor - 1; antecedent >= nearest; --antecedent) consider(antecedent);
  std::ranges::for_each(far, consider);
}

}  // namespace reconcile::ranker
