#pragma once

#include <tock/core/allocator.hpp>
#include <tock/core/detail/id.hpp>

#include <cstdint>

namespace tock::detail {

/// A hash table from places to cells, for ids that lie too far apart to share pages of the `Directory`.
class ScatteredIds {
 public:
  explicit ScatteredIds(Allocator& allocator) noexcept : slots_{allocator} {}

  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// Zero if the place has no cell. The attributes keep it from slowing the loops that never call it.
#if defined(__GNUC__)
  [[gnu::pure, gnu::cold]]
#endif
  [[nodiscard]] std::uint32_t
  find(Place place) const noexcept;

  /// Makes sure that one `insert` cannot fail.
  void make_room();
  /// Requires that the place has no cell.
  void insert(Place place, std::uint32_t cell) noexcept;
  /// Requires that the place has a cell.
  void erase(Place place) noexcept;

  /// Reserves what assigning `other` will need.
  void make_room_for(const ScatteredIds& other) { slots_.reserve(other.slots_.size()); }
  void shrink();

 private:
  struct Slot {
    Place place = 0;
    std::uint32_t cell = 0;  ///< Zero in an empty slot.
  };

  [[nodiscard]] std::size_t home_of(Place place) const noexcept;
  /// The slot that has the place, or the empty one where it belongs.
  [[nodiscard]] std::size_t probe(Place place) const noexcept;
  void rehash(std::size_t capacity);

  Vector<Slot> slots_;  ///< A power of two of them, at most half full, with linear probing.
  std::size_t size_ = 0;
};

}  // namespace tock::detail
