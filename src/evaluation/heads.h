#pragma once

#include "reconcile/evaluation/pairing.h"

namespace reconcile {

/// Gives both sides their heads by one rule: the files' own if both name them, else from one tree, the key's for
/// choice. With no tree either, a mention is left to go by its last word.
void settle_heads(DocumentPair& pair, const Record& response);

}  // namespace reconcile
