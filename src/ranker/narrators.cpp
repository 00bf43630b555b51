#include "narrators.h"

#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace reconcile::ranker {
namespace {

using speakers::Speech;
using speakers::Speeches;

// What each sign says for a character being the narrator of a section, and what a change of narrator must outweigh.
constexpr int called_in_reply = 4;
constexpr int called_at_all = 1;
constexpr int owns_heading = 32;
constexpr int named_in_narration = -6;
constexpr int change = -10;
constexpr int change_of_series = -4;
constexpr int naming = -5;  ///< On top, for a narrator who has a name.
/// A narrator says "I" at least once in so many words; a letter or two in a third-person novel do not.
constexpr int narrator_spacing = 150;
constexpr int longest_heading = 14;

struct Section {
  WordId series = 0;  ///< The word of the last numbered heading, such as "Letter" or "Chapter".
  int words = 0;
  std::vector<int> selves;   ///< Its narrator's "I"s.
  std::map<int, int> signs;  ///< By character.
  int declared = nothing;    ///< The writer whom its heading or signature names.
  int narrator = nothing;
};

/// A short paragraph of capitalised words, perhaps in the marks of emphasis but not of speech.
bool is_heading(const Document& document, TokenRange paragraph) {
  const std::string_view first = document.form(paragraph.begin);
  if (paragraph.size() > longest_heading || !(has_letter_or_digit(first) || first.find_first_of("_*#") == 0))
    return false;
  for (int token = paragraph.begin; token < paragraph.end; ++token) {
    const WordId word = document.words[token];
    if (code_point_at(document.form(token), 0).kind == CharKind::lower && !classes_of(word).has(WordClass::stop_word) &&
        !is_any(word, "continued"_w, "continuation"_w))
      return false;
  }
  return true;
}

class NarratorFinder {
 public:
  NarratorFinder(const Speeches& speeches, Cast& cast) : speeches_(speeches), context_(speeches.context), cast_(cast) {
    WordId series = 0;
    for (const TokenRange paragraph : context_.document.paragraphs) {
      is_heading_.push_back(is_heading(context_.document, paragraph));
      if (is_heading_.back() && paragraph.size() > 1 && context_.tag(paragraph.begin + 1) == Tag::CD)
        series = context_.word(paragraph.begin);
      if (sections_.empty() || is_heading_.back()) sections_.push_back({series});
      section_of_.push_back(count(sections_) - 1);
      sections_.back().words += paragraph.size();
    }
    read_narration();
    read_vocatives();
  }

  /// The likeliest run of narrators, by Viterbi's method. One more character stands for a narrator with no name.
  void assign() {
    constexpr std::size_t most_narrators = 16;
    std::map<int, int> support;
    for (const Section& section : sections_) {
      for (const auto& [character, sign] : section.signs) support[character] += std::max(sign, 0);
    }
    std::vector<int> candidates;
    for (const auto& [character, total] : support) {
      if (total > 0) candidates.push_back(character);
    }
    std::ranges::stable_sort(candidates, std::greater(), [&](int character) { return support[character]; });
    candidates.resize(std::min(candidates.size(), most_narrators));
    candidates.insert(candidates.begin(), count(cast_.genders));
    cast_.genders.push_back(Gender::unknown);
    std::erase_if(sections_, [](const Section& section) {
      return count(section.selves) * narrator_spacing * 4 < section.words || section.selves.empty();
    });
    std::vector<int> best(candidates.size(), naming);
    best[0] = 0;
    std::vector<std::vector<int>> came_from;
    WordId series = sections_.empty() ? 0 : sections_.front().series;
    for (Section& section : sections_) {
      const auto leader = static_cast<int>(std::ranges::max_element(best) - best.begin());
      const int top = best[leader];
      const int cost = std::exchange(series, section.series) == section.series ? change : change_of_series;
      std::vector<int>& from = came_from.emplace_back();
      for (int i = 0; i < count(best); ++i) {
        const int by_change = candidates[i] == section.declared ? top : top + cost + (i == 0 ? 0 : naming);
        from.push_back(best[i] >= by_change ? i : leader);
        best[i] = std::max(best[i], by_change) + section.signs[candidates[i]];
      }
    }
    auto chosen = static_cast<int>(std::ranges::max_element(best) - best.begin());
    for (int s = count(sections_) - 1; s >= 0; chosen = came_from[s--][chosen])
      sections_[s].narrator = candidates[chosen];
    for (const Section& section : sections_) {
      for (const int m : section.selves) cast_.character_of[m] = section.narrator;
    }
    join_names_of_one_narrator();
  }

