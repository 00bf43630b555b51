#pragma once

#include <cstdint>
#include <string_view>

#include "reconcile/core/names.h"
#include "reconcile/core/word.h"

// Models store these enums by value: add to their ends only.
namespace reconcile {

/// Penn Treebank parts of speech, as OntoNotes and the English UD treebanks extend them.
enum class Tag : std::uint8_t {
  other,
  NN,
  NNS,
  NNP,
  NNPS,
  VB,
  VBD,
  VBG,
  VBN,
  VBP,
  VBZ,
  MD,
  JJ,
  JJR,
  JJS,
  RB,
  RBR,
  RBS,
  PRP,
  PRPS,
  WP,
  WPS,
  WDT,
  WRB,
  DT,
  PDT,
  CD,
  CC,
  IN,
  TO,
  RP,
  POS,
  EX,
  UH,
  FW,
  LS,
  ADD,
  AFX,
  GW,
  SYM,
  dollar,
  comma,
  stop,
  colon,
  open_quote,
  close_quote,
  open_bracket,
  close_bracket,
  HYPH,
  NFP
};
constexpr auto tag_names = names_of<Tag>(
    "XX", "NN", "NNS", "NNP", "NNPS", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "JJ", "JJR", "JJS", "RB", "RBR",
    "RBS", "PRP", "PRP$", "WP", "WP$", "WDT", "WRB", "DT", "PDT", "CD", "CC", "IN", "TO", "RP", "POS", "EX", "UH", "FW",
    "LS", "ADD", "AFX", "GW", "SYM", "$", ",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP");

constexpr bool is_noun(Tag tag) { return tag >= Tag::NN && tag <= Tag::NNPS; }
constexpr bool is_proper_noun(Tag tag) { return is_any(tag, Tag::NNP, Tag::NNPS); }
constexpr bool is_plural_noun(Tag tag) { return is_any(tag, Tag::NNS, Tag::NNPS); }
constexpr bool is_verb(Tag tag) { return tag >= Tag::VB && tag <= Tag::MD; }
constexpr bool is_adjective(Tag tag) { return tag >= Tag::JJ && tag <= Tag::JJS; }
constexpr bool is_adverb(Tag tag) { return tag >= Tag::RB && tag <= Tag::RBS; }
constexpr bool is_pronoun(Tag tag) { return is_any(tag, Tag::PRP, Tag::PRPS); }
constexpr bool is_wh_word(Tag tag) { return tag >= Tag::WP && tag <= Tag::WRB; }
constexpr bool is_punctuation(Tag tag) { return tag >= Tag::comma; }

/// Universal Dependencies relations, with the subtypes that matter to coreference.
enum class Relation : std::uint8_t {
  dep,
  root,
  nsubj,
  nsubj_pass,
  csubj,
  obj,
  iobj,
  ccomp,
  xcomp,
  obl,
  obl_agent,
  obl_unmarked,
  vocative,
  expl,
  dislocated,
  advcl,
  advmod,
  discourse,
  aux,
  aux_pass,
  cop,
  mark,
  nmod,
  nmod_poss,
  nmod_unmarked,
  nmod_desc,
  appos,
  nummod,
  acl,
  acl_relcl,
  amod,
  det,
  det_predet,
  case_marker,
  conj,
  cc,
  cc_preconj,
  fixed,
  flat,
  compound,
  compound_prt,
  list,
  parataxis,
  orphan,
  goeswith,
  reparandum,
  punct
};
constexpr auto relation_names = names_of<Relation>(
    "dep", "root", "nsubj", "nsubj:pass", "csubj", "obj", "iobj", "ccomp", "xcomp", "obl", "obl:agent", "obl:unmarked",
    "vocative", "expl", "dislocated", "advcl", "advmod", "discourse", "aux", "aux:pass", "cop", "mark", "nmod",
    "nmod:poss", "nmod:unmarked", "nmod:desc", "appos", "nummod", "acl", "acl:relcl", "amod", "det", "det:predet",
    "case", "conj", "cc", "cc:preconj", "fixed", "flat", "compound", "compound:prt", "list", "parataxis", "orphan",
    "goeswith", "reparandum", "punct");

constexpr bool is_subject(Relation relation) { return relation >= Relation::nsubj && relation <= Relation::csubj; }
constexpr bool is_object(Relation relation) { return is_any(relation, Relation::obj, Relation::iobj); }
constexpr bool is_oblique(Relation relation) { return relation >= Relation::obl && relation <= Relation::obl_unmarked; }

/// The OntoNotes entity types.
enum class NameType : std::uint8_t {
  none,
  person,
  norp,
  facility,
  organization,
  gpe,
  location,
  product,
  event,
  work_of_art,
  law,
  language,
  date,
  time,
  percent,
  money,
  quantity,
  ordinal,
  cardinal,
  other
};
constexpr auto name_type_names =
    names_of<NameType>("O", "PERSON", "NORP", "FAC", "ORG", "GPE", "LOC", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW",
                       "LANGUAGE", "DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL", "MISC");

constexpr bool is_place(NameType type) { return is_any(type, NameType::gpe, NameType::location, NameType::facility); }
constexpr bool is_temporal(NameType type) { return is_any(type, NameType::date, NameType::time); }
constexpr bool is_numeric(NameType type) { return type >= NameType::percent && type <= NameType::cardinal; }

/// Penn Treebank phrase labels.
enum class Phrase : std::uint8_t {
  X,
  TOP,
  S,
  SBAR,
  SBARQ,
  SINV,
  SQ,
  NP,
  NML,
  NX,
  NAC,
  VP,
  PP,
  ADJP,
  ADVP,
  QP,
  WHNP,
  WHPP,
  WHADJP,
  WHADVP,
  PRN,
  PRT,
  INTJ,
  FRAG,
  UCP,
  CONJP,
  RRC,
  LST,
  EDITED
};
constexpr auto phrase_names = names_of<Phrase>("X", "TOP", "S", "SBAR", "SBARQ", "SINV", "SQ", "NP", "NML", "NX", "NAC",
                                               "VP", "PP", "ADJP", "ADVP", "QP", "WHNP", "WHPP", "WHADJP", "WHADVP",
                                               "PRN", "PRT", "INTJ", "FRAG", "UCP", "CONJP", "RRC", "LST", "EDITED");

/// Each falls back on the nearest label that we have, since treebanks add subtypes and function tags freely.
Tag parse_tag(std::string_view name);
Relation parse_relation(std::string_view name);
NameType parse_name_type(std::string_view name);
Phrase parse_phrase(std::string_view name);

}  // namespace reconcile
