#pragma once

#include "components.hpp"
#include "dice.hpp"

#include <optional>
#include <string>
#include <vector>

namespace tock::stress {

/// Has every kind of field that owns memory.
struct Diary {
  std::string title;
  std::vector<std::uint32_t> pages;
  std::optional<Cobalt> cover;
};
TOCK_COMPONENT(Diary, title, pages, cover);

/// A resource.
struct Tally {
  void merge(const Tally& share) noexcept { count += share.count; }

  std::uint64_t count = 0;
};
TOCK_COMPONENT(Tally, count);

/// A world of several chunks, in which one small thing changes at a time. So a write that leaves no mark is not hidden
/// by the marks of others.
class QuietWorld {
 public:
  explicit QuietWorld(Dice& dice);

  /// Makes one small change, in any of the ways that there are.
  void change(Executor& executor);
  /// Any entity that was ever spawned. Most are alive.
  [[nodiscard]] Entity someone() { return dice_->pick(entities_); }

  World world;

 private:
  void spawn();
  void write_outside_systems(Entity entity, Executor& executor);
  void write_in_system(Entity entity, Executor& executor);
  void change_structure(Entity entity);
  void change_link(Entity entity);

  Dice* dice_;
  std::vector<Entity> entities_;
  std::vector<const ComponentType*> rare_types_;  ///< Sparse ones, and enough of them for hashed indexes.
};

}  // namespace tock::stress
