#pragma once

#include <array>
#include <string>
#include <vector>

#include "reconcile/encoder/transformer.h"
#include "reconcile/learn/tensor_file.h"

namespace reconcile::accurate {

constexpr std::array<std::string_view, 3> encoder_files{"config.json", "tokenizer.json", "model.safetensors"};

/// Which pretrained encoder a model was trained on, and what training changed in it.
struct Adapters {
  struct Adapter {
    std::string product;
    ByteMatrix down;
    ByteMatrix up;  ///< Transposed, so that both have a row for each rank.

    void fields(auto& archive) { archive(product, down, up); }
  };

  std::string repository;
  std::string revision;
  std::vector<std::string> digests;  ///< Of `encoder_files`.
  int layers = 0;
  int frozen_layers = 0;
  std::vector<Adapter> adapters;

  /// From what train_accurate.py wrote.
  static Adapters read(const TensorReader& weights);

  /// The adapted encoder, from a local copy of the pretrained one or, if `folder` is empty, from the cache.
  [[nodiscard]] encoder::Transformer open(const std::string& folder, encoder::Precision precision,
                                          const std::string& model_name) const;
  /// Puts the adapted encoder in the cache, from `folder` or else from the hub, and returns its path.
  [[nodiscard]] std::string pull(const std::string& folder, encoder::Precision precision) const;

  [[nodiscard]] bool is_valid() const;
  void fields(auto& archive) { archive(repository, revision, digests, layers, frozen_layers, adapters); }

 private:
  [[nodiscard]] encoder::Transformer merge(const std::string& folder, encoder::Precision precision) const;
  /// A folder with the pretrained encoder: Hugging Face's own copy if there is one, or else `downloads`, filled.
  [[nodiscard]] std::string fetch(const std::string& downloads) const;
  /// The first of the folder's files that is not the one that the model was trained on, or nothing.
  [[nodiscard]] std::string_view wrong_file(const std::string& folder) const;
  [[nodiscard]] std::string cache_path(encoder::Precision precision) const;
};

}  // namespace reconcile::accurate
