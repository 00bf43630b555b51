#pragma once

#include <vector>

#include "reconcile/mentions/profile.h"

namespace reconcile::sieve {

/// The values that a cluster's members have for each attribute, one bit each. No bit means unknown.
struct Attributes {
  unsigned number = 0;
  unsigned gender = 0;
  unsigned animacy = 0;
  unsigned name_type = 0;

  static Attributes of(const Profile& mention);
  [[nodiscard]] bool agrees_with(const Attributes& other) const;
};

struct Cluster {
  int size = 1;
  int first = 0;
  int representative = 0;
  Attributes attributes;
  std::span<const WordId> words;     ///< Sorted: the members' content words.
  std::vector<WordId> pooled_words;  ///< Holds them, once they are more than one member's.
  std::vector<int> rivals;           ///< Mentions that a discourse constraint has set against a member.
  bool has_noun = false;
  NameMarks marks;
};

/// The entities built so far.
class Clusters {
 public:
  explicit Clusters(const Profiles& mentions);

  [[nodiscard]] int id(int mention) const { return id_[mention]; }
  [[nodiscard]] const Cluster& of(int mention) const { return clusters_[id_[mention]]; }
  void merge(int left, int right);

  void set_apart(int left, int right);
  [[nodiscard]] bool are_apart(int left, int right) const;

 private:
  [[nodiscard]] bool represents_better(int left, int right) const;

  const Profiles& mentions_;
  std::vector<int> id_;
  std::vector<int> next_member_;  ///< A ring for each cluster.
  std::vector<Cluster> clusters_;
};

}  // namespace reconcile::sieve
