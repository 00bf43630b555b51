#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "reconcile/core/document.h"
#include "reconcile/core/model_file.h"
#include "reconcile/core/names.h"
#include "reconcile/encoder/linear.h"
#include "reconcile/encoder/subwords.h"

namespace reconcile::encoder {

/// Throws in a build without the libraries that an encoder needs.
void require_support();

enum class Precision : std::uint8_t { fastest, int8, fp32 };
constexpr auto precision_names = names_of<Precision>("fastest", "int8", "fp32");
/// What `fastest` means on this processor.
Precision settled(Precision precision);

/// A layer's products, by their names in a Hugging Face model.
constexpr std::array<std::string_view, 6> product_names{"attention.self.query", "attention.self.key",
                                                        "attention.self.value", "attention.output.dense",
                                                        "intermediate.dense",   "output.dense"};

/// The lower layers of a RoBERTa encoder.
class Transformer {
 public:
  /// Changes the weights of a product, such as "encoder.layer.9.output.dense", as they are read.
  using Adapt = std::function<void(const std::string& name, Matrix& weights)>;
  /// From a folder with config.json, tokenizer.json and model.safetensors.
  static Transformer read(const std::string& folder, int layers, const Adapt& adapt, Precision precision);

  static Transformer load(const ModelFile& file);
  void save(ModelFile& file) const;
  /// Readies it for running on this processor, after which it cannot be saved.
  void pack();

  [[nodiscard]] int width() const { return positions_.columns; }
  /// With its opening and closing marks.
  static constexpr int longest_window = 512;

  /// For each `wanted` subword of a window, its state after `tapped` layers beside its state after the last.
  [[nodiscard]] Matrix run(std::span<const int> ids, int tapped, TokenRange wanted) const;

  Subwords subwords;

  void fields(auto& archive) { archive(subwords, heads_, epsilon_, words_, word_bytes_, positions_, norm_); }

 private:
  struct Norm {
    Matrix scale;
    Matrix shift;

    void fields(auto& archive) { archive(scale, shift); }
  };
  struct Layer {
    std::array<Linear, product_names.size()> products;
    std::array<Norm, 2> norms;

    void fields(auto& archive) {
      for (Linear& product : products) archive(product);
      archive(norms[0], norms[1]);
    }
  };
  struct Workspace;

  [[nodiscard]] Matrix embed(std::span<const int> ids) const;
  /// Leaves only the `wanted` rows of `states`.
  void run_layer(const Layer& layer, Matrix& states, TokenRange wanted, Workspace& space) const;
  void attend(Workspace& space) const;
  /// Normalises the sum of `states` and `addend` into `states`.
  void normalise(const Norm& norm, Matrix& states, const Matrix& addend) const;
  [[nodiscard]] bool is_sound() const;

  int heads_ = 0;
  float epsilon_ = 0;
  Matrix words_;
  ByteMatrix word_bytes_;  ///< In place of `words_`, once quantised.
  Matrix positions_;
  Norm norm_;
  std::vector<Layer> layers_;

  friend class TransformerReader;
};

}  // namespace reconcile::encoder
