#include <fmt/format.h>

#include "conllu_columns.h"
#include "conllu_entities.h"
#include "formats.h"

namespace reconcile {
namespace {

using namespace conllu;

class ConlluParser {
 public:
  ConlluParser(Record& record, Depth depth)
      : record_(record),
        document_(record.document),
        depth_(depth),
        brackets_(record.entity_fields),
        where_(record.location) {}

  void parse() {
    document_.name = default_name(record_);
    record_.is_unnamed = true;
    for (std::string_view rest = record_.source; !rest.empty(); ++where_.line) {
      const std::string_view line = trim(take_line(rest));
      if (line.empty()) {
        end_sentence();
      } else if (line.starts_with('#')) {
        read_comment(line);
      } else {
        read_node(line);
      }
    }
    end_sentence();
    record_.key = brackets_.finish(where_.file);
    if (!record_.key.empty()) record_.unread_coreference.clear();
    document_.layers.add(Layer::sentences);
  }

 private:
  void read_comment(std::string_view line) {
    if (const std::string_view name = comment_value(line, "newdoc id").value_or(""); !name.empty()) {
      document_.name = name;
      record_.is_unnamed = false;
    }
    if (const auto speaker = comment_value(line, "speaker")) speaker_ = *speaker;

    starts_paragraph_ = starts_paragraph_ || line == "# newpar" || line.starts_with("# newpar ");
  }

  [[nodiscard]] std::string_view misc_value(std::string_view key_and_equals) const {
    for (const std::string_view field : misc_) {
      if (field.starts_with(key_and_equals)) return field.substr(key_and_equals.size());
    }
    return {};
  }

  void read_node(std::string_view line) {
    split(line, '\t', cells_);
    if (count(cells_) != column_count) {
      throw InputError(where_, fmt::format("the line has {} columns where CoNLL-U has 10", cells_.size()),
                       "separate columns with tabs, and write '_' for an empty one");
    }
    split(cells_[misc], '|', misc_);
    const bool space_follows = misc_value("SpaceAfter=") != "No";
    const int token = document_.size();
    for (const auto& [field, notation] : foreign_fields) {
      if (!misc_value(field).empty()) record_.unread_coreference = fmt::format("{}'s {}", notation, field);
    }
    if (is_multiword(cells_[id])) {
      multiword_end_ = parse_number<int>(cells_[id].substr(cells_[id].find('-') + 1)).value_or(0);
      space_after_multiword_ = space_follows;
      multiword_form_ = cells_[form];
      multiword_begin_ = token;
    } else if (is_empty_node(cells_[id])) {
      brackets_.read(misc_value("Entity="), {token, token}, ++empty_nodes_, where_);
      record_.empty_nodes.push_back(token);
    } else {
      read_word(token, space_follows);
    }
  }

  void read_word(int token, bool space_follows) {
    const int position = token - sentence_begin_ + 1;
    if (parse_number<int>(cells_[id]) != position) {
      throw InputError(where_, fmt::format("the word's id is {} where {} was due", excerpt(cells_[id]), position),
                       "number each sentence's words from 1, with a blank line between sentences");
    }
    const bool breaks = position == 1 && starts_paragraph_;
    document_.append_word(cells_[form].empty() ? "_" : cells_[form], breaks ? "\n\n" : separator_);
    if (position == multiword_end_ && !is_placeholder(multiword_form_))
      document_.contract(multiword_begin_, multiword_form_);
    if (position <= multiword_end_) space_follows = position == multiword_end_ && space_after_multiword_;
    separator_ = space_follows ? " " : "";
    empty_nodes_ = 0;
    brackets_.read(misc_value("Entity="), {token, token + 1}, 0, where_);
    if (depth_ == Depth::coreference) return;

    document_.tags.push_back(parse_tag(cells_[xpos]));
    if (document_.tags.back() != Tag::other) document_.layers.add(Layer::tags);
    document_.lemmas.push_back(cells_[lemma] == "_" ? "" : cells_[lemma]);
    if (cells_[lemma] != "_") document_.layers.add(Layer::lemmas);
    read_dependency();
    read_name_tag(token, misc_value("NER="));
  }

  void read_dependency() {
    const std::optional<int> governor = cells_[head] == "_" ? 0 : parse_number<int>(cells_[head]);
    if (!governor || *governor < 0 || *governor > (1 << 24)) {
      throw InputError(where_, fmt::format("the head {} is not a word's id", excerpt(cells_[head])),
                       "give an id, 0 or '_'");
    }
    document_.dependencies.push_back(
        {*governor == 0 ? nothing : sentence_begin_ + *governor - 1, parse_relation(cells_[relation])});
    if (cells_[relation] != "_") document_.layers.add(Layer::dependencies);
    word_lines_.push_back(where_.line);
  }

  void read_name_tag(int token, std::string_view tag) {
    if (!tag.empty()) document_.layers.add(Layer::named_entities);
    if (tag.size() < 3) return;
    std::vector<NamedEntity>& names = document_.named_entities;
    const NameType type = parse_name_type(tag.substr(2));
    const bool continues = is_any(tag[0], 'I', 'E', 'L') && token > sentence_begin_ && !names.empty() &&
                           names.back().range.end == token && names.back().type == type;
    if (continues) {
      ++names.back().range.end;
    } else {
      names.push_back({{token, token + 1}, type});
    }
  }

  void check_tree(TokenRange sentence) const {
    const auto fail = [&](int token, std::string_view problem, std::string_view hint) {
      throw InputError({where_.file, word_lines_[token - sentence.begin]}, problem, hint);
    };
    for (int token = sentence.begin; token < sentence.end; ++token) {
      if (document_.dependencies[token].head >= sentence.end) {
        fail(token, "the word's head is past the end of its sentence",
             "the file may be cut short; if not, correct column 7");
      }
    }
    for (int token = sentence.begin; token < sentence.end; ++token) {
      int steps = 0;
      for (int above = token; above != nothing; above = document_.dependencies[above].head) {
        if (++steps > sentence.size()) fail(above, "the heads form a cycle", "make column 7 a tree with a root, 0");
        if (steps > max_nesting) fail(token, "the tree is nested more than 1000 levels deep", "flatten it");
      }
    }
  }

  void end_sentence() {
    const TokenRange sentence{sentence_begin_, document_.size()};
    if (sentence.size() == 0) return;
    if (depth_ == Depth::all_layers) check_tree(sentence);
    document_.sentences.push_back(sentence);
    if (starts_paragraph_ || document_.paragraphs.empty()) document_.paragraphs.push_back(sentence);
    document_.paragraphs.back().end = sentence.end;
    if (!is_placeholder(speaker_)) document_.add_speech(sentence, speaker_);
    sentence_begin_ = sentence.end;
    speaker_ = {};
    starts_paragraph_ = false;
    multiword_end_ = 0;
    word_lines_.clear();
  }

  Record& record_;
  Document& document_;
  Depth depth_;
  EntityBrackets brackets_;
  Location where_;
  std::vector<std::string_view> cells_;
  std::vector<std::string_view> misc_;
  std::vector<std::size_t> word_lines_;
  std::string_view speaker_;
  std::string_view separator_;
  int sentence_begin_ = 0;
  std::string_view multiword_form_;
  int multiword_begin_ = 0;
  int multiword_end_ = 0;
  int empty_nodes_ = 0;
  bool space_after_multiword_ = true;
  bool starts_paragraph_ = false;
};

}  // namespace

void parse_conllu(Record& record, Depth depth) { ConlluParser(record, depth).parse(); }

}  // namespace reconcile
