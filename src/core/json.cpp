#include "reconcile/core/json.h"

#include <fmt/core.h>

#include <set>

#include "reconcile/core/document.h"

namespace reconcile {

Json parse_json(std::string_view text, const Location& start) {
  const auto at_byte = [&](std::size_t offset) {
    return Location{start.file, start.line + std::ranges::count(text.substr(0, offset), '\n')};
  };
  std::vector<std::set<std::string>> keys;
  const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > max_nesting) {
      throw InputError(start, fmt::format("JSON is nested more than {} levels deep", max_nesting), "flatten it");
    }
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second) {
      throw InputError(at_byte(std::min(text.rfind(value.dump()), text.size())),
                       fmt::format("the key {} is given twice", value.dump()), "keep one of them");
    }
    return true;
  };
  try {
    return Json::parse(text, check);
  } catch (const Json::parse_error& error) {
    const std::string_view message = error.what();
    throw InputError(at_byte(error.byte == 0 ? 0 : error.byte - 1),
                     fmt::format("not valid JSON: {}", message.substr(message.find(": ") + 2, 200)),
                     "look for a missing or extra comma, quote or bracket; JSON has no comments, and in JSON Lines a "
                     "record is one line");
  } catch (const Json::out_of_range&) {
    throw InputError(start, "a JSON number is too large", "write it as a string");
  }
}

std::string as_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace reconcile
