#pragma once

#include "reconcile/ranker/cast.h"
#include "reconcile/ranker/ranking.h"

namespace reconcile::ranker {

/// The config's choices for the stages after ranking, which the default and the accurate model share.
struct Decoding {
  explicit Decoding(const Options& config)
      : singletons(config.choice("singletons", singleton_names, Singletons::drop)),
        has_cast(config.flag("cast", true)) {}

  [[nodiscard]] Cast cast_of(const DocumentFeatures& described) const {
    return has_cast ? find_cast(described) : Cast::none(described.size());
  }

  Singletons singletons;
  bool has_cast;
};

/// Reads left to right. Each mention joins the entity whose mentions hold most of its probability, passing over
/// entities that it conflicts with, if that probability is above the threshold.
Entities decode(const DocumentFeatures& described, const Ranking& ranking, const Cast& cast,
                const Calibration& calibration, Singletons singletons);

}  // namespace reconcile::ranker
