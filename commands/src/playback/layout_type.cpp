#include "layout_type.hpp"

#include <tock/core/component.hpp>
#include <tock/core/detail/shape.hpp>

#include <algorithm>
#include <cstring>
#include <deque>
#include <new>
#include <string>
#include <vector>

// These functions recurse as deep as a layout is nested, which the format bounds.
// NOLINTBEGIN(misc-no-recursion)
namespace tock::detail {
namespace {

constexpr std::size_t largest_value = std::size_t{64} << 20U;
/// Enough for every kind of member.
constexpr std::size_t value_alignment = 8;

/// A list in memory. It knows its elements' type, since the functions of a `ValueType` are told nothing else.
struct ErasedList {
  const ValueType* element;
  std::byte* data;
  std::size_t count;
};
static_assert(alignof(std::string) <= value_alignment && alignof(ErasedList) <= value_alignment);

bool owns_memory(const ValueType& type) noexcept {
  if (type.kind == Kind::array) return owns_memory(*type.element);
  return type.kind == Kind::string || type.kind == Kind::list ||
         std::ranges::any_of(type.fields, [](const Field& field) { return owns_memory(*field.type); });
}

/// Calls `visit(type, offset)` for each string and list in a value.
template <class Visit>
void for_each_owner(const ValueType& type, std::size_t offset, const Visit& visit) noexcept {
  if (type.kind == Kind::string || type.kind == Kind::list) return visit(type, offset);
  for (const Field& field : type.fields) for_each_owner(*field.type, offset + field.offset, visit);
  if (type.kind != Kind::array || !owns_memory(*type.element)) return;
  for (std::size_t i = 0; i < type.count; ++i) for_each_owner(*type.element, offset + i * type.element->size, visit);
}

std::string& string_in(std::byte* value, std::size_t offset) noexcept {
  return *std::launder(reinterpret_cast<std::string*>(value + offset));
}

void construct_blank(const ValueType& type, std::byte* value) noexcept {
  std::memset(value, 0, type.size);
  for_each_owner(type, 0, [value](const ValueType& owner, std::size_t offset) {
    if (owner.kind == Kind::string) {
      ::new (value + offset) std::string;
    } else {
      ::new (value + offset) ErasedList{owner.element, nullptr, 0};
    }
  });
}

void clear_list(ErasedList& list) noexcept;

void destroy_members(const ValueType& type, std::byte* value) noexcept {
  for_each_owner(type, 0, [value](const ValueType& owner, std::size_t offset) {
    if (owner.kind == Kind::string) {
      std::destroy_at(&string_in(value, offset));
    } else {
      clear_list(*std::launder(reinterpret_cast<ErasedList*>(value + offset)));
    }
  });
}

void clear_list(ErasedList& list) noexcept {
  for (std::size_t i = 0; i < list.count; ++i) destroy_members(*list.element, list.data + i * list.element->size);
  ::operator delete(std::exchange(list.data, nullptr));
  list.count = 0;
}

bool refill_list(void* erased, std::size_t count) {
  ErasedList& list = *static_cast<ErasedList*>(erased);
  clear_list(list);
  list.data = static_cast<std::byte*>(::operator new(count * list.element->size));
  for (; list.count < count; ++list.count) construct_blank(*list.element, list.data + list.count * list.element->size);
  return true;
}

Elements elements_of_list(const void* erased) noexcept {
  const ErasedList& list = *static_cast<const ErasedList*>(erased);
  return {list.data, list.count};
}

void relocate_members(const ComponentType& type, void* to, void* from) noexcept {
  std::memcpy(to, from, type.size());
  for_each_owner(*type.value, 0, [&](const ValueType& owner, std::size_t offset) {
    if (owner.kind != Kind::string) return;
    std::string& text = string_in(static_cast<std::byte*>(from), offset);
    ::new (static_cast<std::byte*>(to) + offset) std::string{std::move(text)};
    std::destroy_at(&text);
  });
}

std::size_t alignment_of(const ValueType& type) noexcept {
  if (type.kind < Kind::string) return type.size;
  if (type.kind == Kind::array) return alignment_of(*type.element);
  std::size_t alignment = type.kind == Kind::record ? 1 : value_alignment;
  for (const Field& field : type.fields) alignment = std::max(alignment, alignment_of(*field.type));
  return alignment;
}

class LayoutType {
 public:
  LayoutType(std::string_view name, const SavedType& saved) : name_{name}, layout_{saved.layout} {
    const ValueType& value = add(layout_);
    Lifetime lifetime{.size = value.size, .alignment = alignment_of(value)};
    lifetime.construct = [](const ComponentType& type, void* at) noexcept {
      if (type.size() != 0) construct_blank(*type.value, static_cast<std::byte*>(at));
    };
    if (owns_memory(value) && value.size != 0) {
      lifetime.relocate = &relocate_members;
      lifetime.destroy = [](const ComponentType& type, void* at) noexcept {
        destroy_members(*type.value, static_cast<std::byte*>(at));
      };
    } else {
      lifetime.copy = [](const ComponentType& type, void* to, const void* from) { std::memcpy(to, from, type.size()); };
    }
    type_ = {.name = name_,
             .value = &value,
             .sparse = saved.sparse,
             .opaque = saved.opaque,
             .mutate_token = saved.mirror.empty() ? nullptr : &type_of<Nobody>,
             .lifetime = lifetime,
             .identity = {.name_hash = name_hash(name_)}};
  }
  LayoutType(const LayoutType&) = delete;
  LayoutType& operator=(const LayoutType&) = delete;
  ~LayoutType() = default;

  [[nodiscard]] const ComponentType& type() const noexcept { return type_; }
  [[nodiscard]] bool is_too_large() const noexcept {
    return std::ranges::any_of(values_, [](const ValueType& value) { return value.size > largest_value; });
  }

 private:
  const ValueType& add(const SavedLayout& layout) {
    ValueType value{.kind = layout.kind};
    if (layout.kind == Kind::record) {
      std::vector<Field> fields;
      for (const SavedLayout& part : layout.parts) {
        const ValueType& member = add(part);
        fields.push_back({part.name, align_up(value.size, alignment_of(member)), &member});
        value.size = fields.back().offset + member.size;
      }
      value.fields = fields_.emplace_back(std::move(fields));
      value.name = name_;
      value.size = align_up(value.size, alignment_of(value));
    } else if (layout.kind == Kind::array) {
      value.element = &add(layout.parts[0]);
      value.count = layout.count;
      value.size = layout.count * value.element->size;
    } else if (layout.kind == Kind::list) {
      value.element = &add(layout.parts[0]);
      value.size = sizeof(ErasedList);
      value.elements_of = &elements_of_list;
      value.refill = &refill_list;
    } else {
      value.size = layout.size.value_or(sizeof(std::string));
    }
    return values_.emplace_back(value);
  }

  std::string name_;
  SavedLayout layout_;
  std::deque<ValueType> values_;
  std::deque<std::vector<Field>> fields_;
  ComponentType type_;
};

}  // namespace

Result<std::shared_ptr<const ComponentType>> make_layout_type(std::string_view name, const SavedType& saved) {
  const auto owner = std::make_shared<const LayoutType>(name, saved);
  if (!owner->is_too_large()) return std::shared_ptr<const ComponentType>{owner, &owner->type()};
  return Error{.code = ErrorCode::limit_exceeded,
               .component = std::string{name},
               .detail = "a type that is defined from a file may take at most 64 MiB"};
}

}  // namespace tock::detail
// NOLINTEND(misc-no-recursion)
