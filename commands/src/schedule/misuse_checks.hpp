#pragma once

#include "bound_system.hpp"

#include <unordered_map>
#include <vector>

namespace tock::detail {

/// Looks for mistakes in a schedule's parameters that the compiler cannot see.
class MisuseChecks {
 public:
  /// The system must have been declared, and must outlive this.
  void add(const BoundSystem& system, const Engine& engine);

  /// Call it after a run. It warns about the systems that had their turn.
  void warn(const Engine& engine) const;

 private:
  /// The systems that look for entities with one type.
  struct Users {
    const Component* component;
    std::vector<const BoundSystem*> systems{};
  };

  struct GameWrite {
    const BoundSystem* system;
    const ComponentType* type;
  };

  void add_user(const BoundSystem& system, const ComponentType* type, const Engine& engine);

  std::vector<Users> users_;  ///< In the order of first use, which is the order of the warnings.
  std::unordered_map<const Component*, std::size_t> positions_;  ///< In `users_`.
  std::vector<GameWrite> game_writes_;  ///< They matter if the schedule is local, or a local one runs it.
};

}  // namespace tock::detail
