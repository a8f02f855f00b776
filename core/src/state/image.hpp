#pragma once

#include <tock/core/entity.hpp>

#include "../support/bytes.hpp"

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
  std::vector<std::string> owner{};  ///< The components of a table or a sparse storage, a system, or a kind of keeper.
  std::string type{};

  friend auto operator<=>(const PartKey&, const PartKey&) = default;
};

void put_key(Bytes& out, const PartKey& key);

/// A list of byte strings.
struct Rows {
  static constexpr std::uint32_t ragged = 0xffffffff;

  [[nodiscard]] std::string_view operator[](std::size_t row) const noexcept {
    if (width != ragged) return {bytes.data() + row * width, width};
    const std::size_t start = row != 0 ? ends[row - 1] : 0;
    return {bytes.data() + start, ends[row] - start};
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

[[nodiscard]] std::uint64_t strict_hash_of(const Image& image);

}  // namespace tock::detail
