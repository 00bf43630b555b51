#include "reconcile/text/layout.h"

#include <set>

#include "reconcile/lexicon/word_lists.h"
#include "reconcile/text/tokenizer.h"

namespace reconcile {
namespace {

/// No editor wraps lines longer than this, so a longer one is a whole paragraph.
constexpr std::size_t widest_wrap = 200;

/// The nickname in a line that begins `nick: `. Prose may begin a line so too, so this counts only among its like.
std::string_view chat_label(std::string_view line) {
  constexpr std::size_t longest = 20;
  const std::string_view label = line.substr(0, line.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_."));
  return label.size() <= longest && line.substr(label.size()).starts_with(": ") ? label : std::string_view();
}

bool is_rule(std::string_view line) {
  return line.size() >= 3 && line.find_first_not_of("-=*_~ ") == std::string_view::npos;
}

/// Markdown that takes a line of its own.
bool stands_alone(std::string_view line) {
  const bool is_heading =
      line.starts_with('#') && line.substr(std::min(line.find_first_not_of('#'), line.size())).starts_with(' ');
  return is_heading || line.starts_with('|') || line.starts_with("```") || is_rule(line);
}

bool starts_list_item(std::string_view line) {
  const std::size_t digits = std::min(line.find_first_not_of("0123456789"), line.size());
  const std::string_view rest = line.substr(digits);
  if (digits > 0) return digits <= 2 && (rest.starts_with(". ") || rest.starts_with(") "));
  return rest.starts_with("- ") || rest.starts_with("* ") || rest.starts_with("+ ") || rest.starts_with("•");
}

bool breaks_between(std::string_view line, std::string_view next, std::size_t widest) {
  if (stands_alone(line) || stands_alone(next) || starts_list_item(next) || !speaker_label(next).empty()) return true;
  if (!chat_label(line).empty() && !chat_label(next).empty()) return true;
  if (code_point_at(next, 0).kind == CharKind::lower || is_any(line.back(), ',', '-')) return false;
  const std::string_view last_word = line.substr(line.rfind(' ') + 1);
  const WordClasses classes = classes_of(word_id(last_word));
  if (classes.has(WordClass::stop_word) || classes.is_title()) return false;
  return widest > widest_wrap || 2 * line.size() < widest;
}

}  // namespace

std::string_view speaker_label(std::string_view line) {
  constexpr std::size_t longest_label = 40;
  const std::size_t colon = line.substr(0, longest_label).find(':');
  if (colon == std::string_view::npos) return {};
  const std::size_t after = line.find_first_not_of('*', colon + 1);
  if (after != std::string_view::npos && !is_ascii_space(line[after])) return {};
  std::string_view label = line.substr(0, colon);
  while (label.starts_with('*')) label.remove_prefix(1);
  while (label.ends_with('*')) label.remove_suffix(1);
  std::vector<std::string_view> words;
  split_on_spaces(label, words);
  const auto is_name_word = [](std::string_view word) { return is_capitalised(word) || is_ascii_digit(word[0]); };
  const bool is_name = is_capitalised(label) && words.size() <= 4 && std::ranges::all_of(words, is_name_word);
  return is_name && label.find_first_of(",!?\n") == std::string_view::npos ? label : std::string_view();
}

std::vector<Block> find_blocks(std::string_view text, Span part) {
  std::vector<Block> blocks;
  std::vector<std::string_view> lines;
  const auto end_run = [&] {
    std::size_t widest = 0;
    for (const std::string_view line : lines) widest = std::max(widest, line.size());
    for (int i = 0; i < count(lines); ++i) {
      if (i == 0 || breaks_between(lines[i - 1], lines[i], widest)) blocks.push_back({span_of(text, lines[i])});
      blocks.back().span.end = span_of(text, lines[i]).end;
    }
    lines.clear();
  };
  for (std::string_view rest = text.substr(part.begin, part.end - part.begin); !rest.empty();) {
    const std::string_view line = trim(take_line(rest));
    if (line.empty()) {
      end_run();
    } else {
      lines.push_back(line);
    }
  }
  end_run();
  return blocks;
}

std::vector<Block> mark_transcript(std::string_view text, std::vector<Block> blocks) {
  const bool is_chat = std::ranges::all_of(blocks, [&](const Block& block) {
    return !chat_label(block.span.of(text)).empty() || !speaker_label(block.span.of(text)).empty();
  });
  const auto label_of = [&](std::string_view line) {
    return is_chat && !chat_label(line).empty() ? chat_label(line) : speaker_label(line);
  };
  std::set<std::string_view> speakers;
  int labelled = 0;
  for (const Block& block : blocks) {
    const std::string_view label = label_of(block.span.of(text));
    if (label.empty()) continue;
    speakers.insert(label);
    ++labelled;
  }
  // Prose has the odd "Note:" too. In a transcript the labels are many, and either return or open nearly every block.
  const bool speakers_return = labelled > count(speakers) && 4 * labelled >= count(blocks);
  if (speakers.size() < 2 || (!speakers_return && 3 * labelled < 2 * count(blocks))) return blocks;
  std::vector<Block> marked;
  std::string speaker;
  for (Block& block : blocks) {
    const std::string_view line = block.span.of(text);
    if (const std::string_view label = label_of(line); !label.empty()) {
      const Span heading = span_of(text, line.substr(0, line.find_first_not_of('*', line.find(':') + 1)));
      marked.push_back({heading});
      block.span.begin = heading.end;
      speaker = label;
    }
    marked.push_back({block.span, speaker});
  }
  return marked;
}

void add_blocks(Document& document, const std::vector<Block>& blocks, const std::vector<std::uint32_t>& cuts) {
  for (const auto& [span, speaker, addressee] : blocks) {
    const int first = document.size();
    tokenize(document, span, cuts);
    if (document.size() == first) continue;
    document.paragraphs.push_back({first, document.size()});
    if (!speaker.empty()) document.add_speech(document.paragraphs.back(), speaker, addressee);
  }
}

}  // namespace reconcile
