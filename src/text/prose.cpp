#include "reconcile/text/prose.h"

#include "cleaning.h"
#include "reconcile/text/layout.h"

namespace reconcile {
namespace {

std::vector<Block> blocks_of(const Prose& prose) {
  const std::string& text = prose.text();
  const Span whole = span_of(text, text);
  if (prose.voices.empty()) return mark_transcript(text, find_blocks(text, whole));
  std::vector<Block> blocks;
  std::uint32_t done = 0;
  const auto add_until = [&](std::uint32_t end, const Prose::Speaking& voice) {
    for (const Block& block : find_blocks(text, {done, std::max(done, end)}))
      blocks.push_back({block.span, voice.speaker, voice.addressee});
    done = std::max(done, end);
  };
  for (const Prose::Speaking& voice : prose.voices) {
    add_until(prose.offset_of(voice.origin.begin), {});
    add_until(prose.offset_of(voice.origin.end), voice);
  }
  add_until(whole.end, {});
  return blocks;
}

}  // namespace

void Prose::copy(std::string_view source, Span span) {
  text_ += span.of(source);
  for (std::uint32_t byte = span.begin; byte < span.end; ++byte) origins_.push_back({byte, byte + 1});
}

void Prose::put(std::string_view text, Span origin) {
  text_ += text;
  origins_.resize(text_.size(), origin);
}

void Prose::separate(std::string_view separator) {
  if (!origins_.empty() && !text_.ends_with("\n\n")) put(separator, {origins_.back().end, origins_.back().end});
}

void Prose::put_code(std::string_view code, Span origin) {
  if (!trim(code).empty()) put("`" + shortened(on_one_line(replaced(code, "`", "'"))) + "`", origin);
}

void Prose::change(const std::vector<Change>& changes) {
  if (changes.empty()) return;
  Prose changed;
  std::uint32_t done = 0;
  const auto keep_until = [&](std::uint32_t end) {
    changed.text_ += Span{done, end}.of(text_);
    for (; done < end; ++done) changed.origins_.push_back(origin_at(done));
  };
  for (const auto& [span, text] : changes) {
    if (span.begin == span.end) continue;
    const Span origin = origin_of(span);
    const auto next_kept = std::ranges::lower_bound(kept, origin.begin);
    if (next_kept != kept.end() && *next_kept < origin.end && !has_letter_or_digit(text)) continue;
    keep_until(span.begin);
    changed.put(text, origin);
    done = span.end;
  }
  keep_until(span_of(text_, text_).end);
  text_ = std::move(changed.text_);
  origins_ = std::move(changed.origins_);
}

Span Prose::origin_of(Span span) const { return {origin_at(span.begin).begin, origin_at(span.end - 1).end}; }

std::uint32_t Prose::offset_of(std::uint32_t place) const {
  if (origins_.empty()) return std::min(place, span_of(text_, text_).end);
  return static_cast<std::uint32_t>(std::ranges::lower_bound(origins_, place, {}, &Span::begin) - origins_.begin());
}

void fill_document(Document& document, std::string source, Prose prose, Markup markup,
                   const std::vector<Span>& marked) {
  for (const Span span : marked) prose.kept.push_back(span.begin);
  std::ranges::sort(prose.kept);
  clean_characters(prose);
  if (markup == Markup::none) hide_fenced_code(prose);
  if (markup == Markup::none && prose.voices.empty()) read_mail(prose);
  if (prose.voices.empty()) hide_timestamps(prose);
  join_broken_words(prose);

  std::vector<std::uint32_t> cuts;
  for (const Span span : marked) cuts.insert(cuts.end(), {prose.offset_of(span.begin), prose.offset_of(span.end)});
  std::ranges::sort(cuts);
  const std::vector<Block> blocks = blocks_of(prose);
  document.text = prose.take_text();
  add_blocks(document, blocks, cuts);
  if (markup == Markup::none && document.text == source) return;
  document.original = {std::move(source), {}, std::move(prose.frozen), markup};
  std::uint32_t reached = 0;
  for (const Span token : document.tokens) {
    // Two tokens may come from one character reference or ligature.
    const Span origin = prose.origin_of(token);
    document.original.tokens.push_back({std::max(origin.begin, reached), std::max(origin.end, reached)});
    reached = document.original.tokens.back().end;
  }
}

}  // namespace reconcile
