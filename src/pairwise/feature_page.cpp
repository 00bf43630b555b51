#include <fmt/format.h>

#include "reconcile/pairwise/features.h"

namespace reconcile::feature {

std::string manual_page() {
  std::string page = fmt::format(R"(# Reconcile's {} features

Each describes a pair of mentions, the earlier and the later. `reconcile manual features` prints this page from the
program's own table.

In [exported pairs](research.md#your-own-classifier) and in `model info --weights`, a feature with two values is one
column, which is 1 when the definition holds. One with more has a column for each value, such as `Gender=same`.

| Feature | Group | Values | Definition |
|---|---|---|---|
)",
                                 all().size());
  for (const Feature& each : all()) {
    std::vector<std::string> values(each.values);
    for (int value = 0; value < each.values; ++value) values[value] = value_name(each, value);
    page += fmt::format("| `{}` | {} | {} | {} |\n", each.name, each.group,
                        each.values == numeric ? "a number"
                        : each.values == 2     ? "1, 0"
                                               : join(values, ", "),
                        each.meaning);
  }
  return page;
}

}  // namespace reconcile::feature
