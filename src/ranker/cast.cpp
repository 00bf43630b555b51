#include "reconcile/ranker/cast.h"

#include <map>
#include <set>
#include <unordered_map>

#include "narrators.h"
#include "reconcile/core/union_find.h"
#include "reconcile/mentions/relations.h"

namespace reconcile::ranker {
namespace {

constexpr int least_uses = 3;
/// The share of the uses that makes one candidate the obvious one.
constexpr double clear_majority = 0.75;

/// What the text shows about one spelling, or about a character's spellings together.
struct Evidence {
  int uses = 0;
  int quoted = 0;
  int as_person = 0;
  int as_speaker = 0;
  int he = 0;
  int she = 0;
  int introduced = 0;  ///< As in "my friend Hall".

  Evidence& operator+=(const Evidence& other) {
    return *this = {
               uses + other.uses, quoted + other.quoted, as_person + other.as_person,  as_speaker + other.as_speaker,
               he + other.he,     she + other.she,       introduced + other.introduced};
  }
  [[nodiscard]] bool is_spoken_only() const { return quoted >= clear_majority * uses; }
  [[nodiscard]] Gender gender_by_pronouns() const {
    const double sure = clear_majority * std::max(he + she, least_uses);
    return he >= sure ? Gender::masculine : she >= sure ? Gender::feminine : Gender::unknown;
  }
};

/// The mention's name, if it is a whole one. A narrator's "my aunt" counts as one too.
PersonName cast_name(const Context& context, const Profile& mention) {
  const int last = mention.label.last();
  if (mention.is_coordination || mention.voice->is_quoted() || mention.label.size() != 2 ||
      context.word(last - 1) != "my"_w || !context.classes[last].has(WordClass::male_noun, WordClass::female_noun))
    return mention.naming->person.is_whole ? mention.naming->person : PersonName{};
  return {.words = mention.label, .title = {.gender = mention.gender}, .last = mix("my"_w, context.word(last))};
}

struct Name {
  PersonName spelling;
  Evidence evidence;
  Gender gender = Gender::unknown;
  bool is_person = false;
  bool is_first_name = false;  ///< For a name of one word.

  [[nodiscard]] bool is_full() const { return spelling.first != 0; }
  [[nodiscard]] bool is_bare() const { return !is_full() && spelling.title.kind == AffixKind::none; }
  [[nodiscard]] WordId given() const { return is_first_name ? spelling.last : spelling.first; }
};

class Casting {
 public:
  Casting(const DocumentFeatures& described, const speakers::Speeches& speeches, const speakers::SpeakerModel& model)
      : described_(described), speeches_(speeches), model_(model), name_of_(described.size(), nothing) {
    read_names();
    count_pronouns();
    count_meetings();
    judge_names();
    groups_ = UnionFind(count(names_));
    for (const Name& name : names_) {
      genders_.push_back(name.gender);
      // A woman may marry in the course of a book, and the rules below weigh that themselves.
      marks_.push_back({name.spelling.marks.military_rank, name.spelling.marks.generation});
    }
    // From the surest kind of variant to the least.
    for (const auto step : {&Casting::join_full_name, &Casting::join_first_name, &Casting::join_titled_surname,
                            &Casting::join_bare_surname, &Casting::join_pet_name}) {
      for (const int name : people_) (this->*step)(name);
    }
  }

  Cast cast() {
    std::vector<int> uses(names_.size());
    std::vector<int> character(names_.size(), nothing);
    for (const int name : people_) uses[groups_.find(name)] += names_[name].evidence.uses;
    for (const int name : people_) {
      if (uses[groups_.find(name)] >= least_uses) character[name] = groups_.find(name);
    }
    Cast cast{std::vector(described_.size(), nothing), genders_};
    for (int m = 0; m < described_.size(); ++m) {
      if (name_of_[m] == nothing || character[name_of_[m]] == nothing) continue;
      cast.character_of[m] = character[name_of_[m]];
      const int phrase = introducing_phrase(m);
      if (phrase != nothing && name_of_[phrase] == nothing) cast.character_of[phrase] = cast.character_of[m];
    }
    return cast;
  }

 private:
  /// "My friend Hall", for the name in it.
  [[nodiscard]] int introducing_phrase(int name) const {
    const Profile& inner = described_.mentions[name];
    for (int m = name - 1; m >= inner.outermost && inner.role == Relation::appos; --m) {
      const Profile& outer = described_.mentions[m];
      if (outer.root == inner.governor && outer.root + 1 == inner.range.begin && outer.range.contains(inner.range) &&
          outer.type() == MentionType::nominal && !outer.is_coordination && outer.animacy == Animacy::animate &&
          outer.number == Number::singular)
        return m;
    }
    return nothing;
  }

