#pragma once

#include "reconcile/core/document.h"

namespace reconcile {

/// The treebanks have few titles, so the parser may part "Miss" from "Hall". This hangs a title from the name after it.
void attach_titles(Document& document);

}  // namespace reconcile
