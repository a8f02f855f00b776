#pragma once

#include <tock/core/allocator.hpp>

#include <cstdint>

namespace tock::detail {

/// A hash table from integers to integers other than zero, for keys that lie too far apart to index an array.
class IdMap {
 public:
  explicit IdMap(Allocator& allocator) noexcept : slots_{allocator} {}

  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// Zero if the key is absent. The attributes keep it from slowing the loops that never call it.
#if defined(__GNUC__)
  [[gnu::pure, gnu::cold]]
#endif
  [[nodiscard]] std::uint32_t
  find(std::uint64_t key) const noexcept;

  /// Makes sure that `set` cannot fail while there are no more keys than this.
  void reserve(std::size_t keys);
  /// Adds the key or overwrites its value.
  void set(std::uint64_t key, std::uint32_t value) noexcept;
  /// Requires that the key is present.
  void erase(std::uint64_t key) noexcept;

  /// Reserves what assigning `other` will need.
  void make_room_for(const IdMap& other) { slots_.reserve(other.slots_.size()); }
  void shrink();

 private:
  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t value = 0;  ///< Zero in an empty slot.
  };

  [[nodiscard]] inline std::size_t home_of(std::uint64_t key) const noexcept;
  /// The slot that has the key, or the empty one where it belongs.
  [[nodiscard]] inline std::size_t probe(std::uint64_t key) const noexcept;
  void rehash(std::size_t capacity);

  Vector<Slot> slots_;  ///< A power of two of them, at most half full, with linear probing.
  std::size_t size_ = 0;
};

}  // namespace tock::detail
