#pragma once

#include "core_state.hpp"

#include <cstdint>
#include <span>
#include <string_view>

// How one chunk of a part differs from what it was. It can be applied in either direction.
namespace tock::detail {

enum class Direction : std::uint8_t { forward, backward };

/// Rows of one width are taken as 32-bit words, and each word has a *step*: what it gains with each change unless that
/// says otherwise. So steady motion takes next to no bytes.
using Word = std::uint32_t;

[[nodiscard]] constexpr std::size_t words_for(std::size_t bytes) noexcept {
  return (bytes + sizeof(Word) - 1) / sizeof(Word);
}

/// The words of a chunk, with their steps.
struct Words {
  char* bytes;
  std::span<Word> steps;
};

/// Appends how `now` differs from the words, and makes them equal to it. It has as many. The steps of the words from
/// `first_stopped` on become zero. Returns whether anything differs from what the steps predict.
bool encode_word_changes(Words words, std::string_view now, std::size_t first_stopped, Bytes& out);

/// False if the changes are malformed.
[[nodiscard]] bool apply_word_changes(std::string_view changes, Direction direction, Words words) noexcept;

/// Appends the stretches in which ragged rows differ, and each row that only one side has.
void encode_row_changes(RowsView before, RowsView after, Bytes& out);

/// Appends `count` rows to `after`: those of `before` with the changes made. False if these are malformed.
[[nodiscard]] bool apply_row_changes(std::string_view changes, Direction direction, RowsView before, std::size_t count,
                                     Rows& after);

}  // namespace tock::detail
