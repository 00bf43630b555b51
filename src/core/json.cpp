#include "reconcile/core/json.h"

#include <fmt/format.h>

#include <set>

#include "reconcile/core/document.h"

namespace reconcile {
namespace {

/// The library's own builder searches an object for each new key, and with a callback an array for each new object.
class JsonBuilder : public nlohmann::json_sax<Json> {
 public:
  JsonBuilder(std::string_view text, const Location& start, Json& root) : text_(text), start_(start), root_(root) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*spelling*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (!open_.back().keys.insert(name).second) {
      const std::string quoted = Json(name).dump();
      throw InputError(at_byte(text_.rfind(quoted)), fmt::format("the key {} is given twice", quoted),
                       "keep one of them");
    }
    open_.back().value->get_ref<Json::object_t&>().emplace_back(std::move(name), nullptr);
    return true;
  }

  bool parse_error(std::size_t byte, const std::string& /*token*/, const Json::exception& error) override {
    if (dynamic_cast<const Json::out_of_range*>(&error) != nullptr)
      throw InputError(start_, "a JSON number is too large", "write it as a string");
    const std::string_view message = error.what();
    throw InputError(at_byte(byte == 0 ? 0 : byte - 1),
                     fmt::format("not valid JSON: {}", message.substr(message.find(": ") + 2, 200)),
                     "look for a missing or extra comma, quote or bracket; JSON has no comments, and in JSON Lines a "
                     "record is one line");
  }

 private:
  struct Container {
    Json* value;
    std::set<std::string> keys;
  };

  [[nodiscard]] Location at_byte(std::size_t offset) const {
    return {start_.file, start_.line + std::ranges::count(text_.substr(0, offset), '\n')};
  }

  Json& next_place() {
    if (open_.empty()) return root_;
    Json& parent = *open_.back().value;
    return parent.is_array() ? parent.emplace_back() : parent.get_ref<Json::object_t&>().back().second;
  }

  bool add(Json value) {
    next_place() = std::move(value);
    return true;
  }

  bool open(Json empty) {
    if (count(open_) > max_nesting)
      throw InputError(start_, fmt::format("JSON is nested more than {} levels deep", max_nesting), "flatten it");
    open_.push_back({&(next_place() = std::move(empty))});
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  const Location& start_;
  Json& root_;
  std::vector<Container> open_;
};

}  // namespace

Json parse_json(std::string_view text, const Location& start) {
  Json root;
  JsonBuilder builder(text, start, root);
  Json::sax_parse(text, &builder);
  return root;
}

std::string as_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace reconcile
