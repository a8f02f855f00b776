// The types that a seed chooses from. The libraries are used through typed calls, so the choice is fixed when they
// are compiled.
#pragma once

#include "../scenario.hpp"

#include <array>
#include <tuple>
#include <type_traits>
#include <utility>

namespace bench::mixed {

template <int Id, int Bytes>
struct Block {
  u32 words[Bytes / 4];
};

template <int Id, int Bytes>
struct SparseBlock {
  u32 words[Bytes / 4];
  static constexpr bool sparse = true;
};

template <class BlockType>
TOCK_BENCH_INLINE BlockType filled_with(u32 value) {
  BlockType block;
  for (u32& word : block.words) word = value;
  return block;
}

/// Components that an entity keeps for life.
inline constexpr std::array body_bytes{4, 4, 8, 8, 12, 16, 20, 24, 32, 48, 64, 128};
inline constexpr int body_types = body_bytes.size();
template <int Index>
using BodyBlock = Block<Index, body_bytes[Index]>;

/// Components that come and go. The last two are sparse.
inline constexpr std::array toggled_bytes{4, 4, 8, 12, 16, 24, 40, 96, 4, 32};
inline constexpr int toggled_types = toggled_bytes.size();
template <int Index>
using ToggledBlock = std::conditional_t<(Index < toggled_types - 2), Block<body_types + Index, toggled_bytes[Index]>,
                                        SparseBlock<Index, toggled_bytes[Index]>>;

/// The body components of one spawn command.
template <int... Index>
using BodyBundle = std::integer_sequence<int, Index...>;
using BodyBundles = std::tuple<BodyBundle<>, BodyBundle<2>, BodyBundle<10>, BodyBundle<0, 5>, BodyBundle<4, 11>,
                               BodyBundle<1, 3, 7>, BodyBundle<2, 4, 6, 9>, BodyBundle<0, 3, 5, 6, 8, 10>>;
inline constexpr int bundle_types = std::tuple_size_v<BodyBundles>;

}  // namespace bench::mixed