  void read_names() {
    std::set<int> speakers;
    for (const speakers::Speech& speech : speeches_.all) speakers.insert(speech.tag);
    std::unordered_map<WordId, int> numbers;
    for (int m = 0; m < described_.size(); ++m) {
      const Profile& mention = described_.mentions[m];
      const PersonName spelling = cast_name(described_.context, mention);
      if (!spelling) continue;
      const auto [number, is_new] = numbers.try_emplace(spelling.id(), count(names_));
      if (is_new) names_.push_back({spelling});
      name_of_[m] = number->second;
      const bool is_person =
          mention.name_type == NameType::person || (!mention.is_proper && mention.animacy == Animacy::animate);
      names_[number->second].evidence +=
          {1, mention.voice->is_quoted() ? 1 : 0, is_person ? 1 : 0, speakers.contains(m) ? 1 : 0};
      if (introducing_phrase(m) != nothing) ++names_[number->second].evidence.introduced;
    }
  }

  /// Takes the next "he" or "she" in a subject's sentence, if no other person comes between. The ranker's links would
  /// not do, since it lends a surname the gender of whoever first bore it.
  void count_pronouns() {
    for (int m = 0; m < described_.size(); ++m) {
      const Profile& name = described_.mentions[m];
      for (int next = m + 1; next < described_.size() && name_of_[m] != nothing && name.is_subject(); ++next) {
        const Profile& other = described_.mentions[next];
        if (other.sentence != name.sentence || other.voice->speech != name.voice->speech) break;
        if (described_.facts[next].kind == he_or_she) {
          Evidence& evidence = names_[name_of_[m]].evidence;
          if (other.is_subject() || other.pronoun.form != PronounForm::personal)
            ++(other.is(PronounGroup::he) ? evidence.he : evidence.she);
          break;
        }
        const bool holds_pronoun = other.determiner == Determiner::possessive;
        if (!other.is_pronoun() && !holds_pronoun && other.animacy == Animacy::animate &&
            !name.range.nests(other.range))
          break;
      }
    }
  }

  /// One voice seldom calls one person by two names within a sentence.
  void count_meetings() {
    constexpr int reach = 12;
    for (int m = 0; m < described_.size(); ++m) {
      const Profile& later = described_.mentions[m];
      for (int a = std::max(0, m - reach); a < m && name_of_[m] != nothing; ++a) {
        const Profile& earlier = described_.mentions[a];
        if (name_of_[a] != nothing && earlier.sentence == later.sentence && !earlier.range.nests(later.range) &&
            earlier.voice->speech == later.voice->speech) {
          ++meetings_[std::minmax(name_of_[a], name_of_[m])];
        }
      }
    }
  }

  [[nodiscard]] bool meet(int left, int right) const {
    const auto found = meetings_.find(std::minmax(left, right));
    const int uses = std::min(names_[left].evidence.uses, names_[right].evidence.uses);
    return found != meetings_.end() && found->second >= std::max(2, uses / 25);
  }

  void judge_names() {
    // For each word, its uses as a first name less those as a surname.
    std::unordered_map<WordId, int> lead;
    for (int i = 0; i < count(names_); ++i) {
      Name& name = names_[i];
      const auto& [uses, quoted, as_person, as_speaker, he, she, introduced] = name.evidence;
      // The name finder may be wrong about a name throughout a book. Only people speak, or are "he" or "my friend".
      const int as_agent = std::max({as_speaker, he + she, introduced});
      name.is_person = name.spelling.title.kind != AffixKind::none || 2 * as_person > uses ||
                       (as_agent >= least_uses && 15 * as_agent > uses);
      if (!name.is_person) continue;
      people_.push_back(i);
      by_word_[name.spelling.last].push_back(i);
      if (!name.is_full()) continue;
      by_word_[name.spelling.first].push_back(i);
      lead[name.spelling.first] += uses;
      lead[name.spelling.last] -= uses;
    }
    for (const int i : people_) {
      Name& name = names_[i];
      if (!name.is_full() && is_any(name.spelling.title.kind, AffixKind::mister, AffixKind::missus))
        lead[name.spelling.last] -= name.evidence.uses;
    }
    const Lexicon& lexicon = described_.context.lexicon;
    for (const int i : people_) {
      Name& name = names_[i];
      const int first_name_lead = lead[name.spelling.last];
      const bool is_listed = lexicon.gender_of_name(name.spelling.last) != Gender::unknown;
      name.is_first_name =
          !name.is_full() &&
          (first_name_lead > 0 || (first_name_lead == 0 && is_listed && name.spelling.title.kind != AffixKind::rank));
      const Gender listed = lexicon.gender_of_name(name.given());
      // A few pronouns may be someone else's, so it takes many to overrule the list of names.
      const bool is_well_attested = name.evidence.he + name.evidence.she >= 3 * least_uses;
      const Gender by_pronouns = name.evidence.gender_by_pronouns();
      for (const Gender gender :
           {by_pronouns, listed, is_well_attested ? by_pronouns : listed, name.spelling.title.gender}) {
        if (is_any(gender, Gender::masculine, Gender::feminine)) name.gender = gender;
      }
    }
  }

