#include "reconcile/syntax/conversion.h"

#include "head_rules.h"
#include "reconcile/lexicon/word_lists.h"

namespace reconcile {
namespace {

using namespace conversion;

/// The rules look at a child's sisters, so a flat run longer than this is cut to keep time linear.
constexpr int max_sisters = 200;

bool is_conjunction(const Item& item) { return item.is_tagged(Tag::CC) || item.is(Phrase::CONJP); }
bool is_separator(const Item& item) { return is_conjunction(item) || item.is_tagged(Tag::comma, Tag::colon); }

class Converter {
 public:
  explicit Converter(const Document& document)
      : document_(document),
        dependencies_(document.size()),
        name_of_(index_by_token(document.named_entities, document.size())) {}

  std::vector<Dependency> convert() {
    const std::vector<Constituent>& nodes = document_.constituents;
    int next = 0;
    for (const TokenRange sentence : document_.sentences) {
      // Each open node's children so far lie at the top of `items_`.
      std::vector<std::pair<int, int>> open;
      for (int token = sentence.begin; token < sentence.end; ++token) {
        while (next < count(nodes) && nodes[next].range.begin == token) open.emplace_back(next++, count(items_));
        items_.push_back({.range = {token, token + 1}, .head = token, .tag = document_.tags[token]});
        for (; !open.empty() && nodes[open.back().first].range.last() == token; open.pop_back()) {
          reduce(nodes[open.back().first].label, open.back().second);
        }
      }
      reduce(Phrase::TOP, 0);
      items_.clear();
    }
    return std::move(dependencies_);
  }

 private:
  void attach(const Item& item, int head, Relation relation) { dependencies_[item.head] = {head, relation}; }

  void reduce(Phrase label, int first) {
    std::vector<Item> children(items_.begin() + first, items_.end());
    items_.resize(first);
    const TokenRange range{children.front().range.begin, children.back().range.end};
    while (count(children) > max_sisters) {
      const Item tail = join_to_head(label, Items(children).last(max_sisters));
      children.resize(children.size() - max_sisters);
      attach(tail, children.back().head, Relation::dep);
    }
    if (is_noun_phrase(label)) fold_person_names(children);
    fold_coordination(label, children);
    items_.push_back(join_to_head(label, children));
    items_.back().range = range;
  }

  /// The first word of a person's name heads it.
  void fold_person_names(std::vector<Item>& items) {
    for (int i = count(items) - 1; i > 0; --i) {
      const int name = name_of_[items[i].head];
      if (name == nothing || document_.named_entities[name].type != NameType::person) continue;
      int first = i;
      const auto is_part = [&](const Item& item) { return item.is_tagged(Tag::NNP) && name_of_[item.head] == name; };
      while (first > 0 && is_part(items[first]) && is_part(items[first - 1]) &&
             !classes_of(document_.words[items[first - 1].head]).is_title()) {
        --first;
      }
      for (int part = first + 1; part <= i; ++part) attach(items[part], items[first].head, Relation::flat);
      items.erase(items.begin() + first + 1, items.begin() + i + 1);
      i = first;
    }
  }

  /// In a flat noun phrase a conjunct may be several words; elsewhere it is one child.
  Item take_conjunct(Phrase label, std::vector<Item>& items, int begin, const Item& model) {
    int end = begin + 1;
    if (is_noun_phrase(label) && items[begin].is_word && !is_adjective(model.tag)) {
      while (end < count(items) && items[end].is_word && !is_separator(items[end]) && items[end].tag != Tag::POS) ++end;
    } else {
      const auto is_lead_in = [&](const Item& item) {
        return item.is_punctuation_mark() ||
               (item.is(Phrase::ADVP, Phrase::PP, Phrase::INTJ, Phrase::SBAR) && item.label != model.label) ||
               (item.is_word && is_adverb(item.tag) && !is_adverb(model.tag));
      };
      while (end < count(items) && is_lead_in(items[end - 1])) ++end;
    }
    const Item conjunct =
        end == begin + 1 ? items[begin] : join_to_head(label, Items(items).subspan(begin, end - begin));
    items.erase(items.begin() + begin, items.begin() + end);
    return conjunct;
  }

