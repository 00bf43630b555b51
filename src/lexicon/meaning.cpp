#include "reconcile/lexicon/meaning.h"

#include <deque>
#include <memory_resource>
#include <mutex>

#include "reconcile/core/word_map.h"

namespace reconcile {
namespace {

constexpr int classed_senses = 5;
constexpr int branch_depth = 3;
constexpr int deepest_hierarchy = 32;

SemanticType type_named_by(NounClass noun_class) {
  using enum NounClass;
  if (noun_class == person) return SemanticType::person;
  if (noun_class == organization) return SemanticType::organization;
  if (noun_class == location) return SemanticType::location;
  if (is_any(noun_class, date, time)) return SemanticType::date;
  return noun_class == money ? SemanticType::money : SemanticType::unknown;
}

}  // namespace

/// It grows no larger than WordNet, however much text goes by.
class MeaningStore {
 public:
  const Meaning& of(const Lexicon& lexicon, std::span<const Synset> senses) {
    WordId key = 0;
    for (const Synset sense : senses) key = mix(key, sense);
    const std::lock_guard lock(mutex_);
    const Meaning*& known = known_[key];
    if (known == nullptr) known = &meanings_.emplace_back(work_out(lexicon, senses));
    return *known;
  }

 private:
  Meaning work_out(const Lexicon& lexicon, std::span<const Synset> senses);

  std::span<const Synset> keep(std::span<const Synset> synsets) {
    if (synsets.empty()) return {};
    auto* copy = static_cast<Synset*>(arena_.allocate(synsets.size_bytes(), alignof(Synset)));
    std::ranges::copy(synsets, copy);
    return {copy, synsets.size()};
  }

  std::mutex mutex_;
  WordMap<const Meaning*> known_;
  std::deque<Meaning> meanings_;
  std::pmr::monotonic_buffer_resource arena_;
};

Meaning MeaningStore::work_out(const Lexicon& lexicon, std::span<const Synset> senses) {
  Meaning meaning{.senses = keep(senses)};
  std::vector<Synset> path;
  std::vector<Synset> ancestors;
  std::vector<Synset> branches;
  int classes_seen = 0;
  for (int rank = 0; rank < count(senses); ++rank) {
    path.clear();
    for (Synset synset = senses[rank]; synset >= 0 && count(path) < deepest_hierarchy;
         synset = lexicon.hypernym[synset]) {
      if (!path.empty()) ancestors.push_back(synset);
      path.push_back(synset);
      const auto own = static_cast<NounClass>(lexicon.own_class[synset]);
      if (own == NounClass::none || rank >= classed_senses || (meaning.classes & class_set(own)) != 0) continue;
      meaning.classes |= class_set(own);
      if (++classes_seen == 1) meaning.first_class = own;
      if (classes_seen <= 2 && meaning.type == SemanticType::unknown) meaning.type = type_named_by(own);
    }
    std::ranges::reverse(path);
    branches.push_back(path[std::min(branch_depth, count(path) - 1)]);
    if (rank > 0) continue;
    meaning.first_sense_classes = meaning.classes;
    meaning.category = lexicon.category[senses[0]];
    meaning.path = keep(path);
  }
  meaning.branches = keep(branches);
  const auto as_set = [&](std::vector<Synset> synsets) {
    std::sort(synsets.begin(), synsets.end());
    synsets.erase(std::unique(synsets.begin(), synsets.end()), synsets.end());
    return SmallSet<Synset>(keep(synsets));
  };
  meaning.sense_set = as_set({senses.begin(), senses.end()});
  meaning.branch_set = as_set(std::move(branches));
  meaning.ancestors = as_set(std::move(ancestors));
  return meaning;
}

std::shared_ptr<MeaningStore> make_meaning_store() { return std::make_shared<MeaningStore>(); }

const Meaning& meaning_of_senses(const Lexicon& lexicon, std::span<const Synset> senses) {
  return lexicon.meanings->of(lexicon, senses);
}

}  // namespace reconcile
