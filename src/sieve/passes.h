#pragma once

#include "clusters.h"
#include "reconcile/sieve/sieve.h"

namespace reconcile::sieve {

/// In sentences.
constexpr int pronoun_reach = 3;

/// An earlier mention `a` and a later one `m`, with the entities that they are in so far.
struct Candidate {
  const Context& context;
  const Profiles& mentions;
  const Profile& a;
  const Profile& m;
  const Cluster& a_cluster;
  const Cluster& m_cluster;

  [[nodiscard]] bool clusters_agree() const { return a_cluster.attributes.agrees_with(m_cluster.attributes); }
};

bool accepts(Pass pass, const Candidate& pair);

/// Whether who is speaking, or the verb that both depend on, shows them to differ.
bool discourse_forbids(const Context& context, const Profile& a, const Profile& m);

/// Whether `role` is the "actress" of the person mention "actress Rebecca Schaeffer".
bool is_role_of(const Profile& role, const Profile& person);

}  // namespace reconcile::sieve
