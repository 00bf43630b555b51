#include "reconcile/mentions/profile.h"

#include <unordered_set>

#include "meaning.h"
#include "reconcile/core/parallel.h"

namespace reconcile {
namespace {

/// Words of a mention beyond this many are not compared, which keeps deeply nested phrases linear.
constexpr int longest_compared = 100;
constexpr int longest_known_name = 6;
constexpr int block_size = 8192;

class Describer {
 public:
  explicit Describer(const Context& context)
      : context_(context), document_(context.document), tree_(context.tree), meanings_(context) {}

  Profile describe(TokenRange range) {
    naming_ = {};
    Profile mention{.range = range, .naming = &naming_};
    const TokenRange compared{range.begin, std::min(range.end, range.begin + longest_compared)};
    find_head(mention, compared);
    mention.sentence = context_.sentence_of[mention.root];
    mention.paragraph = context_.paragraph_of[mention.root];
    mention.voice = &context_.voice(mention.root);
    describe_kind(mention);
    describe_words(mention, compared);
    describe_label(mention);
    naming_.person = read_name(context_, mention);
    if (mention.is_proper) describe_initials(mention);
    mention.meaning = &meanings_.of(mention);
    describe_agreement(context_, mention);
    mention.shown = mention.label;
    cut_label(mention);
    show_holder_of_office(mention);
    describe_known(mention);
    const bool has_name = mention.is_proper || naming_.person || naming_.text != 0 || !naming_.last_content.empty();
    mention.naming = has_name ? context_.keep(naming_) : &no_naming;
    return mention;
  }

 private:
  void find_head(Profile& mention, TokenRange range) const {
    mention.head = mention.root = root_of(document_, tree_, range);
    for (const int child : tree_.children(mention.root)) {
      if (!range.contains(child) || child < mention.root) continue;
      if (tree_.relation(child) == Relation::flat && !context_.classes[child].has(WordClass::name_suffix))
        mention.head = child;
      mention.is_coordination =
          mention.is_coordination || (tree_.relation(child) == Relation::conj && is_joined_by_and(child));
    }
    mention.head_word = context_.word(mention.head);
    const int first = tree_.first_conjunct(mention.root);
    mention.role = tree_.relation(first);
    mention.governor = tree_.head(first);
  }

  [[nodiscard]] bool is_joined_by_and(int conjunct) const {
    const int conjunction = tree_.child(conjunct, Relation::cc);
    const bool within_name =
        context_.name_of[conjunct] != nothing && context_.name_of[conjunct] == context_.name_of[tree_.head(conjunct)];
    return conjunction != nothing && !is_any(context_.word(conjunction), "or"_w, "nor"_w, "/"_w) && !within_name;
  }

  void describe_kind(Profile& mention) const {
    const Tag tag = context_.tag(mention.head);
    // "US" and the noun "mine" are spelt like pronouns.
    if (mention.range.size() == 1 && !is_noun(tag) && (mention.head_word != "'s"_w || tag == Tag::PRP)) {
      mention.pronoun = pronoun_of(mention.head_word);
      if (mention.is_pronoun() && tag == Tag::PRPS) mention.pronoun.form = PronounForm::possessive;
    }
    const int name = context_.name_of[mention.head];
    if (name != nothing && !mention.is_pronoun() && !mention.is_coordination) {
      const auto& [range, type] = document_.named_entities[name];
      mention.name = {std::max(range.begin, mention.range.begin), std::min(range.end, mention.range.end)};
      mention.name_type = type;
      mention.is_name = is_any(type, NameType::person, NameType::organization) || is_place(type);
    }
    mention.is_proper = mention.is_name || is_proper_noun(tag);
    mention.is_embedded =
        mention.range.size() == 1 && !mention.is_name &&
        (tag == Tag::PRPS || is_any(tree_.relation(mention.root), Relation::compound, Relation::amod));
    mention.is_stop_word =
        mention.range.size() == 1 && !mention.is_proper && context_.classes[mention.head].has(WordClass::stop_word);
    mention.determiner = determiner_of(mention);
  }

  [[nodiscard]] Determiner determiner_of(const Profile& mention) const {
    const int first = mention.range.begin;
    if (mention.is_pronoun()) return Determiner::other;
    if (context_.word(first) == "the"_w) return Determiner::the;
    if (is_any(context_.word(first), "a"_w, "an"_w, "one"_w)) return Determiner::indefinite;
    if (context_.classes[first].has(WordClass::demonstrative)) return Determiner::demonstrative;
    const int possessor = tree_.child(mention.root, Relation::nmod_poss);
    if (possessor != nothing && mention.range.contains(possessor)) return Determiner::possessive;
    return context_.classes[first].has(WordClass::quantifier) ? Determiner::quantifier : Determiner::other;
  }

