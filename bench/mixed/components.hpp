#pragma once

#include "scenario.hpp"

#include <string>
#include <vector>

// No component has default member initialisers, since flecs would then call a constructor for each row.
namespace bench::mixed {

struct Pos {
  float x, y;
};
struct Vel {
  float x, y;
};
struct Key {
  u32 index;  ///< The same in every library, unlike the entity's id.
  u32 mask;   ///< A bit for each toggled component that is present.
};
/// The bits of an entity's id, or zero for none.
struct Handle {
  u64 bits;
};
struct Hit {
  u32 damage;
};
struct Name {
  std::string text;
};
struct Bag {
  std::vector<u32> items;
};
/// Any number of distinct types, of 20 bytes each.
template <int Index>
struct Part {
  u32 value;
  u32 rest[4];
};
struct Flag {
  u32 value;
};
struct SparseFlag {
  u32 value;
  static constexpr bool sparse = true;
};
struct Data {
  u32 count, random;
  double clock;
  bool flip;
};
struct Player {
  u32 kind;
};
struct Sprite {
  char glyph;
};

// In EnTT only the types below pay for signals, which its groups and listeners need.

struct GroupPos {
  float x, y;
  static constexpr bool signals = true;
};
struct GroupVel {
  float x, y;
  static constexpr bool signals = true;
};
struct Health {
  int points, most, state;
  static constexpr bool signals = true;
};
struct Damage {
  int attack, armour;
  static constexpr bool signals = true;
};
struct Hull {
  u32 value;
  static constexpr bool signals = true;
};

}  // namespace bench::mixed
