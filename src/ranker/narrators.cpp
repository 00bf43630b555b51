#include "narrators.h"

#include <map>

namespace reconcile::ranker {
namespace {

using speakers::Speech;
using speakers::Speeches;

// What each sign says for a character being the narrator of a section, and what a change of narrator must outweigh.
constexpr int called_in_reply = 4;
constexpr int called_at_all = 1;
constexpr int owns_heading = 32;
constexpr int named_in_narration = -6;
constexpr int change = -14;
/// A narrator says "I" at least once in so many words; a letter or two in a third-person novel do not.
constexpr int narrator_spacing = 150;
constexpr int longest_heading = 14;

struct Section {
  int words = 0;
  std::vector<int> selves;   ///< Its narrator's "I"s.
  std::map<int, int> signs;  ///< By character.
};

bool is_heading(const Document& document, TokenRange paragraph) {
  if (paragraph.size() > longest_heading || !has_letter_or_digit(document.form(paragraph.begin))) return false;
  int words = 0;
  int capitalised = 0;
  for (int token = paragraph.begin; token < paragraph.end; ++token) {
    const CharKind kind = code_point_at(document.form(token), 0).kind;
    words +=
        is_any(kind, CharKind::upper, CharKind::lower) && !classes_of(document.words[token]).has(WordClass::stop_word);
    capitalised += kind == CharKind::upper && !classes_of(document.words[token]).has(WordClass::stop_word);
  }
  return capitalised == words;
}

class NarratorFinder {
 public:
  NarratorFinder(const Speeches& speeches, Cast& cast) : speeches_(speeches), context_(speeches.context), cast_(cast) {
    for (const TokenRange paragraph : context_.document.paragraphs) {
      is_heading_.push_back(is_heading(context_.document, paragraph));
      if (sections_.empty() || is_heading_.back()) sections_.emplace_back();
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
    std::vector<int> best(candidates.size(), change / 2);
    best[0] = 0;
    std::vector<std::vector<int>> came_from;
    for (Section& section : sections_) {
      const auto leader = static_cast<int>(std::ranges::max_element(best) - best.begin());
      const int by_change = best[leader] + change;
      std::vector<int>& from = came_from.emplace_back();
      for (int i = 0; i < count(best); ++i) {
        from.push_back(best[i] >= by_change ? i : leader);
        best[i] = std::max(best[i], by_change) + section.signs[candidates[i]];
      }
    }
    auto chosen = static_cast<int>(std::ranges::max_element(best) - best.begin());
    for (int s = count(sections_) - 1; s >= 0; chosen = came_from[s--][chosen]) {
      for (const int m : sections_[s].selves) cast_.character_of[m] = candidates[chosen];
    }
  }

  [[nodiscard]] bool is_first_person() const { return selves_ * narrator_spacing >= context_.document.size(); }

 private:
  void read_narration() {
    for (const int m : speeches_.mentions_in(nothing)) {
      const Profile& mention = speeches_.mentions[m];
      const int section = section_of_[mention.paragraph];
      if (mention.voice.turn != nothing) continue;
      if (mention.is(PronounGroup::i)) {
        sections_[section].selves.push_back(m);
        ++selves_;
      }
      const int character = cast_.character_of[m];
      if (character == nothing || !mention.person) continue;
      if (!is_heading_[mention.paragraph]) {
        sections_[section].signs[character] += introduces_self(mention) ? owns_heading : named_in_narration;
      } else if (writes_what_follows(mention)) {
        give_heading(section, 1, character);
      } else if (is_signature(mention)) {
        give_heading(section - 1, -1, character);
      }
    }
  }

  /// To the nearest section that is more than a line, since headings and closings come several together.
  void give_heading(int section, int step, int character) {
    for (int i = 0; i < 4 && section >= 0 && section < count(sections_); ++i, section += step) {
      if (sections_[section].words <= 2 * longest_heading) continue;
      sections_[section].signs[character] += owns_heading;
      return;
    }
  }

  /// "My name is Ann", "I am Ann" and "call me Ann".
  [[nodiscard]] bool introduces_self(const Profile& name) const {
    const WordId before = context_.word(name.label.begin - 1);
    const WordId second = context_.word(name.label.begin - 2);
    return (second == "i"_w && is_any(before, "am"_w, "'m"_w) && context_.tag(name.label.end) != Tag::POS) ||
           (before == "me"_w && is_any(second, "call"_w, "called"_w)) ||
           (second == "name"_w && context_.word(name.label.begin - 3) == "my"_w);
  }

  /// "Ann's Journal" and "Letter from Ann to Tom".
  [[nodiscard]] bool writes_what_follows(const Profile& name) const {
    const TokenRange heading = context_.document.paragraphs[name.paragraph];
    bool is_writing = false;
    for (int token = heading.begin; token < heading.end; ++token) {
      if (context_.word(token) == "to"_w && token < name.range.begin) return false;
      is_writing = is_writing || is_any(context_.word(token), "journal"_w, "diary"_w, "letter"_w, "narrative"_w,
                                        "story"_w, "account"_w, "statement"_w, "memorandum"_w, "report"_w);
    }
    return is_writing;
  }

  /// A name alone on its line, after a closing such as "Yours,".
  [[nodiscard]] bool is_signature(const Profile& name) const {
    const TokenRange line = context_.document.paragraphs[name.paragraph];
    return context_.word(line.begin - 1) == ","_w && line.size() <= name.label.size() + 1 &&
           context_.word(line.last()) != ","_w;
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
        is_own = is_own || (apart == 0 && is_narrators(other));
        is_reply = is_reply || (apart == 1 && is_narrators(other));
      }
      for (const int m : speech.vocatives) {
        if (cast_.character_of[m] == nothing) continue;
        sections_[section_of_[speeches_.mentions[m].paragraph]].signs[cast_.character_of[m]] +=
            is_own     ? named_in_narration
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
  int selves_ = 0;
};

}  // namespace

void add_narrators(const Speeches& speeches, Cast& cast) {
  NarratorFinder finder(speeches, cast);
  if (finder.is_first_person()) finder.assign();
}

}  // namespace reconcile::ranker
