#include "reconcile/mentions/extractor.h"
#include "reconcile/mentions/finders.h"
#include "reconcile/mentions/relations.h"

namespace reconcile {
namespace {

bool is_part_of_amount(const Context& context, const Profile& mention) {
  const int amount = mention.range.begin - 2;
  if (amount < 0 || context.word(amount + 1) != "of"_w || mention.is_pronoun()) return false;
  // "Two of the boys" still refers to the boys.
  return (context.tag(amount) == Tag::CD || context.classes[amount].has(WordClass::amount)) &&
         mention.determiner == Determiner::other && !mention.is_proper;
}

bool is_bare_noun(const Context& context, const Profile& mention) {
  if (context.tag(mention.head) != Tag::NN || mention.meaning->type == SemanticType::date ||
      is_temporal(mention.name_type))
    return false;
  return mention.range.size() == 1 || is_adjective(context.tag(mention.range.begin));
}

bool is_rejected(const Context& context, const Profile& mention) {
  const int first = mention.range.begin;
  if (is_pleonastic(context, mention) || context.classes[first].has(WordClass::negative_opener)) return true;
  if (is_part_of_amount(context, mention) || is_bare_noun(context, mention)) return true;
  if (is_numeric(mention.name_type) && !is_noun(context.tag(mention.head))) return true;
  if (is_any(mention.name_type, NameType::percent, NameType::money) || mention.head_word == "%"_w) return true;
  if (mention.name_type == NameType::norp && is_adjective(context.tag(mention.head))) return true;
  if (is_any("etc."_w, context.word(first), context.word(mention.range.last()))) return true;
  // As modifiers these stand for adjectives, which OntoNotes leaves out.
  const bool is_nationality = is_any(mention.head_word, "u.s."_w, "u.k."_w, "u.s.s.r"_w, "u.s.s.r."_w);
  return mention.range.size() == 1 && (context.classes[first].has(WordClass::filler) ||
                                       is_any(mention.head_word, "there"_w, "ltd."_w) || is_nationality);
}

}  // namespace

Profiles find_sieve_mentions(const Context& context) {
  std::vector<TokenRange> ranges = extract_elements(context);
  for (int token = 0; token < context.document.size(); ++token) {
    if (!is_any(context.tag(token), Tag::WP, Tag::WDT) || context.tree.head(token) == nothing) continue;
    if (context.tree.relation(context.tree.head(token)) == Relation::acl_relcl) ranges.push_back({token, token + 1});
  }
  std::sort(ranges.begin(), ranges.end());
  ranges.erase(std::unique(ranges.begin(), ranges.end()), ranges.end());
  Profiles mentions = describe_mentions(context, ranges);
  std::erase_if(mentions, [&](const Profile& mention) { return is_rejected(context, mention); });
  mark_outermost(mentions);
  return mentions;
}

}  // namespace reconcile
