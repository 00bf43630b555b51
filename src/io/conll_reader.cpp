#include <fmt/format.h>

#include "conll_rows.h"
#include "detection.h"
#include "formats.h"
#include "reconcile/core/log.h"
#include "reconcile/io/conll_syntax.h"

namespace reconcile {
namespace {

using Rows = std::span<const ConllRow>;

class ConllParser {
 public:
  ConllParser(Record& record, Depth depth) : record_(record), document_(record.document), depth_(depth) {}

  void parse() {
    walk_conll(
        record_, [&](Rows rows) { read_sentence(rows); },
        [&](std::string_view line, std::size_t number) { read_comment(line, number); });
    if (begin_line_ != 0 && !ended_) {
      fail(begin_line_, "the document has no '#end document' line", "the file may be cut short; if not, add that line");
    }
    if (stray_lines_ > 0) {
      log::warn("{}:{}: {} line(s) outside '#begin document' and '#end document' are passed over, as by scorer.pl",
                record_.location.file, first_stray_line_, stray_lines_);
    }
    record_.is_unnamed = document_.name.empty();
    if (record_.is_unnamed) {
      const std::string place = record_.location.line > 1 ? fmt::format(":{}", record_.location.line) : "";
      document_.name = fmt::format("({}{}); part 000", default_name(record_), place);
    }
    record_.key = brackets_.finish(record_.location.file);
    settle_layers();
  }

 private:
  [[noreturn]] void fail(std::size_t line, std::string_view problem, std::string_view hint) const {
    throw InputError({record_.location.file, line}, problem, hint);
  }

  void read_comment(std::string_view line, std::size_t number) {
    if (const auto name = conll_document_name(line)) {
      document_.name = trim(*name);
      begin_line_ = number;
    }
    ended_ = ended_ || is_conll_document_end(line);
    if (is_content(line) && stray_lines_++ == 0) first_stray_line_ = number;
  }

  void read_sentence(Rows rows) {
    const TokenRange sentence{document_.size(), document_.size() + count(rows)};
    document_.sentences.push_back(sentence);
    for (const ConllRow& row : rows) {
      if (row.coreference.size() > 1)
        brackets_.read(row.coreference, document_.size(), {record_.location.file, row.number});
      document_.append_word(unescape_word(row.word()), document_.size() == sentence.begin ? "\n" : " ");
    }
    if (depth_ == Depth::coreference) return;
    read_word_columns(rows, sentence.begin);
    read_tree(rows, sentence.begin);
    read_named_entities(rows, sentence.begin);
  }

  void read_word_columns(Rows rows, int token) {
    for (const ConllRow& row : rows) {
      document_.tags.push_back(parse_tag(row.cell(conll_column::tag)));
      if (document_.tags.back() != Tag::other) document_.layers.add(Layer::tags);
      const std::string_view lemma = row.cell(conll_column::lemma);
      document_.lemmas.push_back(is_placeholder(lemma) ? "" : lemma);
      if (!is_placeholder(lemma)) document_.layers.add(Layer::lemmas);
      const std::string_view speaker = row.cell(conll_column::speaker);
      if (!is_placeholder(speaker)) document_.add_speech({token, token + 1}, speaker);
      ++token;
    }
  }

  void read_tree(Rows rows, int token) {
    std::vector<Constituent>& nodes = document_.constituents;
    std::vector<std::pair<int, std::size_t>> open;
    for (const ConllRow& row : rows) {
      std::string_view bit = row.cell(conll_column::parse);
      if (is_placeholder(bit)) bit = "*";
      const std::size_t star = bit.find('*');
      if (star == std::string_view::npos || (star > 0 && bit[0] != '(') ||
          bit.find_first_not_of(')', star + 1) != std::string_view::npos) {
        fail(row.number, fmt::format("{} is not a piece of a tree", excerpt(bit)),
             "column 6 holds pieces such as (S(NP* or *)); check for a missing column");
      }
      for (std::size_t at = 0; at < star;) {
        const std::size_t next = std::min(bit.find('(', at + 1), star);
        nodes.push_back({{token, token}, parse_phrase(bit.substr(at + 1, next - at - 1))});
        open.emplace_back(count(nodes) - 1, row.number);
        at = next;
      }
      if (count(open) > max_nesting) fail(row.number, "the tree is nested more than 1000 levels deep", "flatten it");
      ++token;
      for (std::size_t at = star + 1; at < bit.size(); ++at) {
        if (open.empty())
          fail(row.number, "the tree closes a bracket that it never opened", "balance the brackets in column 6");
        nodes[open.back().first].range.end = token;
        open.pop_back();
      }
    }
    if (!open.empty()) {
      fail(open.back().second,
           fmt::format("the tree opens a bracket that is still unclosed at line {}", rows.back().number),
           "balance the sentence's brackets in column 6");
    }
  }

  void read_named_entities(Rows rows, int token) {
    std::vector<NamedEntity>& names = document_.named_entities;
    int depth = 0;
    std::size_t opened_at = 0;
    for (const ConllRow& row : rows) {
      const std::string_view cell = row.cell(conll_column::named_entity);
      has_name_column_ = has_name_column_ || cell == "*";
      if (depth == 0 && cell.starts_with('(')) {
        names.push_back({{token, token}, parse_name_type(cell.substr(1, cell.find_first_of("*()", 1) - 1))});
        opened_at = row.number;
      }
      ++token;
      const int before = depth + static_cast<int>(cell.starts_with('(') ? std::ranges::count(cell, '(') : 0);
      depth = before - static_cast<int>(std::ranges::count(cell, ')'));
      if (depth < 0) fail(row.number, "a named entity closes but never opened", "balance the brackets in column 11");
      if (before > 0 && depth == 0) names.back().range.end = token;
    }
    if (depth > 0)
      fail(opened_at, "a named entity opens and is never closed", "add '*)' to its last word in column 11");
  }

  void settle_layers() {
    LayerSet& layers = document_.layers;
    layers.add(Layer::sentences);
    const auto is_real = [](const Constituent& node) { return !is_any(node.label, Phrase::TOP, Phrase::X); };
    const bool has_trees = std::ranges::any_of(document_.constituents, is_real) ||
                           (!document_.constituents.empty() && layers.has(Layer::tags));
    if (has_trees) layers.add(Layer::constituents);
    if (!document_.named_entities.empty() || (has_trees && has_name_column_)) layers.add(Layer::named_entities);
    if (!has_trees) document_.constituents.clear();
  }

  Record& record_;
  Document& document_;
  Depth depth_;
  ChainBrackets brackets_;
  std::size_t begin_line_ = 0;
  std::size_t first_stray_line_ = 0;
  int stray_lines_ = 0;
  bool ended_ = false;
  bool has_name_column_ = false;
};

}  // namespace

std::string_view unescape_word(std::string_view word) {
  constexpr std::pair<std::string_view, std::string_view> escapes[] = {
      {"-LRB-", "("}, {"-RRB-", ")"}, {"-LSB-", "["}, {"-RSB-", "]"}, {"-LCB-", "{"},
      {"-RCB-", "}"}, {"/.", "."},    {"/?", "?"},    {"/-", "-"},    {"", "_"}};
  if (!word.empty() && !is_any(word.front(), '-', '/')) return word;
  for (const auto& [escaped, plain] : escapes) {
    if (word == escaped) return plain;
  }
  return word;
}

void parse_conll(Record& record, Depth depth) { ConllParser(record, depth).parse(); }

}  // namespace reconcile
