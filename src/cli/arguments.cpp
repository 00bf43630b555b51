#include "arguments.h"

#include <fmt/format.h>

#include <boost/program_options.hpp>
#include <sstream>

namespace reconcile::cli {
namespace {

namespace po = boost::program_options;

po::options_description description_of(const std::vector<Flag>& flags) {
  po::options_description description("Options", 100, 65);
  for (const Flag& flag : flags) {
    const std::string help = flag.description();
    if (flag.takes == Flag::Takes::nothing) {
      description.add_options()(flag.name, help.c_str());
    } else if (flag.takes == Flag::Takes::one) {
      description.add_options()(flag.name, po::value<std::string>()->value_name(flag.value_name), help.c_str());
    } else {
      auto* value = po::value<std::vector<std::string>>()->value_name(flag.value_name);
      description.add_options()(flag.name, flag.takes == Flag::Takes::several ? value->multitoken() : value,
                                help.c_str());
    }
  }
  return description;
}

}  // namespace

std::string Flag::description() const {
  return choices == nullptr ? help : fmt::format("{}: {}", help, join(choices(), ", "));
}

Arguments::Arguments(const std::vector<Flag>& flags, const std::vector<std::string>& words) {
  // An abbreviation that works today would break when a later release adds a flag.
  constexpr int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  const po::options_description description = description_of(flags);
  try {
    const po::parsed_options parsed = po::command_line_parser(words).options(description).style(style).run();
    po::variables_map checked;
    po::store(parsed, checked);
    for (const po::option& option : parsed.options) {
      std::vector<std::string>& values = option.position_key >= 0 ? positional_ : values_[option.string_key];
      values.insert(values.end(), option.value.begin(), option.value.end());
    }
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
}

std::vector<std::string> Arguments::list(const std::string& name) const {
  return has(name) ? values_.at(name) : std::vector<std::string>();
}

std::string Arguments::text(const std::string& name, std::string_view fallback) const {
  return has(name) ? values_.at(name).at(0) : std::string(fallback);
}

std::optional<int> Arguments::integer(const std::string& name, int least) const {
  if (!has(name)) return std::nullopt;
  const std::optional<int> value = parse_number<int>(text(name, ""));
  if (!value || *value < least) refuse(name, fmt::format("a whole number from {} up", least));
  return value;
}

std::optional<double> Arguments::probability(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const std::optional<double> value = parse_number<double>(text(name, ""));
  if (!value || !(*value >= 0 && *value <= 1)) refuse(name, "a number from 0 to 1");
  return value;
}

std::optional<Format> Arguments::format(const std::string& name, const std::vector<std::string_view>& choices) const {
  if (has(name) && std::ranges::count(choices, text(name, "")) == 0) refuse(name, "one of " + join(choices, ", "));
  return format_named(text(name, ""));
}

InputOptions Arguments::input_options() const {
  std::vector<std::string> globs = list("include");
  std::erase(globs, "");
  return {format("from", input_formats()), globs, text("text-field", "")};
}

std::optional<Format> Arguments::output_format() const {
  if (text("to", "") == "text")
    throw UsageError("text is only read; for the text with its pronouns replaced, use --to resolved");
  return format("to", output_formats());
}

void Arguments::refuse(const std::string& name, std::string_view wanted) const {
  throw UsageError(fmt::format("--{} takes {}, not {}", name, wanted, excerpt(text(name, ""))));
}

std::string describe_flags(const std::vector<Flag>& flags) {
  std::ostringstream text;
  text << description_of(flags);
  return text.str();
}

}  // namespace reconcile::cli
