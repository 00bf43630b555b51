#pragma once

#include "reconcile/ranker/cast.h"

namespace reconcile::ranker {

/// Gives each "I" of the narration to a character. The narrator may change at a heading, as between letters.
void add_narrators(const speakers::Speeches& speeches, Cast& cast);

}  // namespace reconcile::ranker
