#pragma once

#include <tock/tock.hpp>

#include "catalogue.hpp"
#include "model.hpp"
#include "scenario.hpp"

#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

namespace tock::stress {

/// The ids of a scenario's names, which are null until their spawns are recorded.
struct Ids {
  [[nodiscard]] Entity operator[](Name name) const noexcept {
    if (name < first_hook_born) return name < named.size() ? named[name] : Entity{};
    return name - first_hook_born < hook_born.size() ? hook_born[name - first_hook_born] : Entity{};
  }
  friend bool operator==(const Ids&, const Ids&) = default;

  std::vector<Entity> named;
  std::vector<Entity> hook_born;
};

/// Translates between a scenario's types, names and commands and those of one world.
class Cast {
 public:
  /// Defines the types and their requirements.
  Cast(const Scenario& scenario, World& world);

  [[nodiscard]] const ComponentType& type(Type type) const noexcept { return *layouts_[type].type; }

  /// `own` is the entity of a hook. Slots may record at the same time.
  void record(const Command& command, Commands& commands, Entity own = {});
  [[nodiscard]] Result<void> call(const Command& command, World& world);

  /// A value's number and target. Throws a `Finding` if it is torn.
  [[nodiscard]] std::pair<std::uint32_t, Entity> read(Type type, const void* value) const;
  /// The world in the model's terms.
  [[nodiscard]] State observe(const World& world) const;
  [[nodiscard]] Rows observe_rows(const World& world) const;
  /// The model's trace in the world's terms, as far as these types are watched.
  [[nodiscard]] Trace translate(const Trace& trace, TypeSet watched) const;

  Ids ids;

 private:
  struct Layout {
    const ComponentType* type;
    const Field* number;
    const Field* target;
    const Field* text;
    const Field* echo;
  };

  [[nodiscard]] Entity id(Name name, Entity own) const noexcept { return name == hooks_own ? own : ids[name]; }
  [[nodiscard]] std::unordered_map<Entity, Name> living_names(const World& world) const;
  void fill(const Value& value, Entity own, void* into) const;
  [[nodiscard]] Bundle bundle_of(const Command& command, Entity own) const;
  [[nodiscard]] Entity record_values(const Command& command, Commands& commands, Entity own) const;
  /// Any command but a spawn, through the type-erased interface.
  template <class To>
  auto change(const Command& command, To& to, Entity own) const;

  const Scenario* scenario_;
  std::vector<Layout> layouts_;
  std::map<TypeSet, const TypedBundle*> bundles_;
};

}  // namespace tock::stress
