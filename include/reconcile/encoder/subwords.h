#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace reconcile::encoder {

/// RoBERTa's byte-level byte-pair tokenizer. Text that looks like a special token is split as any other text is.
class Subwords {
 public:
  /// From a Hugging Face tokenizer.json.
  static Subwords read(const std::string& path);

  /// Appends the ids of valid UTF-8, without the marks that open and close a window.
  void encode(std::string_view text, std::vector<int>& ids) const;

  int opening = 0;
  int closing = 0;

  [[nodiscard]] bool fits(int vocabulary) const;
  void fields(auto& archive) { archive(opening, closing, byte_ids_, merges_); }

 private:
  struct Merge {
    std::array<int, 2> pair;
    int rank;
    int merged;
  };
  void encode_piece(std::string_view piece, std::vector<int>& ids) const;

  std::array<int, 256> byte_ids_{};
  std::vector<Merge> merges_;  ///< Sorted by pair.
};

}  // namespace reconcile::encoder
