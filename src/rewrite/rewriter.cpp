#include "reconcile/rewrite/rewriter.h"

#include <map>
#include <span>

#include "reconcile/lexicon/pronouns.h"
#include "reconcile/lexicon/word_lists.h"

namespace reconcile {
namespace {

constexpr int longest_name = 12;
constexpr std::size_t most_name_bytes = 300;
constexpr int deepest_nesting = 3;

std::string with_first_letter(std::string text, bool is_capital) {
  const int size = code_point_at(text, 0).size;
  // "eBay" keeps its own capitals.
  if (code_point_at(text, size).kind == CharKind::upper) return text;
  return (is_capital ? upper_case(text.substr(0, size)) : lower_case(text.substr(0, size))) + text.substr(size);
}

class Rewriter {
 public:
  Rewriter(const Document& document, const Resolution& found, double threshold)
      : document_(document),
        name_of_(index_by_token(document.named_entities, document.size())),
        quotation_of_(index_by_token(document.quotations, document.size())),
        turn_of_(index_by_token(document.turns, document.size())) {
    const auto uses = [&](std::string_view mark) {
      int times = 0;
      for (std::size_t at = 0; (at = document.text.find(mark, at)) != std::string::npos; ++at) ++times;
      return times;
    };
    apostrophe_ = uses("’") + uses("“") > uses("'") ? "’" : "'";
    for (const Entity& entity : found.entities) note_pronouns(entity, threshold);
    for (int place = 0; place < found.size(); ++place) note_group(found, found.party(place), threshold);
  }

  [[nodiscard]] std::string rewrite() const {
    std::string out;
    std::uint32_t written = 0;
    for (const auto& [token, name] : names_) {
      if (document_.tokens[token].begin < written) continue;
      out += document_.view({written, document_.tokens[token].begin});
      const std::string text = replacement(token, 0);
      out += is_capitalised(document_.form(token)) ? with_first_letter(text, true) : text;
      written = document_.tokens[token].end;
      // The stop of "Inc." ends the sentence too.
      if (text.ends_with('.') && token + 1 < document_.size() && document_.form(token + 1) == ".") out.pop_back();
      if (const std::string_view verb = contracted_verb(token).value_or(""); !verb.empty()) {
        out.append(" ").append(verb);
        written = document_.tokens[token + 1].end;
      }
    }
    return out.append(document_.text, written);
  }

 private:
  [[nodiscard]] bool is_usable_name(const Mention& mention) const {
    const TokenRange name = mention.label;
    if (mention.type == MentionType::pronoun || name.size() == 0 || name.size() > longest_name) return false;
    if (document_.phrase(name).size() > most_name_bytes) return false;
    const std::span<const Tag> tags(&document_.tags[name.begin], name.size());
    const auto is_aside = [](Tag tag) {
      return is_any(tag, Tag::open_bracket, Tag::close_bracket, Tag::open_quote, Tag::close_quote, Tag::colon) ||
             is_wh_word(tag);
    };
    const bool is_general = classes_of(document_.words[name.begin]).has(WordClass::negative_opener) ||
                            classes_of(document_.words[name.last()]).has(WordClass::indefinite_pronoun);
    return std::ranges::any_of(tags, is_noun) && std::ranges::none_of(tags, is_aside) && !is_general;
  }

  /// "My sister" means someone else in another speaker's mouth.
  [[nodiscard]] bool reads_alike_at(TokenRange name, int token) const {
    const auto speaker = [&](int at) {
      return turn_of_[at] == nothing ? std::string_view() : document_.turns[turn_of_[at]].speaker;
    };
    for (int word = name.begin; word < name.end; ++word) {
      const Pronoun pronoun = pronoun_of(document_.words[word]);
      if (pronoun && pronoun.person() < 3 && is_pronoun(document_.tags[word]))
        return quotation_of_[word] == quotation_of_[token] && speaker(word) == speaker(token);
    }
    return true;
  }

  [[nodiscard]] bool is_list(TokenRange name) const {
    return std::ranges::count(std::span(&document_.tags[name.begin], name.size()), Tag::CC) > 0;
  }

  [[nodiscard]] bool is_plural(TokenRange name) const { return is_plural_noun(document_.tags[name.last()]) || is_list(name); }

