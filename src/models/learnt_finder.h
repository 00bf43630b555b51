#pragma once

#include "reconcile/mentions/finders.h"

namespace reconcile {

/// Those that need no training, and "learnt": the mentions that the default model finds likely to corefer.
MentionFinders all_mention_finders();

}  // namespace reconcile
