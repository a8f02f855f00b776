#pragma once

#include "batch.hpp"
#include "plan.hpp"

#include <array>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace tock::detail {

struct Engine;

/// Despawns in the order of the contract: gather, run the hooks, and only then change anything. Its lists are kept
/// between calls, so that a steady tick allocates nothing.
class Despawner {
 public:
  explicit Despawner(Engine& engine) noexcept : engine_{&engine} {}

  /// `Engine::step` for despawn.
  [[nodiscard]] Rejection despawn(Batch& batch);

 private:
  /// A survivor's relation to one of the doomed.
  struct Loss {
    Cell cell;
    Component* component;
  };

  /// A survivor's one move, for all its losses.
  struct Move {
    Cell cell;
    const Transition* transition;
  };

  /// How many survivors move to one table.
  struct Arrival {
    TablePin pin;
    Row count;
  };

  /// Rows that have left one table, and whose values are still to go.
  struct Leavers {
    void erase_values() noexcept;

    Table* table = nullptr;
    Row count = 0;
    std::array<Row, batch_rows> rows{};
  };

  void note_keepers();
  [[nodiscard]] bool doom_loners(Batch& batch);
  [[nodiscard]] bool despawn_between_hooks(Batch& batch);
  [[nodiscard]] bool list_hooks(const Table& table);
  [[nodiscard]] std::size_t count_without_sources(std::span<const Cell> cells) const noexcept;
  void forget_outside_tables(std::span<const Cell> doomed) const noexcept;
  [[nodiscard]] bool is_watched(Cell cell) const noexcept;
  void gather(Cell root);
  [[nodiscard]] bool has_hooks_or_survivors(std::size_t first);
  void unmark(std::size_t first) noexcept;
  [[nodiscard]] Rejection despawn_with_care(Batch& batch);
  [[nodiscard]] std::optional<Error> plan_moves();
  void run_hooks();
  void free_doomed() noexcept;

  Engine* engine_;
  std::size_t known_keepers_ = 0;
  std::uint32_t stride_ = 1;          ///< How many commands `doom_loners` looks at. It grows while that goes well.
  std::array<Leavers, 8> leavers_{};  ///< By table, as far as they do not collide.
  std::vector<const Keeper*> linked_;
  std::vector<KeptComponent> unlinked_;

  std::vector<Cell> doomed_;
  std::size_t settled_ = 0;  ///< How many of those belong to commands that are done but for freeing.
  std::vector<Cell> pending_;
  std::vector<Cell> sources_;
  std::vector<Component*> components_;
  std::vector<std::pair<Hook, const Component*>> hooks_;
  std::vector<Loss> losses_;
  std::vector<Loss> losses_by_cell_;
  std::vector<Part> lost_parts_;
  std::vector<Move> moves_;
  std::vector<Arrival> arrivals_;
};

}  // namespace tock::detail
