#include <md4c.h>

#include <functional>

#include "readers.h"

namespace reconcile {
namespace {

/// The size of the settings that a site generator puts first, between two lines of "---" or "+++".
std::size_t front_matter_size(std::string_view source) {
  std::string_view rest = source;
  const std::string_view fence = trim(take_line(rest));
  // Before a blank line, it is a rule.
  if (std::string_view ahead = rest; !is_any(fence, "---", "+++") || trim(take_line(ahead)).empty()) return 0;
  while (!rest.empty()) {
    if (is_any(trim(take_line(rest)), fence, "...")) return source.size() - rest.size();
  }
  return 0;
}

bool is_code_tag(std::string_view tag) {
  const std::size_t begin = std::min(tag.find_first_not_of("</"), tag.size());
  const std::string_view name = tag.substr(begin, tag.find_first_of("> \t\n", begin) - begin);
  return tag.starts_with('<') &&
         is_any(word_id(name), "code"_w, "kbd"_w, "samp"_w, "tt"_w, "pre"_w, "script"_w, "style"_w);
}

class MarkdownReader {
 public:
  explicit MarkdownReader(std::string_view source) : source_(source) {}

  Prose read(const Location& where) {
    const MD_PARSER parser{
        .flags = MD_DIALECT_GITHUB,
        .enter_block = [](MD_BLOCKTYPE type, void*, void* self) { return of(self).cross_block(type, 1); },
        .leave_block = [](MD_BLOCKTYPE type, void*, void* self) { return of(self).cross_block(type, -1); },
        .enter_span = [](MD_SPANTYPE type, void*, void* self) { return of(self).enter_span(type); },
        .leave_span = [](MD_SPANTYPE type, void*, void* self) { return of(self).leave_span(type); },
        .text =
            [](MD_TEXTTYPE type, const char* text, MD_SIZE size, void* self) {
              return of(self).add_text(type, {text, size});
            }};
    const std::string_view body = source_.substr(front_matter_size(source_));
    if (!body.empty() && md_parse(body.data(), static_cast<MD_SIZE>(body.size()), &parser, this) != 0)
      throw InputError(where, "the Markdown cannot be parsed", "to read it as plain text, pass --from text");
    return std::move(prose_);
  }

 private:
  static MarkdownReader& of(void* self) { return *static_cast<MarkdownReader*>(self); }

  int cross_block(MD_BLOCKTYPE type, int step) {
    if (is_any(type, MD_BLOCK_CODE, MD_BLOCK_HTML)) hidden_ += step;
    end_code();
    prose_.separate("\n\n");
    return 0;
  }

  int enter_span(MD_SPANTYPE type) {
    if (type == MD_SPAN_IMG) ++hidden_;
    if (type == MD_SPAN_A) link_begin_ = reached_;
    if (type == MD_SPAN_CODE) end_code();
    return 0;
  }

  int leave_span(MD_SPANTYPE type) {
    if (type == MD_SPAN_IMG) --hidden_;
    if (type == MD_SPAN_CODE && code_) {
      const std::size_t opening = source_.find_last_not_of('`', source_.rfind('`', code_->begin - 1));
      const std::size_t closing = source_.find_first_not_of('`', source_.find('`', code_->end));
      end_code(span_of(source_, source_.substr(0, closing).substr(opening + 1)));
    }
    if (type == MD_SPAN_A) {
      // A link with no address or label after it is found by its own words.
      const std::string_view after =
          source_.substr(std::min(source_.find_first_not_of("*_~`", reached_), source_.size()));
      if (!after.starts_with("](") && (!after.starts_with("][") || after.starts_with("][]")))
        prose_.frozen.push_back({link_begin_, reached_});
    }
    return 0;
  }

  void end_code(std::optional<Span> with_marks = std::nullopt) {
    if (code_) prose_.put_code(code_->of(source_), with_marks.value_or(*code_));
    code_.reset();
    in_code_element_ = false;
  }

  int add_text(MD_TEXTTYPE type, std::string_view text) {
    if (hidden_ > 0) return 0;
    // Line breaks, and some spaces, come from the parser's own strings.
    if (std::less()(text.data(), source_.data()) || !std::less()(text.data(), source_.data() + source_.size())) {
      if (!code_) prose_.separate(is_any(type, MD_TEXT_BR, MD_TEXT_SOFTBR) ? "\n" : " ");
      return 0;
    }
    const Span span = span_of(source_, text);
    if (span.begin < reached_) return 0;
    reached_ = span.end;
    if (type == MD_TEXT_HTML) {
      if (text.starts_with("<br")) prose_.separate("\n");
      if (!is_code_tag(text)) return 0;
      end_code();
      in_code_element_ = !text.starts_with("</");
    } else if (type == MD_TEXT_CODE || in_code_element_) {
      code_ = {code_.value_or(span).begin, span.end};
    } else if (type == MD_TEXT_ENTITY) {
      prose_.put(decoded_reference(text), span);
    } else {
      prose_.copy(source_, span);
    }
    return 0;
  }

  std::string_view source_;
  Prose prose_;
  int hidden_ = 0;
  std::optional<Span> code_;
  bool in_code_element_ = false;
  std::uint32_t reached_ = 0;
  std::uint32_t link_begin_ = 0;
};

}  // namespace

Prose markdown_prose(std::string_view source, const Location& where) { return MarkdownReader(source).read(where); }

}  // namespace reconcile
