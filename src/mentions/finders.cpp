#include "reconcile/mentions/finders.h"

#include "reconcile/mentions/extractor.h"

namespace reconcile {
namespace {

Profiles find_elements(const Context& context) { return describe_mentions(context, extract_elements(context)); }

Profiles find_paper_elements(const Context& context) {
  return describe_mentions(context, extract_elements(context, DroppedNames::as_in_paper));
}

Profiles find_noun_phrases(const Context& context) { return describe_mentions(context, extract_noun_phrases(context)); }

constexpr auto finder_table = std::to_array<MentionFinder>({
    {"ontonotes", find_elements},
    {"sieve", find_sieve_mentions},
    {"conll_2011", find_paper_elements},
    {"noun_phrases", find_noun_phrases},
});

}  // namespace

MentionFinders mention_finders() { return finder_table; }

const MentionFinder& chosen_finder(const Options& config, MentionFinders finders, std::string_view fallback) {
  return config.section("extractor").stage("name", finders, fallback);
}

}  // namespace reconcile
