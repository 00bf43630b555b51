#include <fmt/format.h>

#include "conllu_columns.h"
#include "conllu_entities.h"
#include "formats.h"
#include "reconcile/core/log.h"

namespace reconcile {
namespace {

using namespace conllu;

std::string_view universal_tag(Tag tag, Relation role) {
  if (is_any(role, Relation::aux, Relation::aux_pass, Relation::cop) || tag == Tag::MD) return "AUX";
  if (is_noun(tag)) return is_proper_noun(tag) ? "PROPN" : "NOUN";
  if (is_verb(tag)) return "VERB";
  if (is_adjective(tag)) return "ADJ";
  if (is_adverb(tag) || tag == Tag::WRB) return "ADV";
  if (is_punctuation(tag)) return "PUNCT";
  if (is_any(tag, Tag::DT, Tag::PDT, Tag::WDT))
    return is_any(role, Relation::det, Relation::det_predet) ? "DET" : "PRON";
  if (is_pronoun(tag) || is_wh_word(tag) || tag == Tag::EX) return "PRON";
  if (is_any(tag, Tag::IN, Tag::RP)) return role == Relation::mark ? "SCONJ" : "ADP";
  if (is_any(tag, Tag::TO, Tag::POS)) return "PART";
  if (is_any(tag, Tag::SYM, Tag::dollar)) return "SYM";
  if (tag == Tag::CD) return "NUM";
  if (tag == Tag::CC) return "CCONJ";
  return tag == Tag::UH ? "INTJ" : "X";
}

/// CoNLL-U must be in Unicode's composed form.
std::string as_field(std::string_view text) { return composed(on_one_line(text)); }

/// By the first word of each group whose members are among the entities too.
std::map<int, std::string> split_antecedents(const Entities& entities, std::string_view prefix) {
  std::map<int, std::string> fields;
  for (int group = 0; group < count(entities); ++group) {
    const Mention& first = entities[group][0];
    std::vector<std::string> links;
    for (const Member& member : first.members) {
      if (member.entity < count(entities))
        links.push_back(fmt::format("{0}e{1}<{0}e{2}", prefix, member.entity + 1, group + 1));
    }
    if (!links.empty() && links.size() == first.members.size())
      fields[first.range.begin] = "SplitAnte=" + join(links, ",");
  }
  return fields;
}

class ConlluWriter {
 public:
  ConlluWriter(const Record& record, const Entities& entities)
      : document_(record.document),
        values_(entity_values(entities, document_.size(), record.empty_nodes,
                              fmt::format("{}d{}", record.id_prefix, record.number))),
        splits_(split_antecedents(entities, fmt::format("{}d{}", record.id_prefix, record.number))),
        name_of_(index_by_token(document_.named_entities, document_.size())),
        sentence_of_(index_by_token(document_.sentences, document_.size())) {}

  std::string rewrite(std::string_view source) {
    bool declared = false;
    std::vector<std::string_view> cells;
    int token = 0;
    while (!source.empty()) {
      const std::string_view line = trim(take_line(source));
      if (line.starts_with("# global.Entity")) continue;
      const bool is_preamble = line.empty() || line.starts_with("# newdoc") || line.starts_with("# global.");
      if (!declared && !is_preamble) declare_fields();
      declared = declared || !is_preamble;
      if (line.empty() || line.starts_with('#')) {
        out_.append(line) += '\n';
        continue;
      }
      split(line, '\t', cells);
      const bool is_word = !is_multiword(cells[id]) && !is_empty_node(cells[id]);
      write_node(cells, is_word ? token++ : nothing, document_.predicted);
    }
    if (!out_.ends_with("\n\n")) out_ += '\n';
    return std::move(out_);
  }

  std::string write_from_layers() {
    out_ = fmt::format("# newdoc id = {}\n", as_field(document_.name));
    declare_fields();
    // A sentence id has no spaces, and a slash in it would name a zone.
    std::string id_stem = as_field(document_.name);
    std::ranges::replace_if(
        id_stem, [](char c) { return c == '/' || is_ascii_space(c); }, '_');
    const std::vector<int> paragraph_of = index_by_token(document_.paragraphs, document_.size());
    const std::vector<int> turn_of = index_by_token(document_.turns, document_.size());
    for (const TokenRange sentence : document_.sentences) {
      const int first = sentence.begin;
      if (first == 0 || paragraph_of[first] != paragraph_of[first - 1]) out_ += "# newpar\n";
      out_ += fmt::format("# sent_id = {}-{}\n", id_stem, sentence_of_[first] + 1);
      if (turn_of[first] != nothing)
        out_ += fmt::format("# speaker = {}\n", as_field(document_.turns[turn_of[first]].speaker));
      out_ += fmt::format("# text = {}\n", sentence_text(sentence));
      for (int token = first; token < sentence.end; ++token) {
        const std::string position = std::to_string(token - first + 1);
        const std::string word = as_field(document_.form(token));
        std::vector<std::string_view> cells(column_count, "_");
        cells[id] = position;
        cells[form] = word;
        if (!document_.space_after(token)) cells[misc] = "SpaceAfter=No";
        write_node(cells, token, document_.layers);
      }
      out_ += '\n';
    }
    return std::move(out_);
  }

