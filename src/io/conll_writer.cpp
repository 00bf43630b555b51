#include <fmt/format.h>

#include "conll_rows.h"
#include "detection.h"
#include "formats.h"
#include "reconcile/io/conll_syntax.h"

namespace reconcile {
namespace {

using Column = std::vector<std::string>;

Column coreference_column(const Entities& entities, int tokens) {
  std::vector<std::pair<TokenRange, int>> mentions;
  for (int id = 0; id < count(entities); ++id) {
    for (const Mention& mention : entities[id]) {
      if (mention.range.size() > 0) mentions.emplace_back(mention.range, id);
    }
  }
  std::sort(mentions.begin(), mentions.end());
  Column cells(tokens);
  const auto add = [&](int token, const std::string& bracket) {
    cells[token] += (cells[token].empty() ? "" : "|") + bracket;
  };
  for (const auto& [range, id] : mentions) add(range.begin, fmt::format("({}{}", id, range.size() == 1 ? ")" : ""));
  for (auto mention = mentions.rbegin(); mention != mentions.rend(); ++mention) {
    if (mention->first.size() > 1) add(mention->first.last(), fmt::format("{})", mention->second));
  }
  return cells;
}

Column tree_column(const Document& document) {
  Column cells(document.size());
  for (const Constituent& node : document.constituents)
    cells[node.range.begin].append("(").append(phrase_names[node.label]);
  for (std::string& cell : cells) cell += document.constituents.empty() ? '-' : '*';
  for (const Constituent& node : document.constituents) cells[node.range.last()] += ')';
  return cells;
}

Column named_entity_column(const Document& document) {
  Column cells(document.size(), document.layers.has(Layer::named_entities) ? "*" : "-");
  for (const auto& [range, type] : document.named_entities) {
    cells[range.begin] = fmt::format("({}{}", name_type_names[type], range.size() == 1 ? "" : "*");
    cells[range.last()] += ')';
  }
  return cells;
}

std::string as_cell(std::string_view text) {
  std::string cell(text.empty() ? "-" : text);
  std::ranges::replace_if(cell, is_ascii_space, '_');
  return cell;
}

std::string name_cell(const Document& document) {
  const std::string_view path = name_and_part(document.name).first;
  // A leading '#' would turn every line into a comment.
  return (path.starts_with('#') ? "_" : "") + as_cell(path);
}

/// The columns whose layers our annotators made, by position.
std::vector<std::pair<int, Column>> predicted_columns(const Document& document) {
  std::vector<std::pair<int, Column>> columns;
  const auto add = [&](Layer layer, int position, auto cell_of) {
    if (!document.predicted.has(layer)) return;
    Column& cells = columns.emplace_back(position, Column(document.size())).second;
    for (int token = 0; token < document.size(); ++token) cells[token] = as_cell(cell_of(token));
  };
  add(Layer::tags, conll_column::tag, [&](int token) { return tag_names[document.tags[token]]; });
  // OntoNotes lemmas are sparse, so an empty column beside real trees is left as it is.
  if (!document.layers.has(Layer::constituents))
    add(Layer::lemmas, conll_column::lemma, [&](int token) { return document.lemmas[token]; });
  if (document.predicted.has(Layer::dependencies)) columns.emplace_back(conll_column::parse, tree_column(document));
  if (document.predicted.has(Layer::named_entities))
    columns.emplace_back(conll_column::named_entity, named_entity_column(document));
  return columns;
}

/// A row too short for the layers becomes a full one.
std::string filled_row(const ConllRow& row, std::string_view name, int position, int token,
                       const std::vector<std::pair<int, Column>>& columns) {
  const std::string index = std::to_string(position);
  std::vector<std::string_view> cells = row.cells;
  if (count(cells) <= conll_column::word || row.starts_with_number)
    cells = {cells.size() > 1 && !row.starts_with_number ? cells[0] : name, "0", index, row.word()};
  cells.resize(std::max(count(cells), conll_column::named_entity + 1), "-");
  for (const auto& [column, values] : columns) cells[column] = values[token];
  return join(cells, "\t") + "\t";
}

std::string rewrite_source(const Record& record, const Column& coreference) {
  const std::vector<std::pair<int, Column>> filled = predicted_columns(record.document);
  const std::string name = name_cell(record.document);
  // Among others in one output, a document with no name of its own could not be told apart.
  const bool needs_name = record.is_unnamed && record.is_one_of_many;
  std::string out = needs_name ? fmt::format("#begin document {}\n", on_one_line(record.document.name)) : "";
  int token = 0;
  const auto on_sentence = [&](std::span<const ConllRow> rows) {
    for (const ConllRow& row : rows) {
      if (filled.empty()) {
        out.append(row.line.data(), row.coreference.data());
        if (row.coreference.empty() && !row.line.ends_with('\t')) out += '\t';
      } else {
        out += filled_row(row, name, static_cast<int>(&row - rows.data()), token, filled);
      }
      const std::string& cell = coreference[token++];
      out.append(cell.empty() ? std::string_view("-") : cell) += '\n';
    }
  };
  walk_conll(record, on_sentence, [&](std::string_view line, std::size_t) {
    const bool is_frame = line.starts_with('#') && (conll_document_name(line) || is_conll_document_end(line));
    if (!needs_name || (!is_frame && !is_content(line))) out.append(line) += '\n';
  });
  return needs_name ? out + "#end document\n" : out;
}

std::string write_from_layers(const Document& document, const Column& coreference) {
  const Column trees = tree_column(document);
  const Column names = named_entity_column(document);
  const std::vector<int> turn_of = index_by_token(document.turns, document.size());
  const auto [path, part] = name_and_part(document.name);
  const std::string name = name_cell(document);
  std::string out = fmt::format("#begin document ({}); part {:03}\n", on_one_line(path), part);
  for (const TokenRange sentence : document.sentences) {
    for (int token = sentence.begin; token < sentence.end; ++token) {
      out += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t-\t-\t{}\t{}\t{}\n", name, part, token - sentence.begin,
                         as_cell(document.form(token)),
                         document.layers.has(Layer::tags) ? tag_names[document.tags[token]] : "-", trees[token],
                         as_cell(document.layers.has(Layer::lemmas) ? document.lemmas[token] : ""),
                         as_cell(turn_of[token] == nothing ? "" : document.turns[turn_of[token]].speaker), names[token],
                         as_cell(coreference[token]));
    }
    out += '\n';
  }
  return out + "#end document\n";
}

}  // namespace

std::string write_conll(const Record& record, const Resolution& found, const WriteOptions& /*options*/) {
  const Entities& entities = found.entities;
  const Column coreference = coreference_column(entities, record.document.size());
  return record.format == Format::conll ? rewrite_source(record, coreference)
                                        : write_from_layers(record.document, coreference);
}

}  // namespace reconcile
