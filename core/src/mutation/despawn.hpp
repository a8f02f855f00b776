#pragma once

#include "batch.hpp"
#include "transition.hpp"

#include <optional>
#include <vector>

namespace tock::detail {

struct Pipeline;

/// Despawns in the order of the contract: gather, run the hooks, and only then change anything. Its lists are kept
/// between calls, so that a steady tick allocates nothing.
///
/// The entities that a command has gathered are *doomed* until they are freed. A *survivor* only loses a relation.
class Despawner {
 public:
  explicit Despawner(Pipeline& pipeline) noexcept : pipeline_{&pipeline} {}

  /// Applies the batch's next command, and the ones after it that can be freed together with it.
  [[nodiscard]] Rejection despawn(Batch& batch);

  /// How many entities there were before the last command that ran hooks.
  [[nodiscard]] std::size_t living_before() const noexcept { return living_before_; }

 private:
  /// A survivor's relation to one of the doomed.
  struct Loss {
    Cell cell;
    Component* component;
  };

  /// A survivor's one move, for all its losses.
  struct Move {
    Entity entity;  ///< All the payload that a removal has.
    Cell cell;
    const Transition* transition;
  };

  /// How many survivors move to one table.
  struct Arrival {
    TablePin pin;
    Row count;
  };

  [[nodiscard]] Rejection despawn_gathering(Batch& batch);
  void note_keepers();
  [[nodiscard]] std::size_t count_without_sources(std::span<const Cell> cells) const noexcept;
  [[nodiscard]] std::uint32_t mark_childless(Batch& batch, std::uint32_t most);
  void gather(Cell root);
  void gather_from_several(Cell root);
  [[nodiscard]] bool has_hooks_or_survivors(std::size_t first);
  void list_losses(std::span<const Cell> doomed);
  [[nodiscard]] bool has_hooks(Cell cell) const noexcept;
  [[nodiscard]] Rejection despawn_alone(Batch& batch);
  [[nodiscard]] std::optional<Error> plan_moves();
  void run_hooks(Cell cell, Cause cause);
  void tell_listeners(std::span<const Cell> doomed) const noexcept;
  void unmark_from(std::size_t first) noexcept;
  void free_doomed() noexcept;

  Pipeline* pipeline_;
  std::size_t living_before_ = 0;
  std::size_t known_keepers_ = 0;
  std::uint32_t childless_in_a_row_ = 0;  ///< Only a guess at how many more will follow.
  std::vector<const Keeper*> linked_;     ///< The keepers whose sources die with their target.
  std::vector<KeptComponent> unlinked_;   ///< Those whose sources survive.

  std::vector<Cell> doomed_;
  std::vector<Cell> pending_;
  std::vector<Cell> sources_;
  std::vector<Component*> components_;
  std::vector<Loss> losses_;
  std::vector<Loss> losses_by_cell_;
  std::vector<Part> lost_parts_;
  std::vector<Move> moves_;
  std::vector<Arrival> arrivals_;
};

}  // namespace tock::detail