  /// Joins a name to the character that has a clear majority of the uses of the candidates that pass `fits`.
  template <class Names, class Test>
  bool join_obvious(int name, const Names& candidates, double majority, Test fits) {
    std::map<int, int> uses;
    int total = 0;
    for (const int other : candidates) {
      if (other == name || genders_clash(names_[name].gender, names_[other].gender) || !fits(names_[other])) continue;
      uses[groups_.find(other)] += names_[other].evidence.uses;
      total += names_[other].evidence.uses;
    }
    const auto best = std::ranges::max_element(uses, {}, [](const auto& entry) { return entry.second; });
    if (best == uses.end() || best->second < majority * total) return false;
    return unite(name, best->first);
  }

  /// Refuses if a name of unknown gender would bring a man and a woman together, or a bare one two namesakes.
  bool unite(int left, int right) {
    const Gender of_left = genders_[groups_.find(left)];
    const Gender of_right = genders_[groups_.find(right)];
    NameMarks marks = marks_[groups_.find(left)];
    if (genders_clash(of_left, of_right) || marks.exclude(marks_[groups_.find(right)])) return false;
    marks.absorb(marks_[groups_.find(right)]);
    groups_.unite(left, right);
    marks_[groups_.find(left)] = marks;
    genders_[groups_.find(left)] = of_left == Gender::unknown ? of_right : of_left;
    return true;
  }

  [[nodiscard]] std::span<const int> bearers(WordId word) const {
    // Only a directory has more names with one word, and no cast to speak of.
    constexpr std::size_t most = 200;
    return std::span(by_word_.at(word)).first(std::min(by_word_.at(word).size(), most));
  }

  [[nodiscard]] bool meets_group(int name, int other, std::span<const int> members) {
    return std::ranges::any_of(
        members, [&](int member) { return groups_.find(member) == groups_.find(other) && meet(name, member); });
  }

  /// "Miss Ann Hall" is "Ann Hall", but "Mrs. Tom Hall" is not "Tom Hall".
  void join_full_name(int i) {
    const PersonName& own = names_[i].spelling;
    if (!names_[i].is_full() || own.title.kind == AffixKind::none) return;
    const auto is_same = [&](const Name& other) {
      return other.spelling.first == own.first && other.spelling.last == own.last &&
             (own.title.kind != AffixKind::missus || other.gender == Gender::feminine);
    };
    join_obvious(i, bearers(own.last), 0, is_same);
  }

  /// So are "Ann" and "Miss Ann", unless another Ann is as well known.
  void join_first_name(int i) {
    const Name& name = names_[i];
    if (!name.is_first_name) return;
    const std::span<const int> candidates = bearers(name.given());
    const auto is_full = [&](const Name& other) { return other.spelling.first == name.given(); };
    const auto has_same_title = [&](const Name& other) {
      return is_full(other) && other.spelling.title.id == name.spelling.title.id;
    };
    const auto is_bare = [&](const Name& other) {
      return other.is_bare() && !meet(i, static_cast<int>(&other - names_.data()));
    };
    if (name.is_bare()) {
      join_obvious(i, candidates, clear_majority, is_full);
    } else if (!join_obvious(i, candidates, clear_majority, has_same_title) &&
               !join_obvious(i, candidates, 1, is_bare)) {
      join_obvious(i, candidates, 1, is_full);
    }
  }