  [[nodiscard]] bool is_word(int token) const {
    return !is_punctuation(context_.tag(token)) && context_.tag(token) != Tag::POS;
  }

  [[nodiscard]] bool is_content_word(int token) const {
    const std::string_view form = document_.form(token);
    const bool is_initial = !is_ascii_digit(form[0]) && (form.size() == 1 || (form.size() == 2 && form[1] == '.'));
    const bool is_designator =
        context_.classes[token].has(WordClass::designator) && is_proper_noun(context_.tag(token));
    return is_word(token) && !is_initial && !is_designator &&
           !context_.classes[token].has(WordClass::determiner, WordClass::courtesy_title);
  }

  template <class Test>
  WordSet words_where(TokenRange range, Test test) {
    scratch_.clear();
    for (int token = range.begin; token < std::min(range.end, range.begin + longest_compared); ++token) {
      if (test(token)) scratch_.push_back(context_.word(token));
    }
    std::sort(scratch_.begin(), scratch_.end());
    scratch_.erase(std::unique(scratch_.begin(), scratch_.end()), scratch_.end());
    return WordSet(context_.keep(scratch_));
  }

  void describe_words(Profile& mention, TokenRange range) {
    int last_name = nothing;
    for (int token = range.begin; token < range.end; ++token) {
      const Tag tag = context_.tag(token);
      if (mention.text_to_head == 0 && token > mention.head && (tag == Tag::comma || is_wh_word(tag)))
        mention.text_to_head = mention.text;
      if (!is_word(token)) continue;
      const WordId word = context_.word(token);
      mention.text = mix(mention.text, word);
      if (!context_.classes[token].has(WordClass::determiner) || tag == Tag::PRPS)
        mention.bare_text = mix(mention.bare_text, word);
      if (mention.name.contains(token)) naming_.text = mix(naming_.text, word);
      mention.has_digit_word = mention.has_digit_word || std::ranges::all_of(document_.form(token), is_ascii_digit);
      if (context_.name_of[token] != nothing) last_name = context_.name_of[token];
    }
    if (mention.text == 0) mention.text = mention.head_word;
    if (mention.text_to_head == 0) mention.text_to_head = mention.text;
    if (mention.is_pronoun()) return;

    const auto is_content = [&](int token) { return is_content_word(token); };
    mention.content = words_where(range, is_content);
    naming_.content = words_where(mention.name, is_content);
    if (last_name != nothing) naming_.last_content = words_where(document_.named_entities[last_name].range, is_content);
    if (mention.is_coordination) return;
    mention.modifiers = words_where({range.begin, mention.is_name ? mention.name.begin : mention.root}, [&](int token) {
      const Tag tag = context_.tag(token);
      return tag == Tag::CD || is_adjective(tag) || is_adverb(tag) ||
             (is_word(token) && !context_.classes[token].has(WordClass::stop_word));
    });
  }

  void describe_label(Profile& mention) {
    TokenRange& label = mention.label;
    label =
        mention.is_name ? mention.name : TokenRange{mention.range.begin, std::max(mention.head + 1, mention.name.end)};
    if (mention.is_coordination) label = mention.range;
    // "Our coach, Ann Lee" goes by the name.
    const int apposed =
        mention.is_proper || mention.is_coordination ? nothing : tree_.child(mention.root, Relation::appos);
    if (apposed != nothing && is_any(context_.name_type(apposed), NameType::person, NameType::organization)) {
      const TokenRange name = document_.named_entities[context_.name_of[apposed]].range;
      if (mention.range.contains(name)) label = name;
    }
    while (mention.name_type == NameType::person && label.begin > mention.range.begin &&
           context_.classes[label.begin - 1].is_title())
      --label.begin;
    if (label.size() > 1 && context_.tag(label.last()) == Tag::POS) --label.end;
    if (!mention.is_proper || label.size() > longest_known_name) return;
    const bool has_article = label.size() > 1 && context_.word(label.begin) == "the"_w;
    const std::string name =
        lower_case(on_one_line(document_.phrase({label.begin + (has_article ? 1 : 0), label.end})));
    naming_.senses = context_.lexicon.senses[hash_bytes(name)];
    naming_.homelands =
        context_.lexicon
            .places[hash_bytes(name.ends_with("ns") || name.ends_with("is") ? name.substr(0, name.size() - 1) : name)];
  }

