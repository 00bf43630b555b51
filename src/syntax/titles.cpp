#include "reconcile/syntax/titles.h"

#include "reconcile/lexicon/titles.h"

namespace reconcile {
namespace {

bool is_title(const Document& document, int token) {
  return affix_of(document.words[token]).attaches && is_capitalised(document.form(token));
}

void attach(std::vector<Dependency>& arcs, TokenRange sentence, int title, TokenRange name) {
  if (name.contains(arcs[title].head)) return;
  int root = name.begin;
  while (name.contains(arcs[root].head)) root = arcs[root].head;
  int ancestor = root;
  while (ancestor != nothing && ancestor != title) ancestor = arcs[ancestor].head;
  const bool title_governs = ancestor == title;
  // A title with its name as a flat part is one phrase already.
  if (title_governs && arcs[root].relation == Relation::flat) return;
  if (title_governs) arcs[root] = arcs[title];
  const int heir = title_governs ? root : arcs[title].head;
  for (int token = sentence.begin; token < sentence.end; ++token) {
    if (arcs[token].head == title) arcs[token].head = heir;
  }
  arcs[title] = {root, Relation::nmod_desc};
}

}  // namespace

void attach_titles(Document& document) {
  for (const TokenRange sentence : document.sentences) {
    for (int token = sentence.begin; token < sentence.last(); ++token) {
      if (!is_proper_noun(document.tags[token]) || !is_title(document, token)) continue;
      TokenRange name{token + 1, token + 1};
      while (name.end < sentence.end && is_proper_noun(document.tags[name.end]) && !is_title(document, name.end))
        ++name.end;
      if (name.size() > 0) attach(document.dependencies, sentence, token, name);
    }
  }
}

}  // namespace reconcile
