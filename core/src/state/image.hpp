#pragma once

#include <tock/core/detail/versions.hpp>
#include <tock/core/entity.hpp>
#include <tock/core/hash.hpp>

#include "../support/bytes.hpp"
#include "owners.hpp"

#include <algorithm>
#include <compare>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A world's state as portable bytes, which needs none of the game's code. `docs/formats.md` says what each part holds.
namespace tock::detail {

/// Files store these numbers.
enum class PartKind : std::uint8_t {
  clock,
  ids,
  values,
  next_sources,
  stamps,
  resource,
  keeper,
  event_targets,
  event_values,
  event_marks,
  event_cursor,
  removals,
  removal_cursor,
  system,
  local,
  watch,
  // From here on, parts are not in the strict hash.
  type,
  local_type,
  position,
  writes,
  buffers,
};

struct PartKey {
  PartKind kind = PartKind::clock;
  Owners owner{};
  std::string type{};

  friend auto operator<=>(const PartKey&, const PartKey&) = default;
};

/// Consecutive rows of a part.
struct RowsView {
  /// Of ragged rows. Past the last, a row is empty.
  [[nodiscard]] std::string_view ragged_row(std::size_t row) const noexcept {
    if (row >= ends.size()) return {};
    const std::size_t from = row != 0 ? ends[row - 1] : start;
    return {bytes.data() + (from - start), ends[row] - from};
  }

  std::string_view bytes{};
  std::span<const std::size_t> ends{};  ///< Of ragged rows.
  std::size_t start = 0;                ///< What those ends have for the first byte.
};

/// A list of byte strings.
struct Rows {
  static constexpr std::uint32_t ragged = 0xffffffff;

  [[nodiscard]] std::string_view operator[](std::size_t row) const noexcept {
    if (width != ragged) return {bytes.data() + row * width, width};
    return {bytes.data() + start_of(row), ends[row] - start_of(row)};
  }

  /// Of a ragged row, or of the end.
  [[nodiscard]] std::size_t start_of(std::size_t row) const noexcept { return row != 0 ? ends[row - 1] : 0; }

  /// A chunk is `chunk_rows` rows. One past the last is empty.
  [[nodiscard]] RowsView chunk(std::uint32_t number) const noexcept;
  [[nodiscard]] std::uint32_t chunk_count() const noexcept {
    return count / chunk_rows + (count % chunk_rows != 0 ? 1 : 0);
  }

  /// Requires a width of eight.
  [[nodiscard]] Entity entity(std::size_t row) const noexcept {
    return Entity::from_bits(load_number<std::uint64_t>(bytes.data() + 8 * row));
  }

  void start(std::uint32_t row_width) noexcept {
    width = row_width;
    count = 0;
    bytes.clear();
    ends.clear();
  }

  /// Closes a row that was appended to `bytes`.
  void end_row() {
    ++count;
    if (width == ragged) ends.push_back(bytes.size());
  }

  friend bool operator==(const Rows&, const Rows&) = default;

  std::uint32_t width = 0;  ///< The size of every row, or `ragged`.
  std::uint32_t count = 0;
  Bytes bytes;
  std::vector<std::size_t> ends;  ///< Of ragged rows.
};

using Image = std::map<PartKey, Rows>;

// The bits of a type's first byte.
inline constexpr std::uint8_t sparse_flag = 1;
inline constexpr std::uint8_t opaque_flag = 2;
inline constexpr std::uint8_t rules_flag = 4;

[[nodiscard]] std::uint64_t strict_hash_of(const Image& image);

/// The tick hash covers what the strict hash does. It is a sum over chunks, so a log can keep it up to date cheaply.
[[nodiscard]] std::uint64_t tick_hash_of(const Image& image) noexcept;
[[nodiscard]] std::uint64_t tick_hash_seed(const PartKey& key) noexcept;
[[nodiscard]] inline std::uint64_t tick_hash_term(std::string_view bytes, std::uint64_t seed,
                                                  std::uint32_t chunk) noexcept {
  return stable_hash(bytes, seed + chunk);
}

}  // namespace tock::detail