  /// A list's letter is no initial, and "President" without its "Vice" or "former" would be false.
  void cut_label(Profile& mention) const {
    const TokenRange label = mention.label;
    if (label.size() < 2 || mention.is_coordination) return;
    const auto is_letter = [&](int token) {
      return document_.form(token).size() == 2 && document_.form(token)[1] == '.';
    };
    if (document_.paragraphs[mention.paragraph].begin == label.begin && is_letter(label.begin) &&
        !is_letter(label.begin + 1))
      ++mention.shown.begin;
    // The likes of "poor Hans" and "dear Anna" are no fuller names than "Hans" and "Anna".
    while (mention.is_proper && !mention.is_name && mention.determiner == Determiner::other &&
           mention.shown.begin < mention.head && is_adjective(context_.tag(mention.shown.begin)) &&
           !is_capitalised(document_.form(mention.shown.begin)))
      ++mention.shown.begin;
    const int name = naming_.person ? naming_.person.words.begin : label.begin;
    const int before = label.begin - 1;
    if (mention.name_type != NameType::person || name <= label.begin || name >= label.end ||
        affix_of(context_.word(name - 1)).kind != AffixKind::rank)
      return;
    const bool is_qualified = document_.sentences[mention.sentence].contains(before) &&
                              (is_noun(context_.tag(before)) || context_.word(before) == "-"_w ||
                               (is_adjective(context_.tag(before)) && is_capitalised(document_.form(before))) ||
                               is_any(context_.word(before), "former"_w, "late"_w, "acting"_w, "deputy"_w, "vice"_w,
                                      "interim"_w, "then"_w, "assistant"_w, "future"_w));
    if (is_qualified || !is_capitalised(document_.form(label.begin))) mention.shown.begin = name;
  }

  /// The name finder may take an office's last word for a first name.
  [[nodiscard]] int start_after_office(TokenRange name) const {
    const bool has_office = name.size() > 2 && name.begin > 0 &&
                            is_any(context_.word(name.begin - 1), "of"_w, "for"_w) &&
                            tree_.relation(name.begin + 1) == Relation::appos;
    return name.begin + (has_office ? 1 : 0);
  }

  /// "Minister of Defence Ann Berg" goes by her name, where the parse has made "Minister" its head.
  void show_holder_of_office(Profile& mention) const {
    if (mention.name_type == NameType::person && mention.shown == mention.name)
      mention.shown.begin = start_after_office(mention.name);
    const int last = mention.range.last();
    const auto has_capital = [&](int token) { return is_capitalised(document_.form(token)); };
    if (mention.is_name || mention.is_coordination || mention.head + 3 > last || !has_capital(mention.head) ||
        mention.animacy != Animacy::animate || !is_any(context_.word(mention.head + 1), "of"_w, "for"_w) ||
        context_.name_type(last) != NameType::person)
      return;
    const int first = start_after_office(document_.named_entities[context_.name_of[last]].range);
    if (first > mention.head + 2 && has_capital(first - 1) && !context_.classes[first - 1].is_title())
      mention.shown = {first, mention.range.end};
  }

  /// What the user says of an entity overrules what its name suggests.
  void describe_known(Profile& mention) const {
    for (const int token : {mention.root, mention.head}) {
      const auto next = context_.known_spans.upper_bound(token);
      if (next == context_.known_spans.begin()) continue;
      const auto& [span, known] = std::prev(next)->second;
      if (span.contains(token) && mention.range.contains(span) &&
          (!mention.is_coordination || span.end == mention.range.end))
        mention.known = known;
    }
    if (mention.known == nothing) return;
    const unsigned pronouns = document_.known[mention.known].pronouns;
    const bool is_he = (pronouns & bit_of(PronounGroup::he)) != 0;
    const bool is_she = (pronouns & bit_of(PronounGroup::she)) != 0;
    if (is_he != is_she) mention.gender = is_he ? Gender::masculine : Gender::feminine;
    if (is_he || is_she) mention.animacy = Animacy::animate;
    if (pronouns == bit_of(PronounGroup::it)) mention.gender = Gender::neuter;
    if (pronouns != bit_of(PronounGroup::they)) return;
    mention.number = Number::plural;
    if (mention.animacy == Animacy::animate) mention.gender = Gender::either;
  }