  /// "Mr. Hall" is "Tom Hall" only if no other man of the family is named. A form such as "Mr. Tom Hall", if it is
  /// common, is there to tell him from Mr. Hall.
  void join_titled_surname(int i) {
    const Name& name = names_[i];
    if (name.is_full() || name.is_first_name || name.is_bare()) return;
    const std::span<const int> family = bearers(name.spelling.last);
    if (name.spelling.title.kind == AffixKind::mister && name.evidence.is_spoken_only()) {
      // A form of address, for the man whom the narrator calls something else.
      const auto is_named = [&](const Name& other) {
        return other.is_full() && other.spelling.last == name.spelling.last;
      };
      const auto meets = [&](int j) {
        return j != i && is_named(names_[j]) && meets_group(i, j, bearers(names_[j].spelling.first));
      };
      if (std::ranges::none_of(family, meets) && join_obvious(i, family, clear_majority, is_named)) return;
    }
    int relative = nothing;
    for (const int j : family) {
      const Name& other = names_[j];
      if (j == i || other.spelling.last != name.spelling.last || genders_clash(name.gender, other.gender)) continue;
      const bool has_rival_title =
          !other.is_full() && !other.is_bare() && other.spelling.title.kind != AffixKind::familiar &&
          (name.spelling.title.kind == AffixKind::missus || groups_.find(j) != j ||
           other.evidence.uses > name.evidence.uses) &&
          !(name.spelling.title.kind == AffixKind::miss && other.spelling.title.kind == AffixKind::missus);
      if (has_rival_title) return;
      if (!other.is_full()) continue;
      const bool contrasts = other.spelling.title.kind == name.spelling.title.kind && other.evidence.uses > least_uses;
      if (contrasts || (relative != nothing && groups_.find(relative) != groups_.find(j))) return;
      relative = j;
    }
    if (relative == nothing || names_[relative].gender == Gender::unknown) return;
    if (!meets_group(i, relative, bearers(names_[relative].spelling.first))) unite(i, relative);
  }

  /// A surname alone is a man's, unless the pronouns say otherwise.
  void join_bare_surname(int i) {
    const Name& name = names_[i];
    if (!name.is_bare() || name.is_first_name) return;
    const auto bears = [&](const Name& other) { return other.spelling.last == name.spelling.last; };
    const auto is_man = [&](const Name& other) { return bears(other) && other.gender != Gender::feminine; };
    const std::span<const int> family = bearers(name.spelling.last);
    const bool has_man = std::ranges::any_of(family, [&](int j) { return j != i && is_man(names_[j]); });
    has_man&& name.gender != Gender::feminine ? join_obvious(i, family, 0.5, is_man)
                                              : join_obvious(i, family, clear_majority, bears);
  }

  /// Only speech uses a pet name, where the narrator has the full one.
  void join_pet_name(int i) {
    const Name& name = names_[i];
    if (!name.is_bare() || name.evidence.uses < least_uses || !name.evidence.is_spoken_only()) return;
    if (familiar_.empty()) {
      std::ranges::copy_if(people_, std::back_inserter(familiar_),
                           [&](int j) { return names_[j].given() != 0 && names_[j].evidence.uses >= 3 * least_uses; });
    }
    const auto spelt = [&](int token) { return lower_case(described_.context.document.form(token)); };
    join_obvious(i, familiar_, 1, [&](const Name& other) {
      const int j = static_cast<int>(&other - names_.data());
      return (!other.evidence.is_spoken_only() || other.is_full()) &&
             (model_.is_nickname(other.given(), name.spelling.last) ||
              is_pet_form(spelt(name.spelling.words.last()),
                          spelt(other.is_first_name ? other.spelling.words.last() : other.spelling.words.begin))) &&
             !meet(i, j);
    });
  }

  const DocumentFeatures& described_;
  const speakers::Speeches& speeches_;
  const speakers::SpeakerModel& model_;
  std::vector<int> name_of_;
  std::vector<Name> names_;
  std::vector<int> people_;
  std::vector<int> familiar_;
  std::unordered_map<WordId, std::vector<int>> by_word_;
  std::map<std::pair<int, int>, int> meetings_;
  UnionFind groups_{0};
  std::vector<Gender> genders_;  ///< Of each group.
  std::vector<NameMarks> marks_;
};

}  // namespace

Cast find_cast(const DocumentFeatures& described, const speakers::Speeches& speeches,
               const speakers::SpeakerModel& model) {
  Cast cast = Casting(described, speeches, model).cast();
  add_narrators(speeches, cast);
  return cast;
}

}  // namespace reconcile::ranker
