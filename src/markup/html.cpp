#include <gumbo.h>

#include <cctype>
#include <memory_resource>
#include <utility>

#include "readers.h"

namespace reconcile {
namespace {

/// Its memory is given back all at once, since Gumbo's own way recurses as deep as the page is nested.
class ParsedPage {
 public:
  explicit ParsedPage(std::string_view source) {
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = [](void* arena, std::size_t size) {
      return static_cast<std::pmr::memory_resource*>(arena)->allocate(size);
    };
    options.deallocator = [](void*, void*) {};
    options.userdata = static_cast<std::pmr::memory_resource*>(&arena_);
    options.max_errors = 0;
    root_ = gumbo_parse_with_options(&options, source.data(), source.size())->root;
  }

  [[nodiscard]] const GumboNode* root() const { return root_; }

 private:
  std::pmr::monotonic_buffer_resource arena_;
  const GumboNode* root_;
};

std::span<const GumboNode* const> children_of(const GumboNode* node) {
  return {reinterpret_cast<const GumboNode* const*>(node->v.element.children.data), node->v.element.children.length};
}

/// Gumbo turns a character reference whose number overflows into a stray byte.
std::string text_of(const GumboNode* node) {
  std::string text;
  for (std::string_view rest = node->v.text.text; !rest.empty();) {
    const CodePoint next = code_point_at(rest, 0);
    text += next.value == U'\uFFFD' ? "\uFFFD" : rest.substr(0, next.size);
    rest.remove_prefix(next.size);
  }
  return text;
}

std::string_view tag_name(const GumboNode* node) { return gumbo_normalized_tagname(node->v.element.tag); }

/// `list` has a space before and after each name.
bool is_among(std::string_view name, std::string_view list) {
  return !name.empty() && list.find(" " + std::string(name) + " ") != std::string_view::npos;
}

constexpr std::string_view unseen_elements =
    " head script style noscript iframe noframes noembed object svg math select textarea pre listing xmp plaintext ";
constexpr std::string_view code_elements = " code kbd samp tt var ";
constexpr std::string_view inline_elements =
    " a abbr acronym b bdi bdo big cite data del dfn em font i img ins label mark nobr q s small span strike strong "
    "sub "
    "sup time u wbr ";
constexpr std::string_view elements_left_open =
    " area base br col dd dt embed hr img input li link meta option p param source td th tr track wbr ";

bool is_hidden(const GumboNode* node) {
  const GumboVector* attributes = &node->v.element.attributes;
  const GumboAttribute* style = gumbo_get_attribute(attributes, "style");
  return is_among(tag_name(node), unseen_elements) || gumbo_get_attribute(attributes, "hidden") != nullptr ||
         (style != nullptr && replaced(style->value, " ", "").find("display:none") != std::string::npos);
}

/// The parser's time grows with the square of the depth, and it has no limit of its own.
void refuse_deep_nesting(std::string_view source, const Location& where) {
  int depth = 0;
  for (std::size_t at = 0; (at = source.find('<', at)) != std::string_view::npos;) {
    const bool closes = source.substr(++at).starts_with('/');
    const std::size_t end = std::min(source.find_first_of("<>", at), source.size());
    const std::string_view tag = source.substr(at, end - at).substr(closes ? 1 : 0);
    if (!code_point_at(tag, 0).is_letter() || !source.substr(end).starts_with('>') || tag.ends_with('/') ||
        is_among(lower_case(tag.substr(0, tag.find_first_of(" \t\r\n"))), elements_left_open))
      continue;
    depth = std::max(0, depth + (closes ? -1 : 1));
    if (depth <= max_nesting) continue;
    throw InputError(
        {where.file, std::max<std::size_t>(where.line, 1) + std::ranges::count(source.substr(0, at), '\n')},
        "more than 1,000 HTML elements are open here", "close them, as 'tidy' does");
  }
}

/// Text, or a word of code.
struct Piece {
  Span span;
  std::string_view separator;  ///< Before it.
  std::optional<std::string> code;
};

std::vector<Piece> visible_pieces(std::string_view source, const GumboNode* root) {
  std::vector<Piece> pieces;
  std::string_view separator;
  int open_code = 0;
  const auto add = [&](GumboStringPiece original) -> Piece& {
    return pieces.emplace_back(Piece{span_of(source, {original.data, original.length}), std::exchange(separator, "")});
  };
  // Each element comes twice: to enter it, and to leave it.
  for (std::vector<std::pair<const GumboNode*, bool>> stack{{root, true}}; !stack.empty();) {
    const auto [node, enters] = stack.back();
    stack.pop_back();
    if (is_any(node->type, GUMBO_NODE_TEXT, GUMBO_NODE_WHITESPACE) && node->v.text.original_text.length > 0) {
      if (open_code == 0) {
        add(node->v.text.original_text);
      } else {
        pieces.back().code = pieces.back().code.value_or("") + text_of(node);
        pieces.back().span.end =
            span_of(source, {node->v.text.original_text.data, node->v.text.original_text.length}).end;
      }
    }
    if (node->type != GUMBO_NODE_ELEMENT) continue;
    const GumboElement& element = node->v.element;
    const std::string_view name = tag_name(node);
    if (is_among(name, code_elements) && element.original_tag.length > 0 && !is_hidden(node)) {
      if (enters && open_code == 0) add(element.original_tag).code = "";
      open_code += enters ? 1 : -1;
      if (!enters && element.original_end_tag.length > 0)
        pieces.back().span.end = span_of(source, {element.original_end_tag.data, element.original_end_tag.length}).end;
    } else if (name == "br") {
      if (enters) separator = separator.empty() ? "\n" : "\n\n";
    } else if (!name.empty() && !is_among(name, inline_elements)) {
      separator = "\n\n";
    }
    if (!enters || is_hidden(node)) continue;
    stack.emplace_back(node, false);
    const auto children = children_of(node);
    for (auto child = children.rbegin(); child != children.rend(); ++child) stack.emplace_back(*child, true);
  }
  return pieces;
}

}  // namespace

std::string decoded_reference(std::string_view reference) {
  // After a letter, since a page's first spaces are dropped.
  const std::string source = "x" + std::string(reference);
  const ParsedPage page(source);
  return text_of(children_of(children_of(page.root()).back())[0]).substr(1);
}

void add_marked_text(Prose& prose, std::string_view source, Span span) {
  for (std::string_view rest = span.of(source); !rest.empty();) {
    std::string_view piece = rest.substr(0, rest.find_first_of("&<\r\n\f", 1));
    if (rest[0] == '&') {
      std::size_t end = rest.starts_with("&#") ? 2 : 1;
      while (end < rest.size() && std::isalnum(static_cast<unsigned char>(rest[end])) != 0) ++end;
      piece = rest.substr(0, end + (rest.substr(end).starts_with(';') ? 1 : 0));
      const std::string decoded = decoded_reference(piece);
      decoded == piece ? prose.copy(source, span_of(source, piece)) : prose.put(decoded, span_of(source, piece));
    } else if (rest[0] == '<' && piece.find('>') != std::string_view::npos && !is_ascii_space(piece[1])) {
      piece = piece.substr(0, piece.find('>') + 1);
    } else if (is_any(rest[0], '\r', '\n', '\f')) {
      piece = rest.substr(0, 1);
      prose.put(" ", span_of(source, piece));
    } else {
      prose.copy(source, span_of(source, piece));
    }
    rest.remove_prefix(piece.size());
  }
}

Prose html_prose(std::string_view source, const Location& where) {
  refuse_deep_nesting(source, where);
  const ParsedPage page(source);
  std::vector<Piece> pieces = visible_pieces(source, page.root());
  // The parser moves text that is misplaced in a table.
  std::ranges::stable_sort(pieces, {}, [](const Piece& piece) { return piece.span.begin; });
  Prose prose;
  std::uint32_t reached = 0;
  for (const auto& [span, separator, code] : pieces) {
    prose.separate(separator);
    if (span.begin < reached || span.end < span.begin) continue;
    code ? prose.put_code(*code, span) : add_marked_text(prose, source, span);
    reached = span.end;
  }
  return prose;
}

}  // namespace reconcile