  void describe_initials(const Profile& mention) {
    const TokenRange range = mention.name.size() > 0 ? mention.name : TokenRange{mention.range.begin, mention.head + 1};
    std::string initials;
    std::string short_initials;
    int last_word = nothing;
    for (int token = range.begin; token < std::min(range.end, range.begin + longest_compared); ++token) {
      const std::string_view form = document_.form(token);
      if (!is_capitalised(form) || context_.word(token) == "the"_w) continue;
      initials += form[0];
      if (!context_.classes[token].has(WordClass::designator)) short_initials += form[0];
      last_word = token;
    }
    if (initials.size() > 1) {
      naming_.initials = hash_bytes(initials);
      naming_.short_initials = hash_bytes(short_initials);
    } else if (last_word != nothing) {
      std::string letters(document_.form(last_word));
      std::erase_if(letters, [](char c) { return is_any(c, '.', '&'); });
      const bool in_capitals = std::ranges::all_of(letters, [](char c) { return c >= 'A' && c <= 'Z'; });
      if (in_capitals && letters.size() > 1) naming_.capitals = hash_bytes(letters);
    }
  }

  const Context& context_;
  const Document& document_;
  const Tree& tree_;
  MeaningCache meanings_;
  Naming naming_;
  std::vector<WordId> scratch_;
};

void mark_first_names(Profiles& mentions) {
  std::unordered_set<WordId> surnames;
  for (const Profile& mention : mentions) {
    const PersonName& name = mention.naming->person;
    if (name.first != 0 || name.title.kind != AffixKind::none) surnames.insert(name.last);
  }
  for (Profile& mention : mentions) {
    mention.is_first_name = mention.name_type == NameType::person && mention.naming->person.is_whole &&
                            !surnames.contains(mention.naming->person.last);
  }
}

/// Most surnames are somebody's first name too, which says nothing of those who bear them.
void forget_gender_of_surnames(Profiles& mentions) {
  std::unordered_set<WordId> surnames;
  for (const Profile& mention : mentions) {
    if (mention.naming->person.first != 0) surnames.insert(mention.naming->person.last);
  }
  for (const Profile& mention : mentions) surnames.erase(mention.naming->person.first);
  for (Profile& mention : mentions) {
    const bool is_bare_surname =
        mention.naming->person && mention.range.size() == 1 && surnames.contains(mention.naming->person.last);
    if (is_bare_surname && is_any(mention.gender, Gender::masculine, Gender::feminine)) mention.gender = Gender::either;
  }
}

}  // namespace

Mention Profile::mention() const {
  const SemanticType meant = is_pronoun() ? SemanticType::unknown : meaning->type;
  const bool is_personal =
      is_any(pronoun.group, PronounGroup::he, PronounGroup::she, PronounGroup::i, PronounGroup::you);
  const bool is_titled =
      is_proper && naming->person.title.gender != Gender::unknown && naming->person.words.begin > range.begin;
  const EntityType denotes = is_personal || is_titled                       ? EntityType::person
                             : meant == SemanticType::organization          ? EntityType::organization
                             : meant == SemanticType::location              ? EntityType::place
                             : !is_pronoun() && animacy == Animacy::animate ? EntityType::person
                                                                            : EntityType::other;
  return {.range = range,
          .head = root,
          .type = type(),
          .label = shown,
          .denotes = denotes,
          .narrates = is(PronounGroup::i) && !voice->is_quoted()};
}

Profiles describe_mentions(const Context& context, const std::vector<TokenRange>& ranges) {
  Profiles mentions(ranges.size());
  for_each_block(count(ranges), block_size, [&](int begin, int end) {
    Describer describer(context);
    for (int i = begin; i < end; ++i) mentions[i] = describer.describe(ranges[i]);
  });
  mark_outermost(mentions);
  mark_first_names(mentions);
  forget_gender_of_surnames(mentions);
  return mentions;
}

void mark_outermost(Profiles& mentions) {
  int outermost = 0;
  for (int i = 0; i < count(mentions); ++i) {
    if (!mentions[outermost].range.contains(mentions[i].range)) outermost = i;
    mentions[i].outermost = outermost;
  }
}

std::vector<TokenRange> ranges_of(const Profiles& mentions) {
  std::vector<TokenRange> ranges(mentions.size());
  std::ranges::transform(mentions, ranges.begin(), &Profile::range);
  return ranges;
}

}  // namespace reconcile
