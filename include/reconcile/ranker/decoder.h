#pragma once

#include "reconcile/ranker/entity_model.h"
#include "reconcile/ranker/ranking.h"
#include "reconcile/ranker/referent_model.h"
#include "reconcile/ranker/ties.h"

namespace reconcile::ranker {

/// The config's choices for the stages after ranking, which the default and the accurate model share.
struct Decoding {
  explicit Decoding(const Options& config, double usual_confidence = 0.7);

  Singletons singletons;
  bool has_cast;
  bool has_speakers;
  bool has_referents;
  bool scores_entities;   ///< Off unless the config asks, since a saved threshold was set with or without it.
  float entity_strength;  ///< The share of its corrections to take. A better ranker needs less.
  float rewrite_confidence;
  std::shared_ptr<const EntityModel> own_entity_model;
  std::shared_ptr<const ReferentModel> own_referent_model;
  std::shared_ptr<const speakers::SpeakerModel> own_speaker_model;
};

/// What is settled about a text's people before any link is made. A stage that is turned off finds nothing.
struct Characters {
  Characters(const DocumentFeatures& described, const Decoding& decoding);

  [[nodiscard]] bool waits_for_speakers(int m) const { return has_speakers && speeches.is_party(m); }

  const speakers::SpeakerModel& model;
  const ReferentModel& referents;
  const EntityModel* entities;  ///< Null if that stage is off.
  float entity_strength;
  bool has_speakers;
  bool has_referents;
  float rewrite_confidence;
  speakers::Speeches speeches;
  std::vector<Tie> ties;
  Cast cast;
};

/// Reads left to right. Each mention joins the entity whose mentions hold most of its probability, passing over
/// entities that it conflicts with, if that probability is above the threshold. Then the speakers are found,
/// and the links that depend on them are made or mended.
Resolution decode(const DocumentFeatures& described, const Ranking& ranking, const Characters& characters,
                  const Calibration& calibration, const ResolveOptions& options);

}  // namespace reconcile::ranker
