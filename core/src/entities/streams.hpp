// The entities folder hands out ids, and finds the record of each. It may use support.
#pragma once

#include <tock/core/detail/directory.hpp>

#include <cstdint>
#include <span>
#include <utility>

namespace tock::detail {

/// Who takes ids from which streams. No two spawners share one, so none needs to coordinate.
struct StreamRange {
  std::uint32_t first;
  std::uint32_t count;

  [[nodiscard]] constexpr std::uint32_t end() const noexcept { return first + count; }
  [[nodiscard]] constexpr bool contains(std::uint64_t stream) const noexcept { return stream - first < count; }
};

inline constexpr StreamRange direct_streams{0, 16};
inline constexpr StreamRange buffer_streams{direct_streams.end(), 1024};
inline constexpr StreamRange outside_streams{buffer_streams.end(), 1008};
inline constexpr StreamRange lane_streams{outside_streams.end(), (1U << stream_bits) - outside_streams.end()};

/// The world's epoch, and the ids of direct spawns and hooks.
class Epoch {
 public:
  Epoch() noexcept = default;
  Epoch(std::uint32_t number, Place cursor) noexcept : number_{number}, cursor_{cursor} {}

  [[nodiscard]] std::uint32_t number() const noexcept { return number_; }
  [[nodiscard]] Place cursor() const noexcept { return cursor_; }

  /// Goes on as if `next_id` had returned this id, if it is one of its own.
  void pass(Entity entity) noexcept {
    if (place_of(entity) < start_of_stream(direct_streams.end()) && place_of(entity) >= cursor_)
      cursor_ = place_of(entity) + 1;
  }

  /// Skips zero when it wraps, since that is the epoch of vacant records.
  void advance() noexcept {
    wrapped_ = wrapped_ || number_ == epoch_mask;
    number_ = number_ == epoch_mask ? 1 : number_ + 1;
    cursor_ = start_of_stream(direct_streams.first);
  }

  /// Whether it has wrapped since this was last asked.
  [[nodiscard]] bool take_wrap() noexcept { return std::exchange(wrapped_, false); }

  /// The next vacant place, or the null entity if there is none. The cursor only moves forward within an epoch, so no
  /// id is issued twice.
  [[nodiscard]] Entity next_id(const Directory& directory) noexcept {
    const bool is_vacant = (directory.occupancy(cursor_ - cursor_ % 64) >> (cursor_ % 64) & 1U) == 0;
    if (is_vacant && cursor_ < start_of_stream(direct_streams.end())) return make_entity(cursor_++, number_);
    return search(directory);
  }
  /// As many calls of that.
  void next_ids(const Directory& directory, std::span<Entity> ids) noexcept;

  /// Starts a new epoch if the cursor has run far past the living. Without it, a world that only sees direct calls
  /// would thin out its pages and in the end run out of places.
  void rewind_if_sparse(const Directory& directory) noexcept {
    constexpr std::size_t slack = 65'536;
    if (cursor_ - start_of_stream(direct_streams.first) > 2 * directory.size() + slack) advance();
  }

 private:
  [[nodiscard]] Entity search(const Directory& directory) noexcept;

  std::uint32_t number_ = 1;
  bool wrapped_ = false;
  Place cursor_ = start_of_stream(direct_streams.first);
};

}  // namespace tock::detail
