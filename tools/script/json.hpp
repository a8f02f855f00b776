#pragma once

#include <nlohmann/json.hpp>

#include <initializer_list>
#include <string>
#include <string_view>

// Checked access to a script's JSON. Each function throws a `Mistake` that names `what` it was reading.
namespace tock::script {

using Json = nlohmann::json;

/// A user's text in quotes, shortened and safe to print in a message.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// The same text with anything that a terminal would act on escaped.
[[nodiscard]] std::string printable(std::string_view text);

[[noreturn]] void wrong_type(const Json& value, std::string_view what, std::string_view expected);

[[nodiscard]] const std::string& as_string(const Json& value, std::string_view what);
[[nodiscard]] bool as_bool(const Json& value, std::string_view what);
[[nodiscard]] const Json::object_t& as_object(const Json& value, std::string_view what);
[[nodiscard]] const Json::array_t& as_array(const Json& value, std::string_view what);

/// Null if the object lacks the key.
[[nodiscard]] const Json* optional_key(const Json& object, std::string_view key);
[[nodiscard]] const Json& required_key(const Json& object, std::string_view key);
void allow_keys(const Json& object, std::initializer_list<std::string_view> keys);

}  // namespace tock::script