 private:
  void declare_fields() { out_ += fmt::format("# global.Entity = {}\n", written_entity_fields); }

  /// From the words, since the validator wants a plain space wherever SpaceAfter says that there is one.
  [[nodiscard]] std::string sentence_text(TokenRange sentence) const {
    std::string text;
    for (int token = sentence.begin; token < sentence.end; ++token)
      text.append(as_field(document_.form(token))).append(document_.space_after(token) ? " " : "");
    return as_field(text);
  }

  /// Writes a line, with our own values in the columns of the `filled` layers.
  void write_node(std::vector<std::string_view>& cells, int token, LayerSet filled) {
    if (token == nothing) filled = {};
    std::string governor;
    std::string lemma_cell;
    const bool has_tree = token != nothing && document_.layers.has(Layer::dependencies);
    const Dependency dependency = has_tree ? document_.dependencies[token] : Dependency{};
    if (filled.has(Layer::tags)) {
      cells[upos] = universal_tag(document_.tags[token], dependency.relation);
      cells[xpos] = tag_names[document_.tags[token]];
    }
    if (filled.has(Layer::lemmas)) cells[lemma] = lemma_cell = as_field(document_.lemmas[token]);
    if (filled.has(Layer::dependencies)) {
      const int first = document_.sentences[sentence_of_[token]].begin;
      cells[head] = governor = std::to_string(dependency.head == nothing ? 0 : dependency.head - first + 1);
      cells[relation] = relation_names[dependency.relation];
    }
    const std::string misc_cell = rewrite_misc(cells[misc], token, filled.has(Layer::named_entities));
    cells[misc] = misc_cell;
    out_.append(join(cells, "\t")) += '\n';
  }

  std::string rewrite_misc(std::string_view cell, int token, bool fills_names) {
    split(cell, '|', fields_);
    std::erase_if(fields_, [&](std::string_view field) {
      const auto is_it = [&](const auto& foreign) { return field.starts_with(foreign.first); };
      return field == "_" || std::ranges::any_of(foreign_fields, is_it) || field.starts_with("Entity=") ||
             field.starts_with("Bridge=") || field.starts_with("SplitAnte=") ||
             (fills_names && field.starts_with("NER="));
    });
    const auto insert_sorted = [&](std::string_view field) {
      fields_.insert(std::ranges::find_if(fields_, [&](std::string_view other) { return other > field; }), field);
    };
    std::string entity;
    std::string name;
    if (token != nothing && !values_[token].empty()) insert_sorted(entity = "Entity=" + values_[token]);
    if (splits_.contains(token)) insert_sorted(splits_.at(token));
    if (fills_names && name_of_[token] != nothing) {
      const NamedEntity& named = document_.named_entities[name_of_[token]];
      insert_sorted(name =
                        fmt::format("NER={}-{}", token == named.range.begin ? 'B' : 'I', name_type_names[named.type]));
    } else if (fills_names && token == 0) {
      insert_sorted("NER=O");  // Shows that the layer is there even when it holds no names.
    }
    return fields_.empty() ? "_" : join(fields_, "|");
  }

  const Document& document_;
  std::vector<std::string> values_;
  std::map<int, std::string> splits_;
  std::vector<int> name_of_;
  std::vector<int> sentence_of_;
  std::vector<std::string_view> fields_;
  std::string out_;
};

}  // namespace

std::string write_conllu(const Record& record, const Resolution& found, const WriteOptions& /*options*/) {
  const Entities& entities = found.entities;
  if (record.document.size() == 0) {
    log::warn("{}: the document is left out, since CoNLL-U cannot hold one without words", record.location.str());
    return "";
  }
  ConlluWriter writer(record, entities);
  return record.format == Format::conllu ? writer.rewrite(record.source) : writer.write_from_layers();
}

}  // namespace reconcile
