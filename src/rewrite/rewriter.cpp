#include "reconcile/rewrite/rewriter.h"

#include "plan.h"
#include "reconcile/lexicon/pronouns.h"
#include "reconcile/markup/markup.h"

namespace reconcile {
namespace {

using namespace rewriting;

constexpr int deepest_nesting = 3;

class Editor {
 public:
  Editor(const Document& document, const Resolution& found, const RewriteOptions& options)
      : document_(document),
        namer_(document),
        grammar_(document),
        plan_(plan_replacements(document, found, options, namer_, grammar_)),
        style_(options.style) {}

  [[nodiscard]] std::vector<Edit> edits() const {
    std::vector<Edit> all;
    int done = 0;
    for (const auto& [token, replacement] : plan_) {
      if (token < done || replacement.is_named_nearby) continue;
      std::map<TokenRange, std::string> changes =
          style_ == RewriteStyle::gloss ? gloss(replacement) : replace(replacement);
      if (!std::ranges::all_of(changes, [&](const auto& change) { return may_change(change.first); })) continue;
      done = replacement.range.end;
      for (auto& [range, text] : changes) {
        all.push_back({document_.original_span(range), std::move(text), replacement.entity, replacement.confidence});
        if (replacement.source.size() > 0) all.back().source = document_.original_span(replacement.source);
      }
    }
    std::ranges::stable_sort(all, {}, [](const Edit& edit) { return edit.span.begin; });
    // Two subjects may share a verb, as in "I, I am".
    const auto overlap = [](const Edit& a, const Edit& b) { return b.span.begin < a.span.end; };
    all.erase(std::unique(all.begin(), all.end(), overlap), all.end());
    return all;
  }

 private:
  /// Not if markup, code or a colour would go with the words.
  [[nodiscard]] bool may_change(TokenRange range) const {
    const Span span = document_.original_span(range);
    const std::vector<Span>& frozen = document_.original.frozen;
    const auto next = std::ranges::upper_bound(frozen, span.begin, {}, &Span::end);
    if (span.begin == span.end || (next != frozen.end() && next->begin < span.end)) return false;
    const std::string_view bytes = document_.original_view(span);
    const bool crosses_cues =
        document_.original.markup == Markup::subtitles && bytes.find('\n') != std::string_view::npos;
    return !crosses_cues && bytes.find_first_of("<>*_`[]\\~|\x1B") == std::string_view::npos;
  }

  [[nodiscard]] std::string words_for(const Replacement& replacement, int depth) const {
    const int token = replacement.range.begin;
    const auto inner = [&](int at) -> std::optional<std::string> {
      const auto found = plan_.find(at);
      if (found == plan_.end() || depth == deepest_nesting || found->second.range.size() > 1 ||
          found->second.names[0].words.contains(token))
        return std::nullopt;
      return words_for(found->second, depth + 1);
    };
    std::vector<std::string> spelt;
    for (const Name& name : replacement.names) spelt.push_back(namer_.spelling(name, inner));
    const bool is_possessive =
        pronoun_of(document_.words[token]).form == PronounForm::possessive || document_.tags[token] == Tag::PRPS;
    return is_possessive ? namer_.possessive(join(spelt, " and "), replacement.names.back()) : join(spelt, " and ");
  }

  [[nodiscard]] std::map<TokenRange, std::string> replace(const Replacement& replacement) const {
    TokenRange range = replacement.range;
    const std::string_view form = document_.form(range.begin);
    const bool opens_sentence = std::ranges::binary_search(document_.sentences, range.begin, {}, &TokenRange::begin);
    std::string text = words_for(replacement, 0);
    if (is_capitalised(form) && (form != "I" || opens_sentence)) text = with_first_letter(text, true);
    // The stop of "Inc." ends the sentence too.
    if (text.ends_with('.') && range.end < document_.size() && document_.form(range.end) == ".") text.pop_back();
    std::map<TokenRange, std::string> changes;
    for (const auto& [verb, spelling] : replacement.verbs) changes[{verb, verb + 1}] = spelling;
    const std::string_view contracted = range.size() == 1 ? grammar_.contracted_verb(range.begin).value_or("") : "";
    if (!contracted.empty()) {
      const auto changed = changes.extract({range.end, range.end + 1});
      text.append(" ").append(changed ? changed.mapped() : contracted);
      ++range.end;
    }
    changes[range] = text;
    return changes;
  }

  [[nodiscard]] std::map<TokenRange, std::string> gloss(const Replacement& replacement) const {
    TokenRange range = replacement.range;
    const bool is_contracted = range.end < document_.size() && !document_.space_after(range.last()) &&
                               has_letter_or_digit(document_.form(range.end));
    if (is_contracted) ++range.end;
    const Markup markup = document_.original.markup;
    return {{range, std::string(document_.original_view(document_.original_span(range))) + escaped(" [", markup) +
                        words_for(replacement, 0) + escaped("]", markup)}};
  }

  const Document& document_;
  Namer namer_;
  Grammar grammar_;
  Plan plan_;
  RewriteStyle style_;
};

}  // namespace

std::vector<Edit> find_edits(const Document& document, const Resolution& found, const RewriteOptions& options) {
  return Editor(document, found, options).edits();
}

std::string apply_edits(const Document& document, const std::vector<Edit>& edits) {
  std::string out;
  std::uint32_t written = 0;
  for (const Edit& edit : edits) {
    out.append(document.original_view({written, edit.span.begin})).append(edit.replacement);
    written = edit.span.end;
  }
  return out.append(document.original_text(), written);
}

}  // namespace reconcile
