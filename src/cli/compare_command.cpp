#include "commands.h"
#include "reconcile/core/log.h"
#include "reconcile/evaluation/pairing.h"
#include "reconcile/metrics/significance.h"

namespace reconcile::cli {
namespace {

/// With fewer, even a clean sweep has p above 0.05.
constexpr int fewest_telling_documents = 6;

void compare(const Arguments& arguments) {
  const std::vector<std::string>& paths = arguments.positional();
  if (paths.size() != 3) throw UsageError("compare takes KEY A B");
  const InputOptions input = arguments.input_options();
  const Pairing pairing = pairing_from(arguments, Mismatch::refuse);
  const int trials = arguments.integer("trials", 1).value_or(10000);
  const int seed = arguments.integer("seed", 0).value_or(1);
  refuse_overwriting(find_files(paths, input), arguments.output());
  const std::vector<Record> key = read_for_scoring(paths[0], input, pairing.match);
  const auto tallies = [&](const std::string& path) {
    return score_each(pair_documents(key, read_for_scoring(path, input, pairing.match), pairing));
  };
  const std::vector<Tally> of_a = tallies(paths[1]);
  const Comparison comparison = compare_systems(of_a, tallies(paths[2]), trials, seed);
  if (count(key) < fewest_telling_documents)
    log::warn("the tests resample documents, and {} are too few to show a difference", key.size());
  write_report(arguments, arguments.has("json")
                              ? comparison.json()
                              : fmt::format("A: {}\nB: {}\n\n{}", paths[1], paths[2], comparison.table()));
}

}  // namespace

Command compare_command() {
  using enum Flag::Takes;
  return {"compare",
          "test whether one response really beats another",
          "reconcile compare [OPTIONS] KEY A B",
          with_scoring_flags({flag::json,
                              {"trials", one, "N", "samples for each test (default: 10000)"},
                              {"seed", one, "N", "runs with one seed repeat exactly"}}),
          "  reconcile compare dev.conll new.response old.response\n",
          compare};
}

}  // namespace reconcile::cli