  /// "They are" cannot become "the company are".
  [[nodiscard]] bool would_break_agreement(TokenRange name, int token) const {
    if (document_.words[token] != "they"_w || is_plural(name)) return false;
    for (int next = token + 1; next < std::min(document_.size(), token + 4); ++next) {
      if (is_verb(document_.tags[next])) return document_.tags[next] == Tag::VBP || document_.words[next] == "were"_w;
    }
    return false;
  }

  struct Naming {
    TokenRange name;
    Mention mention;
  };

  [[nodiscard]] std::optional<Naming> naming_of(const Entity& entity) const {
    Entity usable;
    std::ranges::copy_if(entity, std::back_inserter(usable),
                         [&](const Mention& mention) { return is_usable_name(mention); });
    if (usable.empty()) return std::nullopt;
    const Mention& named = best_name(document_, usable);
    TokenRange name = named.label;
    if (name.begin > named.range.begin && is_any(document_.words[name.begin - 1], "a"_w, "an"_w, "the"_w)) --name.begin;
    return Naming{name, named};
  }

  void note_group(const Resolution& found, const Entity& group, double threshold) {
    const std::vector<Member>& members = group[0].members;
    if (members.size() != 2) return;
    const std::optional<Naming> first = naming_of(found.party(members[0].entity));
    const std::optional<Naming> last = naming_of(found.party(members[1].entity));
    if (!first || !last) return;
    for (const Mention& mention : group) {
      const int token = mention.range.begin;
      const Pronoun pronoun = pronoun_of(document_.words[token]);
      if (pronoun.group != PronounGroup::they || pronoun.form == PronounForm::reflexive ||
          document_.contracted_words.contains(token) || mention.confidence.value_or(1) < threshold)
        continue;
      if (reads_alike_at(first->name, token) && reads_alike_at(last->name, token) && !is_fixed_phrase(true, token) &&
          contracted_verb(token)) {
        names_[token] = last->name;
        first_members_[token] = first->name;
      }
    }
  }

  void note_pronouns(const Entity& entity, double threshold) {
    const std::optional<Naming> naming = naming_of(entity);
    if (!naming) return;
    const auto& [name, named] = *naming;
    int described_until = 0;
    for (const Mention& mention : entity) {
      const int token = mention.range.begin;
      if (mention.type != MentionType::pronoun) described_until = std::max(described_until, mention.range.end);
      // Inside a description of its own entity, as in "the man who sold his car", a name would read as someone else.
      if (mention.type != MentionType::pronoun || mention.range.size() != 1 || token < described_until) continue;
      const Pronoun pronoun = pronoun_of(document_.words[token]);
      // A pronoun before its name is as sure as the link from that name.
      const float probability = mention.range < named.range
                                    ? std::min(mention.probability.value_or(1), named.probability.value_or(1))
                                    : mention.probability.value_or(1);
      if (document_.contracted_words.contains(token)) continue;
      if (!pronoun || pronoun.person() != 3 || pronoun.form == PronounForm::reflexive || probability < threshold)
        continue;
      if (reads_alike_at(name, token) && !would_break_agreement(name, token) && !is_fixed_phrase(is_list(name), token) &&
          contracted_verb(token))
        names_[token] = name;
    }
  }

  [[nodiscard]] bool keeps_capital(int token) const {
    const std::string_view form = document_.form(token);
    const bool opens_sentence = token == 0 || is_punctuation(document_.tags[token - 1]) ||
                                std::ranges::binary_search(document_.sentences, token, {}, &TokenRange::begin);
    const bool is_proper_adjective =
        name_of_[token] != nothing && document_.named_entities[name_of_[token]].type == NameType::norp;
    if (names_.contains(token)) return is_proper_noun(document_.tags[names_.at(token).begin]);
    if (classes_of(document_.words[token]).has(WordClass::determiner) && opens_sentence) return false;
    return is_capitalised(form) &&
           (is_proper_noun(document_.tags[token]) || !opens_sentence || form == "I" || is_proper_adjective);
  }

