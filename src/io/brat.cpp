#include <fmt/format.h>

#include <map>

#include "formats.h"
#include "reconcile/core/files.h"
#include "reconcile/core/log.h"
#include "reconcile/core/union_find.h"

// brat's stand-off format: https://brat.nlplab.org/standoff.html
namespace reconcile {
namespace {

/// A "T" line.
struct Marked {
  Location location;
  std::vector<Span> pieces;  ///< In code points, until they are placed.
  std::string_view text;
};

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  split_on_spaces(line, words);
  return words;
}

bool is_coreference(std::string_view relation) {
  const std::string name = lower_case(relation);
  return std::ranges::any_of(std::array{"coref", "equiv", "ident", "same", "anaph", "alias"},
                             [&](const char* part) { return name.find(part) != std::string::npos; });
}

constexpr std::string_view part_mark = ".part";

std::string name_from(std::string_view stem) {
  const std::size_t mark = stem.rfind(part_mark);
  const int part =
      mark == std::string_view::npos ? 0 : parse_number<int>(stem.substr(mark + part_mark.size())).value_or(0);
  const std::string path = replaced(replaced(stem.substr(0, part > 0 ? mark : stem.size()), "%2F", "/"), "%25", "%");
  return part > 0 ? fmt::format("({}); part {:03}", path, part) : path;
}

class BratReader {
 public:
  explicit BratReader(Record& record) : record_(record) {}

  void read() {
    Location location{record_.location.file, 0};
    for (std::string_view rest = record_.source; !rest.empty();) {
      ++location.line;
      read_line(trim(take_line(rest)), location);
    }
    std::string text = placed_text();
    std::vector<Span> spans;
    for (const Marked& mention : mentions_) std::ranges::copy(mention.pieces, std::back_inserter(spans));
    record_.document.name = name_from(default_name(record_));
    record_.is_unnamed = true;
    read_field(record_, std::move(text), spans);
    std::vector<Mention> mentions(mentions_.size());
    std::ranges::transform(mentions_, mentions.begin(), [&](const Marked& marked) { return as_mention(marked); });
    record_.key = group_mentions(mentions, chains(), Singletons::keep);
  }

 private:
  void read_line(std::string_view line, const Location& where) {
    const std::vector<std::string_view> words = words_of(line);
    if (words.empty() || std::string_view("AMNE#").find(line[0]) != std::string_view::npos) return;
    if (line[0] == 'T') return read_mention(line, words, where);
    if (!is_any(line[0], '*', 'R') || words.size() < 3) {
      throw InputError(
          where, "this is not a line of brat's stand-off format",
          R"(write a mention as "T1<tab>Mention 0 5<tab>Clara", and a chain as "*<tab>Coreference T1 T2")");
    }
    if (line[0] == '*' || is_coreference(words[1])) {
      links_.emplace_back(where, std::vector(words.begin() + 2, words.end()));
    } else {
      log::write_once(log::Level::warning,
                      fmt::format("relations of the type {} are not read as coreference", excerpt(words[1])));
    }
  }

  void read_mention(std::string_view line, const std::vector<std::string_view>& words, const Location& where) {
    // The type, then "start end;start end", then the text, which may itself start with a number.
    Marked mention{where};
    std::size_t word = 2;
    for (std::string_view start = words.size() > word ? words[word] : ""; !start.empty() || mention.pieces.empty();) {
      const std::string_view rest = ++word < words.size() ? words[word] : "";
      const std::size_t semicolon = std::min(rest.find(';'), rest.size());
      const auto begin = parse_number<std::uint32_t>(start);
      const auto end = parse_number<std::uint32_t>(rest.substr(0, semicolon));
      if (!begin || !end || *begin >= *end)
        throw InputError(where, "the mention has no start and end", R"(write it as "T1<tab>Mention 0 5<tab>Clara")");
      mention.pieces.push_back({*begin, *end});
      start = rest.substr(std::min(semicolon + 1, rest.size()));
    }
    if (++word < words.size()) mention.text = line.substr(words[word].data() - line.data());
    if (!number_of_.emplace(words[0], count(mentions_)).second)
      throw InputError(where, fmt::format("there is already a mention {}", excerpt(words[0])), "give each its own id");
    mentions_.push_back(std::move(mention));
  }

  /// The first mention whose offsets do not give its words, or null. If there is none, offsets become bytes.
  const Marked* place(std::string_view text, std::uint32_t skipped) {
    const std::vector<std::uint32_t> byte_at = code_point_offsets(text);
    std::vector<Marked> placed = mentions_;
    for (int m = 0; m < count(placed); ++m) {
      std::vector<std::string_view> words;
      for (Span& piece : placed[m].pieces) {
        if (piece.begin < skipped || piece.end - skipped >= byte_at.size()) return &mentions_[m];
        piece = {byte_at[piece.begin - skipped], byte_at[piece.end - skipped]};
        words.push_back(piece.of(text));
      }
      if (!placed[m].text.empty() && on_one_line(join(words, " ")) != on_one_line(placed[m].text)) return &mentions_[m];
      std::ranges::sort(placed[m].pieces, {}, &Span::begin);
    }
    mentions_ = std::move(placed);
    return nullptr;
  }

