#include <map>

#include "cleaning.h"

namespace reconcile {
namespace {

struct MailLine {
  std::string_view marks;  ///< Of quoting.
  std::string_view body;
  int depth = 0;
};

std::vector<MailLine> mail_lines(std::string_view text) {
  std::vector<MailLine> lines;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const std::size_t size = line.starts_with('>') ? std::min(line.find_first_not_of("> "), line.size()) : 0;
    lines.push_back(
        {line.substr(0, size), line.substr(size), static_cast<int>(std::ranges::count(line.substr(0, size), '>'))});
  }
  return lines;
}

/// The name of the header that a line starts, or 0.
WordId field_of(std::string_view line) {
  const std::string_view name = line.substr(0, line.find_first_of(": \t"));
  return !name.empty() && line.substr(name.size()).starts_with(':') ? word_id(name) : 0;
}

/// The name before an address, or else the address.
std::string_view display_name(std::string_view value) {
  std::string_view name = trim(value.substr(0, value.find_first_of("<[(")));
  if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
  return name.empty() ? trim(value) : name;
}

/// The name in "On Monday at 9:00 AM, Ann Lee <ann@example.org> wrote:".
std::string_view quoted_writer(std::string_view line) {
  line = display_name(line.substr(0, line.rfind("wrote:")));
  std::vector<std::string_view> words;
  split_on_spaces(line, words);
  const auto is_date = [](std::string_view word) {
    return word.find_first_of("0123456789,") != std::string_view::npos || is_any(word, "On", "AM", "PM", "am", "pm");
  };
  const auto first = std::ranges::find_if(words.rbegin(), words.rend(), is_date).base();
  return first == words.end() ? std::string_view() : line.substr(span_of(line, *first).begin);
}

class MailReader {
 public:
  explicit MailReader(Prose& prose) : prose_(prose), text_(prose.text()), lines_(mail_lines(text_)) {}

  void run() {
    for (int i = 0; i < count(lines_);) {
      int next = read_headers(i);
      if (next == i) next = read_attribution(i);
      if (next == i) read_body(lines_[next++]);
      i = next;
    }
    if (writers_.empty()) return;
    prose_.voices = std::move(voices_);
    prose_.change(changes_);
  }

 private:
  /// Hides some lines but for one piece, which becomes a paragraph.
  void keep_only(std::string_view piece, int first, int last) {
    const Span all{span_of(text_, lines_[first].marks).begin, span_of(text_, lines_[last].body).end};
    const Span kept = piece.empty() ? Span{all.end, all.end} : span_of(text_, piece);
    changes_.push_back({{all.begin, kept.begin}, "\n"});
    changes_.push_back({{kept.end, all.end}, "\n"});
    continues_voice_ = false;
  }

  /// Returns the line after them.
  int read_headers(int first) {
    if (first < scanned_) return first;
    std::map<WordId, std::string_view> values;
    int end = first;
    for (; end < count(lines_) && lines_[end].depth == lines_[first].depth; ++end) {
      const std::string_view line = lines_[end].body;
      const bool is_folded = end > first && !trim(line).empty() && is_ascii_space(line[0]);
      if (field_of(line) == 0 && !is_folded) break;
      if (!is_folded) values.emplace(field_of(line), line.substr(line.find(':') + 1));
    }
    scanned_ = end;
    if (!values.contains("from"_w) || !(values.contains("to"_w) || values.contains("subject"_w))) return first;
    const std::string_view to = values["to"_w];
    const bool is_to_several = std::ranges::count(to, '@') > 1 ||
                               display_name(to).find_first_of(",;") != std::string_view::npos ||
                               trim(to).ends_with(',');
    writers_[lines_[first].depth] = {.speaker = std::string(display_name(values["from"_w])),
                                     .addressee = std::string(is_to_several ? "" : display_name(to))};
    for (int i = first; i < end; ++i) {
      const WordId field = field_of(lines_[i].body);
      const std::string_view value = lines_[i].body.substr(lines_[i].body.find(':') + 1);
      const bool names_people = is_any(field, "from"_w, "to"_w, "cc"_w);
      keep_only(names_people ? display_name(value) : field == "subject"_w ? trim(value) : "", i, i);
    }
    return end;
  }

  int read_attribution(int first) {
    // Mail programs wrap it like any other line.
    const bool is_wrapped = lines_[first].body.starts_with("On ") && !trim(lines_[first].body).ends_with("wrote:");
    const int last = std::min(first + (is_wrapped ? 1 : 0), count(lines_) - 1);
    if (!trim(lines_[last].body).ends_with("wrote:")) return first;
    int quoted = last + 1;
    while (quoted < count(lines_) && trim(lines_[quoted].body).empty()) ++quoted;
    if (quoted == count(lines_) || lines_[quoted].depth <= lines_[first].depth) return first;
    std::string_view writer = quoted_writer(lines_[last].body);
    if (is_wrapped && !is_capitalised(writer)) writer = quoted_writer(lines_[first].body);
    const std::string replier = writers_[lines_[first].depth].speaker;
    writers_[lines_[quoted].depth] = {.speaker = std::string(writer), .addressee = replier};
    keep_only(writer, first, last);
    return last + 1;
  }

  void read_body(const MailLine& line) {
    changes_.push_back({span_of(text_, line.marks)});
    if (trim(line.body).empty()) return;
    const Span origin = prose_.origin_of(span_of(text_, line.body));
    if (!continues_voice_ || line.depth != last_depth_) {
      const auto writer = writers_.find(line.depth);
      voices_.push_back(writer == writers_.end() ? Prose::Speaking{} : writer->second);
      voices_.back().origin = origin;
    }
    voices_.back().origin.end = origin.end;
    continues_voice_ = true;
    last_depth_ = line.depth;
  }

  Prose& prose_;
  std::string_view text_;
  std::vector<MailLine> lines_;
  std::map<int, Prose::Speaking> writers_;  ///< At each depth of quoting.
  std::vector<Prose::Speaking> voices_;
  std::vector<Prose::Change> changes_;
  int scanned_ = 0;  ///< No run of headers starts before this line.
  int last_depth_ = 0;
  bool continues_voice_ = false;
};

}  // namespace

void read_mail(Prose& prose) {
  const auto has = [&](std::string_view sign) { return prose.text().find(sign) != std::string::npos; };
  if (has("From:") || has("FROM:") || has("wrote:")) MailReader(prose).run();
}

}  // namespace reconcile
