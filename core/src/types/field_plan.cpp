#include "field_plan.hpp"

#include "../support/bytes.hpp"

#include <algorithm>
#include <cstring>
#include <string>

// These functions recurse as deep as the C++ type is nested, whatever the values.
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
  if (size != 0) std::memcpy(to + sizeof count, bytes, size);
}

void append_steps(std::span<const Step> steps, const std::byte* value, ByteBuffer& out) {
  for (const Step& step : steps) {
    const std::byte* const field = value + step.offset;
    switch (step.kind) {
      case Step::Kind::copy: std::memcpy(out.extend(step.size), field, step.size); break;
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
          append_steps(step.inner, static_cast<const std::byte*>(data) + i * step.size, out);
        break;
      }
      case Step::Kind::coded:
        step.type->read_stored(field, FunctionRef<void*>{[&](const void* stored) {
                                 append_steps(step.inner, static_cast<const std::byte*>(stored), out);
                               }});
        break;
    }
  }
}

bool all_same(std::span<const Step> steps, const std::byte* left, const std::byte* right) noexcept;

bool same_lists(const Step& step, Elements left, Elements right) noexcept {
  if (left.count != right.count) return false;
  if (step.is_dense) return left.count == 0 || std::memcmp(left.data, right.data, left.count * step.size) == 0;
  for (std::size_t at = 0; at < left.count * step.size; at += step.size) {
    if (!all_same(step.inner, static_cast<const std::byte*>(left.data) + at,
                  static_cast<const std::byte*>(right.data) + at))
      return false;
  }
  return true;
}

bool all_same(std::span<const Step> steps, const std::byte* left, const std::byte* right) noexcept {
  return std::ranges::all_of(steps, [&](const Step& step) {
    const std::byte* const one = left + step.offset;
    const std::byte* const other = right + step.offset;
    if (step.kind == Step::Kind::string) return string_at(one) == string_at(other);
    if (step.kind == Step::Kind::list)
      return same_lists(step, step.type->elements_of(one), step.type->elements_of(other));
    return std::memcmp(one, other, step.size) == 0;
  });
}

}  // namespace

FieldPlan::FieldPlan(const ValueType& type) {
  add_steps(type, 0, steps_);
  is_flat_ = std::ranges::all_of(steps_, [](const Step& step) { return step.kind == Step::Kind::copy; });
}

void FieldPlan::add_steps(const ValueType& type, std::size_t offset, std::vector<Step>& steps) {
  std::vector<Step> inner;
  if (type.element != nullptr) add_steps(*type.element, 0, inner);
  const bool has_dense_elements = type.element != nullptr && is_dense(inner, type.element->size);
  switch (type.kind) {
    case Kind::record:
      sees_all_ = sees_all_ && type.lists_all;
      for (const Field& field : type.fields) add_steps(*field.type, offset + field.offset, steps);
      return;
    case Kind::array:
      if (has_dense_elements) return add_copy(offset, type.count * type.element->size, steps);
      for (std::size_t i = 0; i < type.count; ++i) add_steps(*type.element, offset + i * type.element->size, steps);
      return;
    case Kind::string: return steps.push_back({Step::Kind::string, offset, type.size});
    case Kind::list:
      return steps.push_back(
          {Step::Kind::list, offset, type.element->size, &type, std::move(inner), has_dense_elements});
    case Kind::coded:
      sees_all_ = false;
      return steps.push_back({Step::Kind::coded, offset, type.size, &type, std::move(inner)});
    default:
      if (little_endian) return add_copy(offset, type.size, steps);
      return steps.push_back({Step::Kind::reversed, offset, type.size});
  }
}

void FieldPlan::append(const std::byte* value, ByteBuffer& out) const { append_steps(steps_, value, out); }

bool FieldPlan::are_same(const std::byte* left, const std::byte* right) const noexcept {
  return sees_all_ && all_same(steps_, left, right);
}

}  // namespace tock::detail
// NOLINTEND(misc-no-recursion)
