#include "reconcile/annotate/annotator.h"

#include "familiar_forms.h"
#include "name_labels.h"
#include "parser.h"
#include "reconcile/core/parallel.h"
#include "reconcile/text/tokenizer.h"
#include "word_inputs.h"

namespace reconcile {
namespace {

/// Longer sentences are parsed in pieces.
constexpr int longest_piece = 200;
/// Enough words for quick products, and few enough to stay in the cache.
constexpr int batch_words = 96;

/// Pieces of sentences, without the Markdown marks and pictures that the treebanks never show.
struct Batch {
  std::vector<int> tokens;
  std::vector<TokenRange> pieces;  ///< Over `tokens`.
  std::vector<NamedEntity> names;
};

/// An emoji, a dingbat or a bullet, which the network would take for a part of the name beside it.
bool is_picture(std::string_view form) {
  constexpr char32_t first_picture = U'\u2500';
  const CodePoint first = code_point_at(form, 0);
  return (first.kind == CharKind::symbol && first.value >= first_picture) || is_any(first.value, U'•', U'‣', U'⁃');
}

bool is_markup(std::string_view form) {
  return is_picture(form) || form.find_first_not_of("*_#>") == std::string_view::npos ||
         (form.starts_with("```") && !is_code(form));
}

std::vector<Batch> make_batches(const Document& document) {
  std::vector<Batch> batches(1);
  for (const TokenRange sentence : document.sentences) {
    int size = longest_piece;
    for (int token = sentence.begin; token < sentence.end; ++token) {
      const bool numbers = document.form(token) == "#" && token + 1 < sentence.end && !document.space_after(token);
      if ((is_markup(document.form(token)) && !numbers) || is_stray_ending(document, token)) continue;
      if (size == longest_piece) {
        if (count(batches.back().tokens) >= batch_words) batches.emplace_back();
        batches.back().pieces.push_back({count(batches.back().tokens), 0});
        size = 0;
      }
      batches.back().tokens.push_back(token);
      batches.back().pieces.back().end = count(batches.back().tokens);
      ++size;
    }
  }
  return batches;
}

struct Workspace {
  Matrix states;
  Matrix scores;
  Matrix normal;
  std::vector<float> scales;
};

const Matrix& score_words(const Annotator& annotator, const Document& document, const Batch& batch) {
  thread_local Workspace space;
  thread_local WordInputs inputs;
  const SyntaxNetwork& network = annotator.network;
  const int words = count(batch.tokens);
  std::vector<std::string_view> forms(words);
  std::ranges::transform(batch.tokens, forms.begin(), [&](int token) { return familiar_form(document, token); });
  inputs.fill(annotator, forms, space.states);
  for (const RecurrentBlock& block : network.blocks) block.apply(space.states, batch.pieces);
  normalise(space.states, space.normal, space.scales);
  network.packed_heads.multiply(space.normal, network.heads, network.head_bias, space.scores);
  return space.scores;
}

void decode(const Annotator& annotator, Document& document, LayerSet wanted, Batch& batch) {
  const Matrix& scores = score_words(annotator, document, batch);
  for (int row = 0; row < scores.rows && wanted.has(Layer::tags); ++row) {
    document.tags[batch.tokens[row]] = static_cast<Tag>(1 + best_of(scores[row] + 1, count(tag_names.names) - 1));
  }
  for (const TokenRange piece : batch.pieces) {
    for (const auto& [rows, type] : name_labels::decode(scores, SyntaxNetwork::first_name_column, piece)) {
      batch.names.push_back({{batch.tokens[rows.begin], batch.tokens[rows.last()] + 1}, type});
    }
    if (!wanted.has(Layer::dependencies)) continue;
    int row = piece.begin;
    for (const auto [head, relation] : parser::parse(annotator.network, scores, piece)) {
      document.dependencies[batch.tokens[row++]] = {head == nothing ? nothing : batch.tokens[piece.begin + head],
                                                    relation};
    }
  }
}

/// Gives each sentence one root: later pieces hang from the first, and markup from the word before it.
void join_pieces(Document& document) {
  std::vector<Dependency>& arcs = document.dependencies;
  for (const TokenRange sentence : document.sentences) {
    int root = sentence.begin;
    while (root < sentence.last() && arcs[root].relation != Relation::root) ++root;
    arcs[root] = {};
    int last_word = root;
    for (int token = sentence.begin; token < sentence.end; ++token) {
      const bool was_skipped = arcs[token].head == nothing && arcs[token].relation == Relation::punct;
      if (token != root && arcs[token].head == nothing)
        arcs[token] = was_skipped ? Dependency{last_word, Relation::punct} : Dependency{root, Relation::parataxis};
      if (!was_skipped) last_word = token;
    }
  }
}

void join_stray_endings(Document& document, LayerSet wanted) {
  for (const TokenRange sentence : document.sentences) {
    for (int token = sentence.begin + 1; token < sentence.end; ++token) {
      if (!is_stray_ending(document, token)) continue;
      if (wanted.has(Layer::tags)) document.tags[token] = document.tags[token - 1];
      std::vector<Dependency>& arcs = document.dependencies;
      if (wanted.has(Layer::dependencies) && arcs[token - 1].head != nothing) arcs[token] = arcs[token - 1];
    }
  }
}

StringList find_lemmas(const Lemmatiser& lemmatiser, const Document& document) {
  constexpr int block_size = 4096;
  std::vector<StringList> blocks(document.size() / block_size + 1);
  for_each_block(document.size(), block_size, [&](int begin, int end) {
    for (int token = begin; token < end; ++token)
      blocks[begin / block_size].push_back(lemmatiser.lemma(document.form(token), document.tags[token]));
  });
  StringList all = std::move(blocks[0]);
  for (int token = block_size; token < document.size(); ++token)
    all.push_back(blocks[token / block_size][token % block_size]);
  return all;
}

}  // namespace

Annotator Annotator::load(const ModelFile& file) {
  auto annotator = file.get<Annotator>("annotator");
  annotator.vectors = load_vectors(file);
  annotator.fingerprint = file.fingerprint("annotator");
  file.require(annotator.vectors->dimensions() == annotator.network.from_vectors.rows);
  annotator.network.pack();
  return annotator;
}

void Annotator::save(ModelFile& file) const {
  file.put("annotator", *this);
  file.put("vectors", *vectors);
}

bool Annotator::is_valid() const {
  return splitter.is_valid() && lemmatiser.is_valid() && network.is_valid() && embeddings.is_valid() &&
         embeddings.rows() == features.size() && embeddings.columns == network.width();
}

void Annotator::annotate(Document& document, LayerSet wanted) const {
  if (wanted.has(Layer::sentences)) document.sentences = splitter.split(document);
  if (wanted.has(Layer::tags)) document.tags.assign(document.size(), Tag::NFP);
  if (wanted.has(Layer::dependencies)) document.dependencies.assign(document.size(), {nothing, Relation::punct});
  if (wanted.has(Layer::named_entities)) document.named_entities.clear();
  if (wanted.has(Layer::tags) || wanted.has(Layer::dependencies) || wanted.has(Layer::named_entities)) {
    std::vector<Batch> batches = make_batches(document);
    parallel_for(count(batches), [&](int i) { decode(*this, document, wanted, batches[i]); });
    for (int i = 0; i < count(batches) && wanted.has(Layer::named_entities); ++i)
      std::ranges::copy(batches[i].names, std::back_inserter(document.named_entities));
  }
  if (wanted.has(Layer::dependencies)) join_pieces(document);
  join_stray_endings(document, wanted);
  if (wanted.has(Layer::lemmas)) document.lemmas = find_lemmas(lemmatiser, document);
  for (const Layer layer : {Layer::sentences, Layer::tags, Layer::lemmas, Layer::dependencies, Layer::named_entities}) {
    if (!wanted.has(layer)) continue;
    document.layers.add(layer);
    document.predicted.add(layer);
  }
}

}  // namespace reconcile
