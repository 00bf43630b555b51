#pragma once

#include <memory>
#include <string>
#include <vector>

#include "reconcile/models/config.h"
#include "reconcile/models/layers.h"

namespace reconcile {

/// A resolver with its lexicon, ready to run.
class Model {
 public:
  /// A built-in model's name, or a file that `train` wrote.
  static Model open(const std::string& name_or_path, const std::vector<std::string>& overrides = {});
  /// Runs a config that needs no training, or else the model that `train` wrote for it.
  static Model for_config(const std::string& config_path, const std::vector<std::string>& overrides = {});

  /// With no lexicon or annotator of its own, it takes the built-in one.
  Model(std::string name, RunSetup setup, std::optional<Lexicon> lexicon,
        std::shared_ptr<const Annotator> annotator = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Lexicon& lexicon() const;
  [[nodiscard]] const Resolver& resolver() const { return *setup_.resolver; }

  /// The caller's choices, with what the model was trained with where the caller chose nothing. Warns if the
  /// annotator is then another than the weights were learnt with.
  [[nodiscard]] AnnotationOptions annotation(AnnotationOptions chosen) const;

  /// `document` must have been through `complete_layers`.
  [[nodiscard]] Resolution resolve(const Document& document, const ResolveOptions& options,
                                   bool wants_quotations = false) const;
  [[nodiscard]] Lesson teach(const Document& document) const { return resolver().teach({document, lexicon()}); }
  [[nodiscard]] ModelFile to_file(const std::string& training_config) const;
  /// Changes with the weights and the config.
  [[nodiscard]] WordId fingerprint() const { return mix(weights_, hash_bytes(setup_.run_config)); }

 private:
  std::string name_;
  RunSetup setup_;
  std::optional<Lexicon> lexicon_;
  std::shared_ptr<const Annotator> annotator_;
  std::string learnt_annotator_;  ///< The fingerprint of the one that the weights were learnt with.
  WordId weights_ = 0;
};

}  // namespace reconcile
