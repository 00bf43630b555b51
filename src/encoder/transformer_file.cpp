#include <fmt/format.h>

#include "reconcile/core/files.h"
#include "reconcile/core/json.h"
#include "reconcile/core/resources.h"
#include "reconcile/learn/tensor_file.h"
#include "workspace.h"

namespace reconcile::encoder {

/// Builds a transformer a layer at a time, so that only one layer is ever in memory as floats.
class TransformerReader {
 public:
  explicit TransformerReader(const std::string& folder) : folder_(folder), tensors_(folder + "/model.safetensors") {}

  Transformer read(int layers, const Transformer::Adapt& adapt, Precision precision) {
    read_embeddings();
    require(model_.is_sound());
    const bool quantises = settled(precision) == Precision::int8;
    Matrix states = model_.embed(sample());
    Transformer::Workspace space;
    for (int number = 0; number < layers; ++number) {
      Transformer::Layer& layer = model_.layers_.emplace_back(read_layer(number, adapt));
      require(model_.is_sound());
      if (!quantises) continue;
      const Matrix inputs = states;
      model_.run_layer(layer, states, {0, states.rows}, space);
      for (const Product product : {to_query, to_key, to_value}) layer.products[product].quantise(&inputs);
      layer.products[from_attention].quantise(&space.attended);
      layer.products[to_inner].quantise(&space.halfway);
      // Each inner channel is seldom active, so a sample says little about it.
      layer.products[from_inner].quantise(nullptr);
    }
    if (quantises) model_.word_bytes_ = ByteMatrix(std::exchange(model_.words_, {}));
    return std::move(model_);
  }

 private:
  void require(bool holds) const {
    if (!holds)
      throw InputError({folder_}, "not an encoder of the RoBERTa family",
                       "give the folder of one, such as roberta-base");
  }

  [[nodiscard]] Matrix tensor(const std::string& name) const {
    return tensors_.matrix(tensors_.has(name) ? name : "roberta." + name);
  }

  [[nodiscard]] Transformer::Norm norm(const std::string& name) const {
    return {tensor(name + ".LayerNorm.weight"), tensor(name + ".LayerNorm.bias")};
  }

  void read_embeddings() {
    const std::string path = folder_ + "/config.json";
    const Json config = parse_json(read_file(path), {path, 1});
    require(config.is_object() && config.value("model_type", "") == "roberta" &&
            config.value("hidden_act", "") == "gelu");
    model_.heads_ = config.value("num_attention_heads", 0);
    model_.epsilon_ = config.value("layer_norm_eps", 1e-5F);
    model_.subwords = Subwords::read(folder_ + "/tokenizer.json");
    model_.words_ = tensor("embeddings.word_embeddings.weight");
    model_.norm_ = norm("embeddings");
    // RoBERTa counts positions from after its padding id, and has one token type.
    const int first = config.value("pad_token_id", 1) + 1;
    const Matrix positions = tensor("embeddings.position_embeddings.weight");
    const Matrix types = tensor("embeddings.token_type_embeddings.weight");
    require(first >= 0 && positions.rows >= first + Transformer::longest_window &&
            types.has_shape(1, positions.columns));
    model_.positions_.repeat(types, Transformer::longest_window);
    add_scaled(model_.positions_[0], positions[first], 1, count(model_.positions_.values));
  }

  [[nodiscard]] Transformer::Layer read_layer(int number, const Transformer::Adapt& adapt) const {
    const std::string prefix = fmt::format("encoder.layer.{}.", number);
    Transformer::Layer layer{.norms = {norm(prefix + "attention.output"), norm(prefix + "output")}};
    for (int i = 0; i < count(product_names); ++i) {
      const std::string name = prefix + std::string(product_names[i]);
      Matrix weights = tensor(name + ".weight");
      adapt(name, weights);
      layer.products[i] = {std::move(weights), tensor(name + ".bias")};
    }
    return layer;
  }

  [[nodiscard]] std::vector<int> sample() const {
    std::vector<int> ids{model_.subwords.opening};
    model_.subwords.encode(find_resource("data/sample.txt").value(), ids);
    ids.resize(std::min(count(ids), Transformer::longest_window - 1));
    ids.push_back(model_.subwords.closing);
    return ids;
  }

  std::string folder_;
  TensorReader tensors_;
  Transformer model_;
};

Transformer Transformer::read(const std::string& folder, int layers, const Adapt& adapt, Precision precision) {
  return TransformerReader(folder).read(layers, adapt, precision);
}

Transformer Transformer::load(const ModelFile& file) {
  auto model = file.get<Transformer>("embeddings");
  for (std::string name; file.has(name = fmt::format("layer {}", model.layers_.size()));)
    model.layers_.push_back(file.get<Layer>(name));
  file.require(model.is_sound());
  return model;
}

void Transformer::save(ModelFile& file) const {
  // Weights hardly compress, so a high level would only take longer.
  constexpr int level = 1;
  file.put("embeddings", *this, level);
  for (int i = 0; i < count(layers_); ++i) file.put(fmt::format("layer {}", i), layers_[i], level);
}

bool Transformer::is_sound() const {
  const auto fits = [&](const Norm& norm) {
    return norm.scale.has_shape(1, width()) && norm.shift.has_shape(1, width());
  };
  const auto is_whole = [&](const Layer& layer) {
    constexpr int expansion = 4;
    for (int i = 0; i < count(layer.products); ++i) {
      if (!layer.products[i].has_shape(width() * (i == from_inner ? expansion : 1),
                                       width() * (i == to_inner ? expansion : 1)))
        return false;
    }
    return std::ranges::all_of(layer.norms, fits);
  };
  const bool has_words =
      words_.rows > 0 ? words_.has_shape(words_.rows, width()) && subwords.fits(words_.rows)
                      : word_bytes_.is_valid() && word_bytes_.columns == width() && subwords.fits(word_bytes_.rows());
  return heads_ > 0 && width() >= heads_ && width() % heads_ == 0 && positions_.has_shape(longest_window, width()) &&
         has_words && fits(norm_) && std::ranges::all_of(layers_, is_whole);
}

}  // namespace reconcile::encoder