  [[nodiscard]] std::string spelling(TokenRange name, int pronoun, int depth) const {
    std::string text;
    for (int token = name.begin; token < name.end; ++token) {
      // What "a doctor" introduced is "the doctor" from then on.
      const bool introduces =
          token == name.begin && is_any(document_.words[token], "a"_w, "an"_w, "another"_w, "some"_w, "several"_w);
      if (token == name.begin && name.size() > 1 && document_.tags[token] == Tag::CD && is_plural(name)) {
        text = "the " + lower_case(document_.form(token)) + (document_.space_after(token) ? " " : "");
        continue;
      }
      if (names_.contains(token) && depth < deepest_nesting && !names_.at(token).contains(pronoun)) {
        text += replacement(token, depth + 1);
      } else {
        text += introduces ? "the" : document_.surface(token);
      }
      if (token < name.last() && document_.space_after(token)) text += ' ';
    }
    return with_first_letter(text, keeps_capital(name.begin));
  }

  [[nodiscard]] std::string replacement(int pronoun, int depth) const {
    const TokenRange name = names_.at(pronoun);
    std::string text = spelling(name, pronoun, depth);
    if (first_members_.contains(pronoun)) text = spelling(first_members_.at(pronoun), pronoun, depth) + " and " + text;
    const bool is_possessive =
        pronoun_of(document_.words[pronoun]).form == PronounForm::possessive || document_.tags[pronoun] == Tag::PRPS;
    if (!is_possessive) return text;
    const bool ends_in_plural = is_plural_noun(document_.tags[name.last()]) && text.ends_with('s');
    return text.append(apostrophe_).append(ends_in_plural ? "" : "s");
  }

  /// The full form of a verb that is contracted on to the pronoun: empty if there is none, and nothing if it could be
  /// either.
  [[nodiscard]] std::optional<std::string_view> contracted_verb(int pronoun) const {
    if (pronoun + 1 == document_.size()) return "";
    int next = pronoun + 2;
    while (next < document_.size() && is_adverb(document_.tags[next]) && document_.words[next] != "better"_w) ++next;
    const WordId word = next < document_.size() ? document_.words[next] : 0;
    const Tag tag = next < document_.size() ? document_.tags[next] : Tag::other;
    const bool is_participle = is_any(tag, Tag::VBN, Tag::VBD);
    switch (document_.words[pronoun + 1]) {
      case "'s"_w:
        if (is_any(word, "been"_w, "got"_w, "had"_w) || (is_verb(tag) && tag != Tag::VBG && takes_object(next)))
          return "has";
        // "She's eaten" may be a passive, and "he's gone" an adjective.
        return is_participle ? std::nullopt : std::optional("is");
      case "'d"_w:
        if (classes_of(word).has(WordClass::unchanging_verb)) return std::nullopt;
        return is_participle || word == "better"_w ? "had" : "would";
      case "'ll"_w:
        return "will";
      case "'re"_w:
        return "are";
      case "'ve"_w:
        return "have";
      default:
        return "";
    }
  }

  [[nodiscard]] bool takes_object(int verb) const {
    for (int token = verb + 1; token < std::min(document_.size(), verb + longest_name); ++token) {
      const auto [head, relation] = document_.dependencies[token];
      if (head == verb && (is_object(relation) || relation == Relation::ccomp)) return true;
    }
    return false;
  }

  /// Where only a pronoun will do: "isn't he?", and "both of them" for two names.
  [[nodiscard]] bool is_fixed_phrase(bool is_list, int token) const {
    const auto word = [&](int at) { return at >= 0 && at < document_.size() ? document_.words[at] : 0; };
    const int verb = token - (word(token - 1) == "n't"_w ? 2 : 1);
    const bool is_tag_question = word(token + 1) == "?"_w && word(verb - 1) == ","_w && is_verb(document_.tags[verb]);
    const bool is_share =
        word(token - 1) == "of"_w && token > 1 &&
        (document_.tags[token - 2] == Tag::CD || classes_of(word(token - 2)).has(WordClass::indefinite_pronoun));
    return is_tag_question || (is_list && is_share);
  }

  const Document& document_;
  std::vector<int> name_of_;
  std::vector<int> quotation_of_;
  std::vector<int> turn_of_;
  std::string_view apostrophe_;
  std::map<int, TokenRange> names_;  ///< For each pronoun to replace.
  std::map<int, TokenRange> first_members_;  ///< For that of a group, the name that goes before "and".
};

}  // namespace

std::string rewrite_pronouns(const Document& document, const Resolution& found, double threshold) {
  return Rewriter(document, found, threshold).rewrite();
}

}  // namespace reconcile
