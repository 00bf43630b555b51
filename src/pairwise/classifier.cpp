#include "reconcile/pairwise/classifier.h"

#include "external_scores.h"
#include "logistic_regression.h"
#include "reconcile/pairwise/perceptron.h"

namespace reconcile {
namespace {

template <class Kind>
std::unique_ptr<Classifier> make_classifier(const Options& /*section*/) {
  return std::make_unique<Kind>();
}

constexpr auto classifier_table = std::to_array<ClassifierKind>({
    {"averaged_perceptron", make_classifier<Perceptron>},
    {"logistic_regression", make_classifier<LogisticRegression>},
    {"external", make_external_scores},
});

}  // namespace

std::span<const ClassifierKind> classifiers() { return classifier_table; }

}  // namespace reconcile
