#include "values.hpp"

#include "mistake.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

namespace tock::script {

namespace {

constexpr std::array<std::pair<std::string_view, Kind>, 9> kinds{{{"i32", Kind::i32},
                                                                  {"u32", Kind::u32},
                                                                  {"i64", Kind::i64},
                                                                  {"u64", Kind::u64},
                                                                  {"f32", Kind::f32},
                                                                  {"f64", Kind::f64},
                                                                  {"bool", Kind::boolean},
                                                                  {"string", Kind::string},
                                                                  {"entity", Kind::entity}}};

/// Calls `visit` with the scalar that `value` points to, as its own type.
template <class Void, class Visit>
auto visit_scalar(Kind kind, Void* value, const Visit& visit) {
  const auto as = [&]<class T>(std::type_identity<T>) {
    return visit(*static_cast<std::conditional_t<std::is_const_v<Void>, const T, T>*>(value));
  };
  switch (kind) {
    case Kind::boolean: return as(std::type_identity<bool>{});
    case Kind::i32: return as(std::type_identity<std::int32_t>{});
    case Kind::u32: return as(std::type_identity<std::uint32_t>{});
    case Kind::i64: return as(std::type_identity<std::int64_t>{});
    case Kind::u64: return as(std::type_identity<std::uint64_t>{});
    case Kind::f32: return as(std::type_identity<float>{});
    case Kind::f64: return as(std::type_identity<double>{});
    case Kind::entity: return as(std::type_identity<Entity>{});
    case Kind::string: return as(std::type_identity<std::string>{});
    default: throw std::logic_error{"no script can declare a field of this type"};
  }
}

/// The scalars of an array or of a record inside a component. None for a scalar.
std::vector<Field> elements_of(const ValueType& type) {
  std::vector<Field> elements{type.fields.begin(), type.fields.end()};
  for (std::size_t i = 0; i < type.count; ++i) elements.push_back({{}, i * type.element->size, type.element});
  return elements;
}

struct ScalarReader {
  const Json& json;
  std::string_view what;
  const EntityByName& entities;

  void operator()(bool& value) const { value = as_bool(json, what); }
  void operator()(std::string& value) const { value = as_string(json, what); }

  void operator()(Entity& value) const {
    if (!json.is_null() && !json.is_string()) wrong_type(json, what, "an entity's name or null");
    value = json.is_null() ? Entity{} : entities(json.get_ref<const std::string&>());
  }

  template <std::integral T>
  void operator()(T& value) const {
    const bool fits = json.is_number_unsigned()
                          ? std::in_range<T>(json.get<std::uint64_t>())
                          : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>());
    if (!fits) {
      wrong_type(json, what,
                 fmt::format("an integer from {} to {}", std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
    }
    value = json.get<T>();
  }

  template <std::floating_point T>
  void operator()(T& value) const {
    if (!json.is_number()) wrong_type(json, what, "a number");
    value = json.get<T>();
    if (!std::isfinite(value)) wrong_type(json, what, fmt::format("within ±{}", std::numeric_limits<T>::max()));
  }
};

struct ScalarWriter {
  const NameByEntity& names;

  Json operator()(Entity value) const { return names(value); }

  /// Through its shortest text, so that 0.1 does not print as 0.10000000149011612.
  Json operator()(float value) const { return std::strtod(fmt::format("{}", value).c_str(), nullptr); }

  template <class T>
  Json operator()(const T& value) const {
    return value;
  }
};

}  // namespace

Kind kind_named(const std::string& name) {
  std::vector<std::string_view> known;
  for (const auto& [spelling, kind] : kinds) {
    if (spelling == name) return kind;
    known.push_back(spelling);
  }
  throw Mistake{fmt::format("unknown field type {}; the types are {}", in_quotes(name), fmt::join(known, ", "))};
}

void read_component(const Json& json, std::string_view name, const ValueType& type, void* value,
                    const EntityByName& entities) {
  for (const auto& [key, given] : as_object(json, "a component's value")) {
    const auto field = std::ranges::find(type.fields, key, &Field::name);
    if (field == type.fields.end()) throw Mistake{fmt::format("{} has no field {}", in_quotes(name), in_quotes(key))};
    std::byte* const at = static_cast<std::byte*>(value) + field->offset;
    const std::vector<Field> elements = elements_of(*field->type);
    try {
      if (elements.empty()) {
        visit_scalar(field->type->kind, static_cast<void*>(at), ScalarReader{given, "it", entities});
        continue;
      }
      if (!given.is_array() || given.size() != elements.size()) {
        throw Mistake{fmt::format("it must be a list of {} numbers", elements.size())};
      }
      for (std::size_t i = 0; i < elements.size(); ++i) {
        visit_scalar(elements[i].type->kind, static_cast<void*>(at + elements[i].offset),
                     ScalarReader{given[i], "each element", entities});
      }
    } catch (const Mistake& mistake) {
      throw Mistake{fmt::format("field {} of {}: {}", in_quotes(key), in_quotes(name), mistake.what())};
    }
  }
}

Json write_component(const ValueType& type, const void* value, const NameByEntity& names) {
  const auto write = [&](const Field& field, std::size_t base) {
    const void* const at = static_cast<const std::byte*>(value) + base + field.offset;
    return visit_scalar(field.type->kind, at, ScalarWriter{names});
  };
  Json object = Json::object();
  for (const Field& field : type.fields) {
    Json& written = object[std::string{field.name}];
    for (const Field& element : elements_of(*field.type)) written.push_back(write(element, field.offset));
    if (written.is_null()) written = write(field, 0);
  }
  return object;
}

}  // namespace tock::script
