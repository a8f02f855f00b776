#pragma once

#include "chunk_changes.hpp"

#include <map>
#include <optional>
#include <vector>

// How one image differs from the one before it.
namespace tock::detail {

/// An image, and the steps of its words.
struct MovingImage {
  Image image;
  std::map<PartKey, std::vector<Word>> steps;  ///< Those that are missing are zero.
};

/// How many rows a part has, or null if it does not exist.
using RowCount = std::optional<std::uint32_t>;

void put_count(Bytes& out, RowCount count);

/// Brings a part's bytes and its steps to whole words for so many rows. What is new is zero.
void cover_words(Rows& rows, std::vector<Word>& steps, std::uint32_t count);
/// Cuts them to so many rows again.
void trim_words(Rows& rows, std::vector<Word>& steps, std::uint32_t count);
/// Requires that the chunk is covered.
[[nodiscard]] Words words_of(Rows& rows, std::vector<Word>& steps, std::uint32_t chunk) noexcept;

/// Gives a ragged part `count` rows. `chunks` has, in ascending order, a varint number and a text of changes for each
/// chunk that differs. False if that is malformed.
[[nodiscard]] bool change_ragged_rows(Rows& rows, std::uint32_t count, std::string_view chunks, Direction direction);

/// False if the changes are malformed, do not fit the image, or are past the limits. The image then has no meaning.
[[nodiscard]] bool apply_changes(std::string_view changes, Direction direction, MovingImage& state);

}  // namespace tock::detail
