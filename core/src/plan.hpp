#pragma once

#include <tock/core/detail/shape.hpp>
#include <tock/core/error.hpp>

#include "registry.hpp"
#include "table.hpp"

#include <array>
#include <bit>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

namespace tock::detail {

/// What one shape of command does to the entities of one table. Lists of components are in name order.
struct Transition {
  struct Carried {
    Column* from;
    Column* to;
  };
  struct Written {
    Column* to;
    std::size_t offset;
  };
  struct Guard {
    Keeper* keeper;
    Component* component;
    std::size_t offset;
    bool replaces;
  };

  Table* from = nullptr;  ///< Null for a spawn.
  Table* to = nullptr;

  // Each column of `from` is carried or dropped, and each of `to` is carried, written or defaulted. If the entity stays
  // in its table, there is only `written`.
  std::vector<Carried> carried;
  std::vector<Column*> dropped;
  std::vector<Written> written;
  std::vector<Column*> defaulted;

  /// The keepers of what is written or removed.
  std::vector<Guard> guards;
  bool displaces = false;

  // Only the components that have hooks on each event.
  std::vector<Component*> on_replace;
  std::vector<Component*> on_remove;
  std::vector<Component*> on_add;
  std::vector<Component*> on_insert;
  bool watched = false;
};

/// A shape of command, worked out for one world.
class Plan {
 public:
  Plan(const Shape& shape, Registry& registry);

  /// Why every command of this shape is rejected, if there is a reason.
  [[nodiscard]] const std::optional<Error>& fault() const noexcept { return fault_; }

  /// For entities of the table `from`, which is `no_table` for a spawn. Null if it needs a table too many.
  [[nodiscard]] const Transition* transition(TableId from, TableSet& tables) {
    return recent_ != nullptr && recent_table_ == from ? recent_ : find_transition(from, tables);
  }

 private:
  struct Named {
    Component* component;
    std::size_t offset;
  };

  [[nodiscard]] Result<void> resolve(const Shape& shape, Registry& registry);
  void gather_requirements();
  [[nodiscard]] const Named* named(const Component* component) const noexcept;
  [[nodiscard]] const Transition* find_transition(TableId from, TableSet& tables);
  [[nodiscard]] std::vector<Component*> components_after(const Table* from) const;
  void plan_columns(Transition& transition) const;
  void plan_observers(Transition& transition) const;

  bool removes_;
  std::vector<Named> named_;          ///< In name order.
  std::vector<Component*> required_;  ///< What the named ones require, transitively.
  std::optional<Error> fault_;
  std::unordered_map<TableId, Transition> transitions_;
  const Transition* recent_ = nullptr;
  TableId recent_table_ = no_table;
};

/// Finds plans by their shape's content, and those of typed commands by its address first.
class PlanCache {
 public:
  [[nodiscard]] Plan& obtain(const Shape& shape, Registry& registry) {
    const Recent& recent = recent_[slot(shape)];
    return recent.shape == &shape ? *recent.plan : search(shape, registry);
  }

  /// For when requirements, hooks or keepers change.
  void clear() noexcept;

 private:
  struct Recent {
    const Shape* shape = nullptr;
    Plan* plan = nullptr;
  };
  using Key = std::vector<std::uintptr_t>;

  static std::size_t slot(const Shape& shape) noexcept {
    return static_cast<std::size_t>((reinterpret_cast<std::uintptr_t>(&shape) * std::uint64_t{0x9e3779b97f4a7c15}) >>
                                    54U);
  }

  Plan& search(const Shape& shape, Registry& registry);

  std::array<Recent, 1024> recent_{};
  std::map<Key, Plan> plans_;
  Key key_;
};

/// The error for a table that is full, or one too many.
[[nodiscard]] Error table_limit(const Transition* transition);

}  // namespace tock::detail