  [[nodiscard]] bool is_first_person() const { return selves_ * narrator_spacing >= context_.document.size(); }

 private:
  /// A boy called "Davy" and then "Master Hall" has not handed over the story. Only a heading or the like shows that,
  /// or the narration's own use of the name.
  void join_names_of_one_narrator() {
    constexpr int times_more_spoken = 3;
    std::vector<int> joined(cast_.genders.size());
    std::iota(joined.begin(), joined.end(), 0);
    int first = nothing;
    for (const Section& section : sections_) {
      const int narrator = section.narrator;
      if (declared_.contains(narrator) || called_[narrator] < times_more_spoken * narrated_[narrator]) continue;
      if (first == nothing) first = narrator;
      joined[narrator] = first;
    }
    for (int& character : cast_.character_of) character = character == nothing ? nothing : joined[character];
  }

  void read_narration() {
    for (const int m : speeches_.mentions_in(nothing)) {
      const Profile& mention = speeches_.mentions[m];
      const int section = section_of_[mention.paragraph];
      if (mention.voice->turn != nothing) continue;
      if (mention.is(PronounGroup::i)) {
        sections_[section].selves.push_back(m);
        ++selves_;
      }
      if (!mention.naming->person) continue;
      const int character = cast_.character_of[m];
      if (is_signature(mention)) {
        give_heading(section - (is_heading_[mention.paragraph] ? 1 : 0), -1, signer(m));
      } else if (character == nothing) {
        continue;
      } else if (is_heading_[mention.paragraph]) {
        if (writes_what_follows(mention)) give_heading(section, 1, character);
      } else if (introduces_self(mention)) {
        give_heading(section, 1, character);
      } else {
        sections_[section].signs[character] += named_in_narration;
        ++narrated_[character];
      }
    }
  }

  /// A writer may be named in full only in signatures, too seldom to be in the cast.
  int signer(int signature) {
    int& character = cast_.character_of[signature];
    if (character != nothing) return character;
    const PersonName& name = speeches_.mentions[signature].naming->person;
    const auto [known, is_new] = signers_.try_emplace(name.last, count(cast_.genders));
    for (int m = 0; is_new && m < count(cast_.character_of); ++m) {
      const PersonName& other = speeches_.mentions[m].naming->person;
      const bool is_surname = other.last == name.last && other.first == 0 && other.title.kind == AffixKind::none;
      if (is_surname && cast_.character_of[m] != nothing) known->second = cast_.character_of[m];
    }
    if (known->second == count(cast_.genders)) cast_.genders.push_back(Gender::unknown);
    return character = known->second;
  }

  /// To the nearest section that is more than a line, since headings and closings come several together.
  void give_heading(int section, int step, int character) {
    for (int i = 0; i < 4 && section >= 0 && section < count(sections_); ++i, section += step) {
      if (sections_[section].words <= 2 * longest_heading) continue;
      declared_.insert(character);
      sections_[section].declared = character;
      sections_[section].signs[character] += owns_heading;
      return;
    }
  }

