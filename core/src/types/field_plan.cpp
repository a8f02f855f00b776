#include "field_plan.hpp"

#include <tock/core/detail/value_walk.hpp>

#include "../support/bytes.hpp"
#include "fixed_copy.hpp"

#include <algorithm>
#include <cstring>
#include <string>

// These functions recurse as deep as a type or a value is nested.
// NOLINTBEGIN(misc-no-recursion)
namespace tock::detail {
namespace {

using Step = FieldPlan::Step;

bool is_dense(std::span<const Step> steps, std::size_t size) noexcept {
  return steps.size() == 1 && steps[0].kind == Step::Kind::copy && steps[0].size == size;
}

void add_copy(std::size_t offset, std::size_t size, std::vector<Step>& steps) {
  if (!steps.empty() && steps.back().kind == Step::Kind::copy && steps.back().offset + steps.back().size == offset) {
    steps.back().size += size;
  } else if (size != 0) {
    steps.push_back({Step::Kind::copy, offset, size});
  }
}

const std::string& string_at(const std::byte* field) noexcept { return *reinterpret_cast<const std::string*>(field); }

/// Appends a length, and then so many bytes.
inline void append_counted(std::uint64_t count, const void* bytes, std::size_t size, ByteBuffer& out) {
  char* const to = out.extend(sizeof count + size);
  std::memcpy(to, &count, sizeof count);
  if constexpr (!little_endian) std::reverse(to, to + sizeof count);
  copy_bytes(to + sizeof count, bytes, size);
}

void append_steps(std::span<const Step> steps, const std::byte* value, ByteBuffer& out) {
  for (const Step& step : steps) {
    const std::byte* const field = value + step.offset;
    switch (step.kind) {
      case Step::Kind::copy: copy_bytes(out.extend(step.size), field, step.size); break;
      case Step::Kind::reversed:
        std::reverse_copy(field, field + step.size, reinterpret_cast<std::byte*>(out.extend(step.size)));
        break;
      case Step::Kind::string: {
        const std::string& text = string_at(field);
        append_counted(text.size(), text.data(), text.size(), out);
        break;
      }
      case Step::Kind::list: {
        const auto [data, count] = step.type->elements_of(field);
        append_counted(count, data, step.is_dense ? count * step.size : 0, out);
        for (std::size_t i = 0; !step.is_dense && i < count; ++i)
          append_steps(*step.inner, static_cast<const std::byte*>(data) + i * step.size, out);
        break;
      }
      case Step::Kind::coded:
        step.type->read_stored(field, FunctionRef<void*>{[&](const void* stored) {
                                 append_steps(*step.inner, static_cast<const std::byte*>(stored), out);
                               }});
        break;
      case Step::Kind::variant: {
        const HeldValue held = step.type->held_by(field);
        store_number(out.extend(sizeof(std::uint32_t)), static_cast<std::uint32_t>(held.index));
        if (held.value != nullptr)
          append_steps(*(*step.inner)[held.index].inner, static_cast<const std::byte*>(held.value), out);
        break;
      }
    }
  }
}

bool have_room(std::span<const Step> steps, const std::byte* to, const std::byte* from) noexcept;

bool list_has_room(const Step& step, const std::byte* to, const std::byte* from) noexcept {
  const auto [source, count] = step.type->elements_of(from);
  if (step.type->assign_list != nullptr) return count <= step.type->capacity_of(to);
  const Elements target = step.type->elements_of(to);
  if (target.count != count) return false;
  for (std::size_t at = 0; at < count * step.size; at += step.size) {
    if (!have_room(*step.inner, static_cast<const std::byte*>(target.data) + at,
                   static_cast<const std::byte*>(source) + at))
      return false;
  }
  return true;
}

bool have_room(std::span<const Step> steps, const std::byte* to, const std::byte* from) noexcept {
  return std::ranges::all_of(steps, [&](const Step& step) {
    if (step.kind == Step::Kind::list) return list_has_room(step, to + step.offset, from + step.offset);
    return step.kind != Step::Kind::string ||
           string_at(from + step.offset).size() <= string_at(to + step.offset).capacity();
  });
}

bool assign_steps(std::span<const Step> steps, std::byte* to, const std::byte* from);

bool assign_elements(const Step& step, std::byte* to, const std::byte* from) {
  if (step.type->assign_list != nullptr) {
    step.type->assign_list(to, from);
    return true;
  }
  // New elements would have to be default values first, and a copy runs no default initialisers.
  const auto [source, count] = step.type->elements_of(from);
  const Elements target = step.type->elements_of(to);
  if (target.count != count) return false;
  auto* const first = static_cast<std::byte*>(const_cast<void*>(target.data));
  for (std::size_t at = 0; at < count * step.size; at += step.size) {
    if (!assign_steps(*step.inner, first + at, static_cast<const std::byte*>(source) + at)) return false;
  }
  return true;
}

bool assign_steps(std::span<const Step> steps, std::byte* to, const std::byte* from) {
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::string) {
      *reinterpret_cast<std::string*>(to + step.offset) = string_at(from + step.offset);
    } else if (step.kind != Step::Kind::list) {
      copy_bytes(to + step.offset, from + step.offset, step.size);
    } else if (!assign_elements(step, to + step.offset, from + step.offset)) {
      return false;
    }
  }
  return true;
}

}  // namespace

