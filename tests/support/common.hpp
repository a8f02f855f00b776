#pragma once

#include "catch.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace test {

using tock::Cause;
using tock::ChildOf;
using tock::CommandBuffer;
using tock::Commands;
using tock::Entity;
using tock::ErrorCode;
using tock::Executor;
using tock::Hook;
using tock::Random;
using tock::Schedule;
using tock::World;

using Entities = std::vector<Entity>;
using Codes = std::vector<ErrorCode>;
using Lines = std::vector<std::string>;
using Numbers = std::vector<int>;

struct Armor {
  int value = 0;
};
struct Burn {
  int value = 0;
};
struct Coins {
  int value = 7;
};
struct Marker {};
struct Stun {
  int value = 0;
  static constexpr bool sparse = true;
};
struct Name {
  std::string text;
};
TOCK_COMPONENT(Armor, value);
TOCK_COMPONENT(Burn, value);
TOCK_COMPONENT(Coins, value);
TOCK_COMPONENT(Marker);
TOCK_COMPONENT(Stun, value);
TOCK_COMPONENT(Name, text);

struct Likes {
  Entity target;
  int amount = 0;
  static constexpr tock::Relation relation{.mirror = "LikedBy"};
};
struct Married {
  Entity target;
  static constexpr tock::Relation relation{.mirror = "Spouse", .one_to_one = true};
};
struct Bound {
  Entity target;
  static constexpr tock::Relation relation{.mirror = "Binds", .linked_spawn = true, .exclusive = false};
};
TOCK_COMPONENT(Likes, target, amount);
TOCK_COMPONENT(Married, target);
TOCK_COMPONENT(Bound, target);

/// The owner of the guarded components.
struct Bank {
  static tock::Token<Bank> token() { return {}; }
};
struct Gold {
  int amount = 0;
  using mutate_token = tock::Token<Bank>;
  using add_remove_token = tock::Token<Bank>;
};
TOCK_COMPONENT(Gold, amount);

/// Fails the test if the call succeeded.
template <class T>
ErrorCode code_of(const tock::Result<T>& result) {
  REQUIRE_FALSE(result.has_value());
  return result.error().code;
}

inline Codes codes_of(const tock::TickReport& report) {
  Codes codes;
  for (const tock::Error& error : report.rejected()) codes.push_back(error.code);
  return codes;
}

template <class Range>
Entities listed(const Range& range) {
  return {range.begin(), range.end()};
}

inline Entities in_iteration_order(const World& world) {
  Entities entities;
  world.each([&](Entity entity) { entities.push_back(entity); }).value();
  return entities;
}

inline bool contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

/// Runs a change of the relations library as a direct call or as a command, and gives its rejections.
template <class Change>
Codes outcome_of(World& world, bool direct, const Change& change) {
  if (direct) {
    const auto result = change(world);
    return result ? Codes{} : Codes{result.error().code};
  }
  CommandBuffer buffer{world};
  change(buffer);
  return codes_of(buffer.apply(world));
}

/// `count` entities whose `Armor` counts up from zero.
inline Entities spawn_armored(World& world, std::size_t count) {
  return world.spawn_many(count, [](std::size_t index) { return Armor{static_cast<int>(index)}; }).value();
}

/// The values of `T` in iteration order.
template <class T>
Numbers values_of(const World& world) {
  Numbers values;
  world.each([&](const T& component) { values.push_back(component.value); }).value();
  return values;
}

/// Notes each hook call on these components as "event Component entity", with the cause unless that is a command.
/// An entity goes by its `Name`, or by its id.
template <class... Components>
void trace(World& world, Lines& lines) {
  static const Lines events{"add", "insert", "replace", "remove", "despawn"};
  static const Lines causes{"", " (cascade)", " (dead target)", " (displacement)"};
  for (const tock::ComponentType* type : {&tock::type_of<Components>...}) {
    for (std::size_t event = 0; event < events.size(); ++event) {
      const auto note = [&lines, type, event](Entity entity, Cause cause, const World& seen) {
        const Name* const name = seen.find<Name>(entity);
        lines.push_back(events[event] + ' ' + std::string{type->name} + ' ' +
                        (name != nullptr ? name->text : to_string(entity)) + causes[static_cast<std::size_t>(cause)]);
      };
      world.on(static_cast<Hook>(event), *type, note).value();
    }
  }
}

}  // namespace test
