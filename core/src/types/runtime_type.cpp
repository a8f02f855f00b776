#include "runtime_type.hpp"

#include <tock/core/component.hpp>
#include <tock/core/detail/shape.hpp>

#include <algorithm>
#include <cstring>
#include <set>
#include <string>
#include <utility>

namespace tock::detail {

namespace {

const ValueType* field_type(Kind kind) noexcept {
  switch (kind) {
    case Kind::boolean: return &value_type_of<bool>;
    case Kind::i8: return &value_type_of<std::int8_t>;
    case Kind::u8: return &value_type_of<std::uint8_t>;
    case Kind::i16: return &value_type_of<std::int16_t>;
    case Kind::u16: return &value_type_of<std::uint16_t>;
    case Kind::i32: return &value_type_of<std::int32_t>;
    case Kind::u32: return &value_type_of<std::uint32_t>;
    case Kind::i64: return &value_type_of<std::int64_t>;
    case Kind::u64: return &value_type_of<std::uint64_t>;
    case Kind::f32: return &value_type_of<float>;
    case Kind::f64: return &value_type_of<double>;
    case Kind::entity: return &value_type_of<Entity>;
    case Kind::string: return &value_type_of<std::string>;
    default: return nullptr;
  }
}

template <class Action>
void for_each_string(const ComponentType& type, Action action) {
  for (const Field& field : type.value->fields) {
    if (field.type->kind == Kind::string) action(field.offset);
  }
}

void* at_offset(void* value, std::size_t offset) noexcept { return static_cast<std::byte*>(value) + offset; }

void construct(const ComponentType& type, void* at) noexcept {
  std::memset(at, 0, type.lifetime.size);
  for_each_string(type, [&](std::size_t offset) { construct_value<std::string>(type, at_offset(at, offset)); });
}

void relocate(const ComponentType& type, void* to, void* from) noexcept {
  std::memcpy(to, from, type.lifetime.size);
  for_each_string(type, [&](std::size_t offset) {
    relocate_value<std::string>(type, at_offset(to, offset), at_offset(from, offset));
  });
}

void copy(const ComponentType& type, void* to, const void* from) {
  std::vector<std::string> strings;
  for_each_string(type, [&](std::size_t offset) {
    strings.push_back(*reinterpret_cast<const std::string*>(static_cast<const std::byte*>(from) + offset));
  });
  // Nothing below throws, so a failed copy leaves no half-made value.
  std::memcpy(to, from, type.lifetime.size);
  auto next = strings.begin();
  for_each_string(type, [&](std::size_t offset) { ::new (at_offset(to, offset)) std::string(std::move(*next++)); });
}

void destroy(const ComponentType& type, void* at) noexcept {
  for_each_string(type, [&](std::size_t offset) { destroy_value<std::string>(type, at_offset(at, offset)); });
}

}  // namespace

Result<std::unique_ptr<RuntimeType>> RuntimeType::make(const ComponentSpec& spec) {
  const auto invalid = [&](std::string cause) {
    return Error{.code = ErrorCode::invalid_argument, .component = spec.name, .detail = std::move(cause)};
  };
  if (spec.name.empty()) return invalid("a component needs a name");
  std::set<std::string_view> names;
  for (const FieldSpec& field : spec.fields) {
    if (field.name.empty()) return invalid("a field needs a name");
    if (!names.insert(field.name).second) return invalid("two fields are named \"" + field.name + '"');
    if (field_type(field.kind) == nullptr) {
      return invalid("field \"" + field.name + "\" must be a number, a boolean, an entity or a string");
    }
  }
  return std::make_unique<RuntimeType>(spec);
}

RuntimeType::RuntimeType(ComponentSpec spec) : spec_{std::move(spec)} {
  Lifetime lifetime{.construct = &construct, .copy = &copy};
  for (const FieldSpec& field : spec_.fields) {
    const ValueType* const type = field_type(field.kind);
    const std::size_t alignment = field.kind == Kind::string ? alignof(std::string) : type->size;
    fields_.push_back({field.name, align_up(lifetime.size, alignment), type});
    lifetime.size = fields_.back().offset + type->size;
    lifetime.alignment = std::max(lifetime.alignment, alignment);
    if (field.kind == Kind::string) {
      lifetime.relocate = &relocate;
      lifetime.destroy = &destroy;
    }
  }
  lifetime.size = align_up(lifetime.size, lifetime.alignment);
  value_ = {.kind = Kind::record, .size = lifetime.size, .fields = fields_, .name = spec_.name, .lists_all = true};
  type_ = {.name = spec_.name,
           .value = &value_,
           .sparse = spec_.sparse,
           .mutate_token = spec_.immutable ? &type_of<Nobody> : nullptr,
           .lifetime = lifetime,
           .identity = {.name_hash = name_hash(spec_.name)}};
}

}  // namespace tock::detail
