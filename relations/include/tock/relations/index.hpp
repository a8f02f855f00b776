#pragma once

#include <tock/core/world.hpp>

#include <cstddef>
#include <set>

namespace tock {

class IndexRange;

namespace detail {

Result<void> add_index(World& world, const ComponentType& type);
Result<IndexRange> indexed(Structure world, const ComponentType& type, const void* value);

}  // namespace detail

/// The entities that have one value, in order of id: a bidirectional range. It holds until the world's structure
/// changes.
class IndexRange {
 public:
  [[nodiscard]] auto begin() const noexcept { return entities_->begin(); }
  [[nodiscard]] auto end() const noexcept { return entities_->end(); }
  [[nodiscard]] std::size_t size() const noexcept { return entities_->size(); }
  [[nodiscard]] bool empty() const noexcept { return entities_->empty(); }
  /// The null entity if there are none.
  [[nodiscard]] Entity front() const noexcept { return empty() ? Entity{} : *begin(); }

 private:
  friend Result<IndexRange> detail::indexed(Structure world, const ComponentType& type, const void* value);

  explicit IndexRange(const std::set<Entity>& entities) noexcept : entities_{&entities} {}

  const std::set<Entity>* entities_;
};

/// Keeps an index from the values of `T` to their entities, those that exist included. Two values are the same if their
/// fields have the same bits. Adding it twice is harmless. `invalid_argument` if another component requires `T`.
template <class T>
[[nodiscard]] Result<void> add_index(World& world) {
  static_assert(Immutable<T>, "tock: an index needs an immutable component. Declare using mutate_token = tock::Nobody");
  static_assert(Named<T>, "tock: an index needs a field list. Declare TOCK_COMPONENT");
  return detail::add_index(world, type_of<T>);
}

/// The entities whose `T` is `value`, hidden ones too. `invalid_argument` if the world has no index of `T`. Any thread
/// may ask, while the world's structure is not changing.
template <class T>
[[nodiscard]] Result<IndexRange> indexed(Structure world, const T& value) {
  return detail::indexed(world, type_of<T>, &value);
}

}  // namespace tock

/// @cond
template <>
inline constexpr bool std::ranges::enable_borrowed_range<tock::IndexRange> = true;
template <>
inline constexpr bool std::ranges::enable_view<tock::IndexRange> = true;
/// @endcond
