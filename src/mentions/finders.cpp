#include "reconcile/mentions/finders.h"

#include "reconcile/mentions/extractor.h"

namespace reconcile {
namespace {

Profiles find_elements(const Context& context) { return describe_mentions(context, extract_elements(context)); }

constexpr auto finder_table = std::to_array<MentionFinder>({
    {"ontonotes", find_elements},
    {"sieve", find_sieve_mentions},
});

}  // namespace

std::span<const MentionFinder> mention_finders() { return finder_table; }

const MentionFinder& chosen_finder(const Options& config, std::string_view fallback) {
  return config.section("extractor").stage("name", mention_finders(), fallback);
}

}  // namespace reconcile