  /// Tools differ on whether a byte-order mark and carriage returns count, and a copy of the text may have gained them.
  std::string placed_text() {
    const std::string path = std::filesystem::path(record_.location.file).replace_extension(".txt");
    if (std::error_code absent; !std::filesystem::exists(path, absent))
      throw InputError({record_.location.file}, "its text, " + excerpt(path) + ", is not there",
                       "keep the two files side by side");
    const std::string saved = read_text_file(path);
    const Marked* misplaced = nullptr;
    for (const std::string& text : {saved, replaced(saved, "\r\n", "\n")}) {
      for (const std::uint32_t skipped : {0, 1}) {
        const Marked* first = place(text, skipped);
        if (first == nullptr) return text;
        if (misplaced == nullptr || first > misplaced) misplaced = first;
      }
    }
    throw InputError(misplaced->location,
                     fmt::format("{} is not at these offsets of {}", excerpt(misplaced->text), path),
                     "use the text as it was when it was annotated; offsets count code points");
  }

  [[nodiscard]] Mention as_mention(const Marked& marked) const {
    const auto first_from = [&](std::uint32_t offset) {
      const std::vector<Span>& tokens = record_.document.original_tokens();
      return static_cast<int>(std::ranges::lower_bound(tokens, offset, {}, &Span::begin) - tokens.begin());
    };
    Mention mention{{first_from(marked.pieces[0].begin), first_from(marked.pieces[0].end)}};
    for (const Span piece : std::span(marked.pieces).subspan(1)) {
      if (first_from(piece.begin) > mention.range.end)
        mention.gaps.push_back({mention.range.end, first_from(piece.begin)});
      mention.range.end = std::max(mention.range.end, first_from(piece.end));
    }
    if (mention.range.size() == 0)
      throw InputError(marked.location, "a mention holds only white space", "correct its start and end");
    return mention;
  }

  [[nodiscard]] std::vector<int> chains() const {
    UnionFind joined(count(mentions_));
    for (const auto& [where, members] : links_) {
      int first = nothing;
      for (const std::string_view member : members) {
        const std::string_view id = member.substr(member.find(':') + 1);
        const auto found = number_of_.find(id);
        if (found == number_of_.end())
          throw InputError(where, fmt::format("there is no mention {}", excerpt(id)),
                           "add it, or take it out of this line");
        first == nothing ? void(first = found->second) : void(joined.unite(first, found->second));
      }
    }
    return joined.labels();
  }

  Record& record_;
  std::vector<Marked> mentions_;
  std::map<std::string_view, int> number_of_;
  std::vector<std::pair<Location, std::vector<std::string_view>>> links_;
};

/// A piece may not hold a line break.
std::vector<Span> pieces_of(const Document& document, const Mention& mention) {
  std::vector<TokenRange> runs{mention.range};
  for (const TokenRange gap : mention.gaps) runs.push_back({gap.end, std::exchange(runs.back().end, gap.begin)});
  std::vector<Span> pieces;
  for (const TokenRange run : runs) {
    for (std::string_view rest = run.size() > 0 ? document.original_view(document.original_span(run)) : "";
         !rest.empty();) {
      if (const std::string_view line = trim(take_line(rest)); !line.empty())
        pieces.push_back(span_of(document.original_text(), line));
    }
  }
  return pieces;
}

}  // namespace

std::string brat_stem(std::string_view name) {
  const auto [path, part] = name_and_part(name);
  std::string stem = replaced(replaced(printable(on_one_line(path)), "%", "%25"), "/", "%2F");
  // A hidden file would be passed over.
  if (stem.starts_with('.')) stem[0] = '_';
  return part == 0 ? stem : fmt::format("{}{}{}", stem, part_mark, part);
}

void parse_brat(Record& record, Depth /*depth*/) { BratReader(record).read(); }

std::string write_brat(const Record& record, const Resolution& found, const WriteOptions& /*options*/) {
  const Document& document = record.document;
  const CodePoints code_point(document.original_text());
  std::string lines;
  int mentions = 0;
  for (const Entity& entity : found.entities) {
    std::vector<std::string> ids;
    for (const Mention& mention : entity) {
      std::vector<std::string> offsets;
      std::vector<std::string_view> words;
      for (const Span piece : pieces_of(document, mention)) {
        offsets.push_back(fmt::format("{} {}", code_point(piece.begin), code_point(piece.end)));
        words.push_back(document.original_view(piece));
      }
      if (words.empty()) continue;
      ids.push_back(fmt::format("T{}", ++mentions));
      lines += fmt::format("{}\tMention {}\t{}\n", ids.back(), join(offsets, ";"), join(words, " "));
    }
    if (ids.size() > 1) lines += fmt::format("*\tCoreference {}\n", join(ids, " "));
  }
  return lines;
}

}  // namespace reconcile
