#include "heads.h"

#include "reconcile/core/log.h"
#include "reconcile/syntax/conversion.h"
#include "reconcile/syntax/tree.h"

namespace reconcile {
namespace {

bool names_heads(const Entities& entities) {
  const auto has_head = [](const Mention& mention) { return mention.head != nothing; };
  return entities.empty() ||
         std::ranges::any_of(entities, [&](const Entity& entity) { return std::ranges::any_of(entity, has_head); });
}

bool has_syntax(const Document& document) {
  return document.layers.has(Layer::dependencies) || document.layers.has(Layer::constituents);
}

void warn_if_headless(const Record& record) {
  if (record.format != Format::conllu || names_heads(record.key)) return;
  log::write_once(log::Level::warning,
                  record.location.file +
                      ": its mentions name no heads. The CorefUD scorer would take each one's first word, and give "
                      "another score; 'udapy -s corefud.MoveHead' adds the heads, and makes the two agree");
}

}  // namespace

void settle_heads(DocumentPair& pair, const Record& response) {
  warn_if_headless(*pair.record);
  warn_if_headless(response);
  const bool both_name_heads = names_heads(pair.key) && names_heads(pair.response);
  const Document& key = pair.record->document;
  Document parsed = !has_syntax(key) && key.words == response.document.words ? response.document : key;
  std::optional<Tree> tree;
  if (has_syntax(parsed)) {
    derive_layers(parsed);
    tree.emplace(parsed);
  }
  for (Entities* side : {&pair.key, &pair.response}) {
    for (Entity& entity : *side) {
      for (Mention& mention : entity) {
        if ((both_name_heads && mention.head != nothing) || mention.range.size() == 0) continue;
        const TokenRange first_piece{mention.range.begin,
                                     mention.gaps.empty() ? mention.range.end : mention.gaps[0].begin};
        mention.head = tree && first_piece.size() > 0 ? root_of(parsed, *tree, first_piece) : nothing;
      }
    }
  }
}

}  // namespace reconcile
