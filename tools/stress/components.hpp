#pragma once

#include <tock/tock.hpp>

#include <array>
#include <cstdint>
#include <string>

// The compiled types of every scenario. Their names interleave with those of the types that a seed defines. All that a
// value says is its `number` and its `target`: `text` and `echo` follow from the number, and show a torn copy.
namespace tock::stress {

struct Amber {
  std::uint32_t number = 0;
};
TOCK_COMPONENT(Amber, number);

struct Cobalt {
  std::uint32_t number = 0;
  std::array<std::uint32_t, 2> echo{};
};
TOCK_COMPONENT(Cobalt, number, echo);

struct Ember {
  std::uint32_t number = 0;
  std::string text;
  Sentinel sentinel;
};
TOCK_COMPONENT(Ember, number, text, sentinel);

struct Flint {};
TOCK_COMPONENT(Flint);

struct alignas(32) Jade {
  std::uint32_t number = 0;
  std::array<std::uint32_t, 17> echo{};
};
TOCK_COMPONENT(Jade, number, echo);

/// Has an index.
struct Lapis {
  std::uint32_t number = 0;
  using mutate_token = Nobody;
};
TOCK_COMPONENT(Lapis, number);

struct Mica {
  std::uint32_t number = 0;
  static constexpr bool sparse = true;
};
TOCK_COMPONENT(Mica, number);

struct Onyx : Ember {
  static constexpr bool sparse = true;
};
TOCK_COMPONENT(Onyx, number, text, sentinel);

struct Quartz {
  static constexpr bool sparse = true;
};
TOCK_COMPONENT(Quartz);

struct Aims {
  Entity target;
  std::uint32_t number = 0;
  static constexpr Relation relation{.mirror = "AimsMirror"};
};
TOCK_COMPONENT(Aims, target, number);

struct Binds {
  Entity target;
  static constexpr Relation relation{.mirror = "BindsMirror", .linked_spawn = true, .exclusive = false};
};
TOCK_COMPONENT(Binds, target);

struct Guards {
  Entity target;
  static constexpr Relation relation{.mirror = "GuardsMirror", .one_to_one = true};
};
TOCK_COMPONENT(Guards, target);

struct Holds {
  Entity target;
  static constexpr Relation relation{
      .mirror = "HoldsMirror", .linked_spawn = true, .acyclic = true, .one_to_one = true};
};
TOCK_COMPONENT(Holds, target);

struct Leads {
  Entity target;
  std::uint32_t number = 0;
  Sentinel sentinel;
  static constexpr Relation relation{.mirror = "LeadsMirror", .acyclic = true};
  static constexpr bool sparse = true;
};
TOCK_COMPONENT(Leads, target, number, sentinel);

/// Marks an entity that the model does not know: a row for systems with lanes, or an outside thread's.
struct Extra {};
TOCK_COMPONENT(Extra);

}  // namespace tock::stress
