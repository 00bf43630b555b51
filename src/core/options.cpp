#include "reconcile/core/options.h"

#include <fmt/format.h>

#include <filesystem>
#include <numeric>
#include <set>

#include "reconcile/core/json.h"

namespace reconcile {

// NOLINTNEXTLINE(bugprone-exception-escape): the JSON library's destructor allocates.
struct Options::Config {
  std::string source;
  std::string file;
  Json root;
  std::set<std::string> asked;
  std::set<std::string> overridden;

  /// The value at a dotted key, made null if it is absent.
  Json& at(std::string_view key) {
    std::vector<std::string_view> steps;
    split(key, '.', steps);
    Json* node = &root;
    for (const std::string_view step : steps) {
      if (node->is_string()) *node = Json{{"name", *node}};
      if (!node->is_object() && !node->is_null()) fail(key, "is inside something that is not an object", "remove it");
      node = &(*node)[std::string(step)];
    }
    return *node;
  }

  const Json& ask(const std::string& key, const Json& fallback) {
    asked.insert(key);
    Json& value = at(key);
    if (value.is_null()) value = fallback;
    return value;
  }

  [[nodiscard]] bool is_overridden(std::string_view key) const {
    const auto holds = [](std::string_view outer, std::string_view inner) {
      return inner.starts_with(outer) && (inner.size() == outer.size() || inner[outer.size()] == '.');
    };
    return std::ranges::any_of(overridden, [&](std::string_view set) { return holds(set, key) || holds(key, set); });
  }

  [[nodiscard]] Location locate(std::string_view key) const {
    if (is_overridden(key)) return {"--set"};
    std::vector<std::string_view> steps;
    split(key, '.', steps);
    std::size_t offset = 0;
    for (const std::string_view step : steps) {
      const std::string quoted = fmt::format("\"{}\"", step);
      std::size_t found = source.find(quoted, offset);
      while (found != std::string::npos &&
             !trim(std::string_view(source).substr(found + quoted.size())).starts_with(':')) {
        found = source.find(quoted, found + 1);
      }
      if (found != std::string::npos) offset = found;
    }
    return {file, 1 + static_cast<std::size_t>(std::ranges::count(source.substr(0, offset), '\n'))};
  }

  [[noreturn]] void fail(std::string_view key, std::string_view problem, std::string_view hint) const {
    throw InputError(locate(key), fmt::format("config key '{}' {}", key, problem), hint);
  }

  [[nodiscard]] Json only_asked(const Json& object, const std::string& prefix) const {
    Json kept = Json::object();
    for (const auto& [name, value] : object.items()) {
      if (asked.contains(prefix + name) && !value.is_null())
        kept[name] = value.is_object() ? only_asked(value, prefix + name + ".") : value;
    }
    return kept;
  }

