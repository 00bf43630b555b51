#include "word_features.h"

#include "reconcile/core/text.h"

namespace reconcile {

WordId word_shape(std::string_view form) {
  constexpr std::size_t longest = 24;
  WordId shape = 0;
  char32_t last = 0;
  int run = 0;
  for (std::size_t offset = 0; offset < std::min(form.size(), longest);) {
    const CodePoint point = code_point_at(form, offset);
    const bool is_plain_mark = point.value < 0x80 && !point.is_alphanumeric();
    const char32_t kind = is_plain_mark ? point.value : static_cast<char32_t>(point.kind) + 1;
    run = kind == last ? run + 1 : 0;
    if (run < (point.kind == CharKind::digit ? 4 : 2)) shape = mix(shape, kind);
    last = kind;
    offset += point.size;
  }
  return shape;
}

WordId plain_word(WordId word) {
  if (is_any(word, "``"_w, "‘"_w, "«"_w, "`"_w)) return "“"_w;
  if (is_any(word, "''"_w, "»"_w)) return "”"_w;
  return is_any(word, "--"_w, "---"_w) ? "—"_w : word;
}

WordFeatures word_features(std::string_view form) {
  const std::string text = lower_case(form);
  const std::string_view lower = text;
  const auto suffix = [&](std::size_t size) {
    return mix(hash_bytes(lower.substr(lower.size() - std::min(size, lower.size()))), size);
  };
  return {plain_word(hash_bytes(lower)),
          mix(word_shape(form), "shape"_w),
          mix(hash_bytes(lower.substr(0, 3)), "prefix"_w),
          suffix(1),
          suffix(2),
          suffix(4)};
}

}  // namespace reconcile
