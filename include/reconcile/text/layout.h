#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reconcile/core/document.h"

namespace reconcile {

/// A paragraph, heading, list item or speaker label: text that no sentence runs out of.
struct Block {
  Span span;
  std::string speaker;
  std::string addressee;
};

/// The name in a line that begins `Name: `, or nothing.
std::string_view speaker_label(std::string_view line);

/// Cuts a part of a text into blocks. A single line break is a hard wrap unless the layout shows otherwise.
std::vector<Block> find_blocks(std::string_view text, Span part);

/// If the blocks are a transcript of `Name: words` lines, splits the labels off and gives the rest their speakers.
std::vector<Block> mark_transcript(std::string_view text, std::vector<Block> blocks);

/// Fills a document's tokens, paragraphs and turns from its text.
void add_blocks(Document& document, const std::vector<Block>& blocks, const std::vector<std::uint32_t>& cuts = {});

}  // namespace reconcile