  void reject_unknown(const Json& object, const std::string& prefix) const {
    for (const auto& [name, value] : object.items()) {
      const std::string key = prefix + name;
      if (!asked.contains(key) || name.find('.') != std::string::npos) {
        std::vector<std::string> choices;
        for (const std::string& known : asked) {
          const bool is_sibling = known.starts_with(prefix) && known.find('.', prefix.size()) == std::string::npos;
          if (is_sibling) choices.push_back(known.substr(prefix.size()));
        }
        fail(key, "is unknown", "the keys here are " + join(choices, ", "));
      }
      if (value.is_object()) reject_unknown(value, key + ".");
    }
  }
};

Options::Options(std::string text, std::string file) : config_(std::make_shared<Config>()) {
  config_->root = parse_json(text, {file, 1});
  if (!config_->root.is_object()) throw InputError({file, 1}, "a config must be a JSON object", "wrap it in { }");
  config_->source = std::move(text);
  config_->file = std::move(file);
}

void Options::set(std::string_view key, std::string_view value) {
  require_utf8(value, {"--set"});
  config_->overridden.insert(dotted(key));
  config_->at(dotted(key)) = Json::accept(value) ? parse_json(value, {"--set"}) : Json(value);
}

void Options::erase(std::string_view key) {
  const std::string path = dotted(key);
  const std::size_t dot = path.rfind('.');
  Json& parent = dot == std::string::npos ? config_->root : config_->at(path.substr(0, dot));
  if (parent.is_object()) parent.erase(path.substr(dot + 1));
}

Options Options::section(std::string_view key) const {
  const Json& value = config_->ask(dotted(key), Json::object());
  if (!value.is_object() && !value.is_string()) fail(key, "must be an object", "write it as {\"name\": ...}");
  if (value.is_string()) config_->at(dotted(key)) = Json{{"name", value}};
  Options inner = *this;
  inner.prefix_ = dotted(key) + ".";
  return inner;
}

bool Options::has(std::string_view key) const { return !config_->ask(dotted(key), nullptr).is_null(); }

std::string Options::text(std::string_view key, std::string_view fallback) const {
  const Json& value = config_->ask(dotted(key), fallback);
  if (!value.is_string()) fail(key, "must be a string", "put the value in double quotes");
  return value.get<std::string>();
}

bool Options::flag(std::string_view key, bool fallback) const {
  const Json& value = config_->ask(dotted(key), fallback);
  if (!value.is_boolean()) fail(key, "must be true or false", "write one of the two, without quotes");
  return value.get<bool>();
}

int Options::integer(std::string_view key, int fallback, int least, int most) const {
  const Json& value = config_->ask(dotted(key), fallback);
  if (!value.is_number_integer() || value.get<double>() < least || value.get<double>() > most) {
    fail(key, "cannot be " + value.dump(), fmt::format("give a whole number from {} to {}", least, most));
  }
  return value.get<int>();
}

double Options::number(std::string_view key, double fallback, double least, double most) const {
  const Json& value = config_->ask(dotted(key), fallback);
  if (!value.is_number() || value.get<double>() < least || value.get<double>() > most) {
    fail(key, "cannot be " + value.dump(), fmt::format("give a number from {} to {}", least, most));
  }
  return value.get<double>();
}

std::vector<std::string> Options::list(std::string_view key, const std::vector<std::string>& fallback) const {
  const Json& value = config_->ask(dotted(key), fallback);
  if (value.is_string()) return {value.get<std::string>()};
  if (!value.is_array() || !std::ranges::all_of(value, &Json::is_string)) {
    fail(key, "must be a list of strings", R"(write it as ["first", "second"])");
  }
  return value.get<std::vector<std::string>>();
}

std::vector<std::string> Options::paths(std::string_view key) const {
  std::vector<std::string> found = list(key, {});
  if (config_->is_overridden(dotted(key))) return found;
  for (std::string& path : found) path = std::filesystem::path(config_->file).parent_path() / path;
  return found;
}

std::vector<int> Options::selection(std::string_view key, std::span<const std::string_view> names) const {
  std::vector<std::string> left_out;
  if (config_->ask(dotted(key), "all").is_object()) {
    const std::string except = std::string(key) + ".except";
    if (config_->at(dotted(key)).value("name", Json()) == "all") config_->at(dotted(key)).erase("name");
    if (config_->at(dotted(key)).size() != 1 || !has(except))
      fail(key, "is an object with other keys than \"except\"", R"(give "all", a list, or {"except": [...]})");
    for (const std::string& name : list(except, {})) left_out.emplace_back(names[index_of(except, name, names)]);
    config_->at(dotted(key)) = "all";
  }
  std::vector<std::string> chosen = list(key, {"all"});
  if (chosen == std::vector<std::string>{"all"}) {
    chosen.assign(names.begin(), names.end());
    std::erase_if(chosen, [&](const std::string& name) { return std::ranges::count(left_out, name) > 0; });
    config_->at(dotted(key)) = chosen;
  }
  std::vector<int> positions;
  for (const std::string& name : chosen) {
    const int position = index_of(key, name, names);
    if (std::ranges::count(positions, position) > 0) fail(key, "lists " + excerpt(name) + " twice", "keep one");
    positions.push_back(position);
  }
  if (positions.empty()) fail(key, "is empty", "choose among " + join(names, ", "));
  return positions;
}

int Options::index_of(std::string_view key, std::string_view name, std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail(key, "cannot be " + excerpt(name), "the choices are " + join(names, ", "));
  return static_cast<int>(found - names.begin());
}

void Options::reject_unknown_keys() const { config_->reject_unknown(config_->root, ""); }

void Options::fail(std::string_view key, std::string_view problem, std::string_view hint) const {
  config_->fail(dotted(key), problem, hint);
}

std::map<std::string, std::string> Options::values() const {
  std::map<std::string, std::string> found;
  std::vector<std::pair<std::string, const Json*>> objects{{"", &config_->root}};
  while (!objects.empty()) {
    const auto [prefix, object] = objects.back();
    objects.pop_back();
    for (const auto& [name, value] : object->items()) {
      if (value.is_object()) {
        objects.emplace_back(prefix + name + ".", &value);
      } else if (!value.is_null()) {
        found[prefix + name] = value.is_string() ? value.get<std::string>() : value.dump();
      }
    }
  }
  return found;
}

std::string Options::dump_asked() const { return config_->only_asked(config_->root, "").dump(2); }
std::string Options::dump() const { return config_->root.dump(2); }

}  // namespace reconcile
