#pragma once

#include "reconcile/text/prose.h"

namespace reconcile {

/// Drops colour codes and invisible marks, composes accents, spells out ligatures, and ends paragraphs at page breaks.
void clean_characters(Prose& prose);
/// Only between two fences, since plain text may hold a stray one.
void hide_fenced_code(Prose& prose);
void join_broken_words(Prose& prose);
/// Those that stand beside speakers' labels.
void hide_timestamps(Prose& prose);
/// If the prose is mail, gives its parts their writers, and hides the marks of quoting and most of the headers.
void read_mail(Prose& prose);

}  // namespace reconcile
