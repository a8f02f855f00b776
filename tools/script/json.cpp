#include "json.hpp"

#include "core_support.hpp"
#include "mistake.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace tock::script {

std::string printable(std::string_view text) { return detail::printable(text); }

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 80;
  const Json shown = std::string{text.substr(0, longest)} + (text.size() > longest ? "..." : "");
  return printable(shown.dump(-1, ' ', false, Json::error_handler_t::ignore));
}

void wrong_type(const Json& value, std::string_view what, std::string_view expected) {
  std::string found = value.is_array() ? "a list" : "an object";
  if (value.is_primitive()) found = value.is_string() ? in_quotes(value.get_ref<const std::string&>()) : value.dump();
  throw Mistake{fmt::format("{} must be {}, not {}", what, expected, found)};
}

const std::string& as_string(const Json& value, std::string_view what) {
  if (!value.is_string()) wrong_type(value, what, "a string");
  return value.get_ref<const std::string&>();
}

bool as_bool(const Json& value, std::string_view what) {
  if (!value.is_boolean()) wrong_type(value, what, "true or false");
  return value.get<bool>();
}

const Json::object_t& as_object(const Json& value, std::string_view what) {
  if (!value.is_object()) wrong_type(value, what, "an object");
  return value.get_ref<const Json::object_t&>();
}

const Json::array_t& as_array(const Json& value, std::string_view what) {
  if (!value.is_array()) wrong_type(value, what, "a list");
  return value.get_ref<const Json::array_t&>();
}

const Json* optional_key(const Json& object, std::string_view key) {
  const auto found = object.find(std::string{key});
  return found != object.end() ? &*found : nullptr;
}

const Json& required_key(const Json& object, std::string_view key) {
  const Json* const value = optional_key(object, key);
  if (value == nullptr) throw Mistake{fmt::format("the key \"{}\" is missing", key)};
  return *value;
}

void allow_keys(const Json& object, std::initializer_list<std::string_view> keys) {
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    if (std::ranges::count(keys, key) != 0) continue;
    throw Mistake{
        fmt::format("unknown key {}; this line takes {}", in_quotes(key), fmt::join(keys.begin(), keys.end(), ", "))};
  }
}

}  // namespace tock::script