void ByteBuffer::reallocate(std::size_t capacity) {
  decltype(bytes_) larger{new char[capacity]};
  copy_bytes(larger.get(), bytes_.get(), size_);
  bytes_ = std::move(larger);
  capacity_ = capacity;
}

FieldPlan::FieldPlan(const ValueType& type) : is_recursive_{detail::is_recursive(type)} {
  add_steps(type, 0, steps_);
  is_flat_ = std::ranges::all_of(steps_, [](const Step& step) { return step.kind == Step::Kind::copy; });
  for (const Step& step : steps_) {
    if (step.kind == Step::Kind::string || (step.kind == Step::Kind::list && step.type->size >= 3 * sizeof(void*)))
      likely_pointers_.push_back(step.offset);
  }
}

const std::vector<Step>& FieldPlan::inner_steps(const ValueType& type) {
  const auto [found, is_new] = inner_.try_emplace(&type);
  if (is_new) add_steps(type, 0, found->second);
  return found->second;
}

void FieldPlan::add_steps(const ValueType& type, std::size_t offset, std::vector<Step>& steps) {
  has_all_defaults_ = has_all_defaults_ && type.has_default;
  // Steps that are still being made lack a list, so they never look dense.
  const std::vector<Step>* const inner = type.element != nullptr ? &inner_steps(*type.element) : nullptr;
  const bool has_dense_elements = inner != nullptr && is_dense(*inner, type.element->size);
  switch (type.kind) {
    case Kind::record:
      can_assign_ = can_assign_ && type.lists_all;
      for (const Field& field : type.fields) add_steps(*field.type, offset + field.offset, steps);
      return;
    case Kind::array:
      if (has_dense_elements) return add_copy(offset, type.count * type.element->size, steps);
      for (std::size_t i = 0; i < type.count; ++i) add_steps(*type.element, offset + i * type.element->size, steps);
      return;
    case Kind::string: return steps.push_back({Step::Kind::string, offset, type.size});
    case Kind::list:
      return steps.push_back({Step::Kind::list, offset, type.element->size, &type, inner, has_dense_elements});
    case Kind::coded: can_assign_ = false; return steps.push_back({Step::Kind::coded, offset, type.size, &type, inner});
    case Kind::variant: {
      can_assign_ = false;
      const auto [each, is_new] = alternatives_.try_emplace(&type);
      for (const Field& alternative : is_new ? type.alternatives : std::span<const Field>{})
        each->second.push_back({Step::Kind::variant, 0, 0, alternative.type, &inner_steps(*alternative.type)});
      return steps.push_back({Step::Kind::variant, offset, type.size, &type, &each->second});
    }
    default:
      if (little_endian) return add_copy(offset, type.size, steps);
      return steps.push_back({Step::Kind::reversed, offset, type.size});
  }
}

void FieldPlan::append(const std::byte* value, ByteBuffer& out) const { append_steps(steps_, value, out); }

bool FieldPlan::assign(std::byte* to, const std::byte* from) const {
  return can_assign_ && assign_steps(steps_, to, from);
}

bool FieldPlan::has_room(const std::byte* to, const std::byte* from) const noexcept {
  return can_assign_ && have_room(steps_, to, from);
}

}  // namespace tock::detail
// NOLINTEND(misc-no-recursion)
