#include "readers.h"
#include "reconcile/text/layout.h"

namespace reconcile {
namespace {

bool is_timing(std::string_view line) {
  return !line.empty() && is_ascii_digit(line[0]) && line.find("-->") != std::string_view::npos;
}

/// Cues run on, as their sentences do, until the voice changes.
class CueReader {
 public:
  explicit CueReader(std::string_view source) : source_(source) {}

  void start_cue() { voice_ = {}; }

  void add_line(std::string_view line) {
    // SRT may first say where the line goes, as in {\an8}.
    if (line.starts_with("{\\")) line.remove_prefix(std::min(line.find('}'), line.size() - 1) + 1);
    const std::size_t marks = line.starts_with("- ") ? 2 : line.starts_with(">> ") ? 3 : 0;
    line.remove_prefix(marks);
    prose_.separate(marks > 0 || !speaker_label(line).empty() ? "\n\n" : " ");
    while (!line.empty()) {
      const std::size_t tag_end = line.find_first_of("<>", 1);
      const bool opens_voice = line.starts_with("<v ") || line.starts_with("<v.");
      if (opens_voice && tag_end != std::string_view::npos && line[tag_end] == '>') {
        const std::string_view tag = line.substr(0, tag_end);
        voice_ = trim(tag.substr(std::min(tag.find(' '), tag.size())));
        line.remove_prefix(tag_end + 1);
        continue;
      }
      const std::string_view words = line.substr(0, line.find("<v", 1));
      if (!trim(words).empty()) add_words(words);
      line.remove_prefix(words.size());
    }
  }

  Prose take() {
    if (!has_voices_) prose_.voices.clear();
    return std::move(prose_);
  }

 private:
  void add_words(std::string_view words) {
    const Span span = span_of(source_, words);
    if (prose_.voices.empty() || voice_ != last_voice_) {
      prose_.separate("\n\n");
      const std::size_t name_begin = prose_.text().size();
      // The name stands before the words, as a transcript's label does, so that an "I" has something to mean.
      if (!voice_.empty()) add_marked_text(prose_, source_, span_of(source_, voice_));
      if (!voice_.empty()) prose_.frozen.push_back(span_of(source_, voice_));
      prose_.voices.push_back({span, prose_.text().substr(name_begin)});
      prose_.separate("\n\n");
      last_voice_ = voice_;
      has_voices_ = has_voices_ || !voice_.empty();
    }
    add_marked_text(prose_, source_, span);
    prose_.voices.back().origin.end = span.end;
  }

  std::string_view source_;
  Prose prose_;
  std::string_view voice_;
  std::string_view last_voice_;
  bool has_voices_ = false;
};

}  // namespace

Prose subtitle_prose(std::string_view source, const Location& where) {
  CueReader cues(source);
  bool in_cue = false;
  bool has_cue = false;
  for (std::string_view rest = source; !rest.empty();) {
    const std::string_view line = trim(take_line(rest));
    std::string_view ahead = rest;
    const bool numbers_cue = parse_number<int>(line) && is_timing(trim(take_line(ahead)));
    if (is_timing(line)) {
      in_cue = has_cue = true;
      cues.start_cue();
    } else if (line.empty() || numbers_cue) {
      in_cue = false;
    } else if (in_cue) {
      cues.add_line(line);
    }
  }
  if (!has_cue && !trim(source).empty() && !trim(source).starts_with("WEBVTT")) {
    throw InputError(where, "these are not subtitles: no line has times, as in 00:00:01,000 --> 00:00:03,000",
                     "for plain text pass --from text, or rename the file");
  }
  return cues.take();
}

}  // namespace reconcile