  /// Hangs later conjuncts, with their commas and conjunctions, from the first, and takes them out of `items`.
  void fold_coordination(Phrase label, std::vector<Item>& items) {
    for (int at = 1; at + 1 < count(items); ++at) {
      if (!is_conjunction(items[at])) continue;
      int first = at - 1;
      while (first >= 0 && (items[first].is_punctuation_mark() || is_conjunction(items[first]))) --first;
      if (first < 0 || (is_clause(label) && !items[first].is_clause())) continue;
      const auto is_alike = [&](const Item& a, const Item& b) {
        return a.is_word == b.is_word && a.label == b.label && (!a.is_word || is_noun(a.tag) == is_noun(b.tag));
      };
      while (first >= 2 && items[first - 1].is_tagged(Tag::comma, Tag::colon) &&
             is_alike(items[first - 2], items[first]))
        first -= 2;
      const int next = first + 1;
      for (bool is_last = false; !is_last && next < count(items);) {
        std::vector<Item> separators;
        while (next + 1 < count(items) && (is_separator(items[next]) || items[next].is_punctuation_mark())) {
          is_last = is_last || is_conjunction(items[next]);
          separators.push_back(items[next]);
          items.erase(items.begin() + next);
        }
        const Item conjunct = take_conjunct(label, items, next, items[first]);
        attach(conjunct, items[first].head, Relation::conj);
        for (const Item& item : separators)
          attach(item, conjunct.head, is_conjunction(item) ? Relation::cc : Relation::punct);
      }
      at = first;
    }
  }

  /// Punctuation that sets off a clause or an apposition belongs to it, not to the head.
  static int punctuation_owner(Items items, int position, int head) {
    if (items[position].tag == Tag::stop) return head;
    const int outer = position < head ? position - 1 : position + 1;
    const bool has_outer = outer >= 0 && outer < count(items) && !items[outer].is_punctuation_mark();
    return has_outer ? outer : head;
  }

  Item join_to_head(Phrase label, Items items) {
    const int head = items.size() == 1 ? 0 : head_position(document_, label, items);
    Item whole = items[head];
    whole.is_word = false;
    whole.label = label;
    whole.has_marker = whole.has_marker && items[head].is(Phrase::SBAR);
    whole.is_finite = whole.is_finite || (items[head].is_word && is_finite(whole.tag));
    for (int i = 0; i < count(items); ++i) {
      if (i == head) continue;
      const Item& item = items[i];
      const Relation relation = relation_to_head(document_, label, items, i, head);
      attach(item, items[relation == Relation::punct ? punctuation_owner(items, i, head) : head].head, relation);
      if (is_subject(relation) || relation == Relation::expl) whole.subject = item.head;
      whole.is_passive = whole.is_passive || relation == Relation::aux_pass;
      whole.is_finite = whole.is_finite || (item.is_word && is_finite(item.tag));
      if (label == Phrase::SBAR && (relation == Relation::mark || item.is(Phrase::WHADVP))) {
        whole.has_marker = !is_any(document_.words[item.head], "that"_w, "how"_w, "whether"_w, "why"_w);
      }
      // In "asked her to leave", "her" is the object of "asked".
      if (relation == Relation::xcomp && item.subject != nothing)
        dependencies_[item.subject] = {whole.head, Relation::obj};
    }
    return whole;
  }

  static bool is_finite(Tag tag) { return is_any(tag, Tag::VBD, Tag::VBP, Tag::VBZ, Tag::MD); }

  const Document& document_;
  std::vector<Dependency> dependencies_;
  std::vector<int> name_of_;
  std::vector<Item> items_;
};

}  // namespace

std::vector<Dependency> dependencies_from_constituents(const Document& document) {
  return Converter(document).convert();
}

}  // namespace reconcile
