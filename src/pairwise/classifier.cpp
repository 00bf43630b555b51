#include "reconcile/pairwise/classifier.h"

#include "reconcile/pairwise/perceptron.h"

namespace reconcile {
namespace {

template <class Kind>
std::unique_ptr<Classifier> make_classifier() {
  return std::make_unique<Kind>();
}

constexpr auto classifier_table = std::to_array<ClassifierKind>({
    {"averaged_perceptron", make_classifier<Perceptron>},
});

}  // namespace

std::span<const ClassifierKind> classifiers() { return classifier_table; }

}  // namespace reconcile