  /// "My name is Ann", "I am Ann" and "call me Ann".
  [[nodiscard]] bool introduces_self(const Profile& name) const {
    const WordId before = context_.word(name.label.begin - 1);
    const WordId second = context_.word(name.label.begin - 2);
    return (second == "i"_w && is_any(before, "am"_w, "'m"_w) && context_.tag(name.label.end) != Tag::POS) ||
           (before == "me"_w && second == "call"_w) ||
           (second == "name"_w && context_.word(name.label.begin - 3) == "my"_w);
  }

  /// "Ann's Journal" and "Letter from Ann to Tom".
  [[nodiscard]] bool writes_what_follows(const Profile& name) const {
    const TokenRange heading = context_.document.paragraphs[name.paragraph];
    bool is_writing = false;
    for (int token = heading.begin; token < heading.end; ++token) {
      if (context_.word(token) == "to"_w && token < name.range.begin) return false;
      is_writing =
          is_writing || (!name.label.contains(token) &&
                         is_any(context_.word(token), "journal"_w, "diary"_w, "letter"_w, "narrative"_w, "story"_w,
                                "account"_w, "statement"_w, "memorandum"_w, "report"_w, "continuation"_w));
    }
    return is_writing;
  }

  /// A name that ends a paragraph on a line of its own, after a closing such as "Yours,".
  [[nodiscard]] bool is_signature(const Profile& name) const {
    const Document& document = context_.document;
    const int comma = name.label.begin - 1;
    const TokenRange paragraph = document.paragraphs[name.paragraph];
    return context_.word(comma) == ","_w && paragraph.size() <= 2 * longest_heading &&
           paragraph.end <= name.label.end + 1 && context_.word(paragraph.last()) != ","_w &&
           document.view(document.span({comma, comma + 2})).find('\n') != std::string_view::npos;
  }

  void read_vocatives() {
    const std::vector<int>& turns = speeches_.speeches_in(nothing);
    const auto is_narrators = [&](int turn) {
      const int tag = speeches_.all[turns[turn]].tag;
      return tag != nothing && speeches_.mentions[tag].is(PronounGroup::i);
    };
    for (int turn = 0; turn < count(turns); ++turn) {
      const Speech& speech = speeches_.all[turns[turn]];
      bool is_own = is_narrators(turn);
      bool is_reply = false;
      for (int other = std::max(0, turn - 2); other < std::min(count(turns), turn + 3); ++other) {
        const int apart = std::abs(context_.paragraph_of[speeches_.all[turns[other]].range.begin] -
                                   context_.paragraph_of[speech.range.begin]);
        is_own = is_own || (apart == 0 && speech.tag == nothing && is_narrators(other));
        is_reply = is_reply || (apart == 1 && is_narrators(other));
      }
      std::set<int> called;  // Once a speech, since a long letter with a misread tag would outweigh all else.
      for (const int m : speech.vocatives) {
        if (cast_.character_of[m] == nothing || !called.insert(cast_.character_of[m]).second) continue;
        ++called_[cast_.character_of[m]];
        sections_[section_of_[speeches_.mentions[m].paragraph]].signs[cast_.character_of[m]] +=
            is_own     ? -called_in_reply
            : is_reply ? called_in_reply
                       : called_at_all;
      }
    }
  }

  const Speeches& speeches_;
  const Context& context_;
  Cast& cast_;
  std::vector<Section> sections_;
  std::vector<int> section_of_;  ///< Of each paragraph.
  std::vector<bool> is_heading_;
  std::set<int> declared_;         ///< The characters that a heading, a signature or their own words make narrators.
  std::map<int, int> called_;      ///< How often each character is addressed by name.
  std::map<int, int> narrated_;    ///< How often the narration names each.
  std::map<WordId, int> signers_;  ///< By surname.
  int selves_ = 0;
};

}  // namespace

void add_narrators(const Speeches& speeches, Cast& cast) {
  NarratorFinder finder(speeches, cast);
  if (finder.is_first_person()) finder.assign();
}

}  // namespace reconcile::ranker
