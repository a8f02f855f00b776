#pragma once

#include <tock/core/detail/shape.hpp>
#include <tock/core/error.hpp>

#include "storage/registry.hpp"
#include "storage/table_set.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

namespace tock::detail {

/// All that a command's effect depends on: the entity's table, and above that one bit for each sparse component that
/// the command could touch.
using Origin = std::uint64_t;

inline constexpr unsigned table_bits = std::bit_width(max_tables);

inline Origin origin_of(const Directory& directory, Cell cell, std::span<Component* const> sparse) noexcept {
  Origin origin = directory.record(cell).table();
  for (std::size_t i = 0; i < sparse.size(); ++i) origin |= Origin{sparse[i]->sparse->has(cell)} << (table_bits + i);
  return origin;
}

enum class Effect : std::uint8_t { added, defaulted, overwritten, removed };

/// What one shape of command does to the entities of one origin. Lists of components are in name order.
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

  /// An effect that tables alone do not cover, since the component is sparse or has a change log.
  struct SideEffect {
    SparseSet* sparse;
    ChangeLog* changes;
    Effect effect;
    std::size_t offset;
  };

  explicit Transition(Allocator& memory) noexcept : allocator{memory} {}

  [[nodiscard]] bool starts_at(const Directory& directory, Cell cell) const noexcept {
    return origin_of(directory, cell, origin_bits) == origin;
  }

  /// Whether all that a write does is to put the values that it names into a table.
  [[nodiscard]] bool only_copies() const noexcept { return is_plain && guards.empty() && defaulted.empty() && !marks; }

  StdAllocator<std::byte> allocator;
  Origin origin = 0;
  std::span<Component* const> origin_bits;
  Table* from = nullptr;  ///< Null for a spawn.
  Table* to = nullptr;

  // Each column of `from` is carried or dropped, and each of `to` is carried, written or defaulted. If the entity stays
  // in its table, there is only `written`.
  Vector<Carried> carried{allocator};
  Vector<Column*> dropped{allocator};
  Vector<Written> written{allocator};
  Vector<Column*> defaulted{allocator};

  Vector<Part> named{allocator};  ///< What the command itself writes or removes, for a journal.
  Vector<SideEffect> side_effects{allocator};
  Vector<Part> unused{allocator};  ///< Values of an insert-if-absent that stay in the payload, and need destroying.

  /// The keepers of what is written or removed.
  Vector<Guard> guards{allocator};
  bool displaces = false;
  bool marks = false;  ///< Whether it sets the entity's write mark.
  /// Whether it needs no call for each entity: tables are all it concerns, and any keeper takes the entities together.
  bool is_plain = false;
  bool is_one_sparse = false;  ///< Whether all it concerns is the storage of one sparse component.

  // Only the components that have hooks on each event.
  Vector<Component*> on_replace{allocator};
  Vector<Component*> on_remove{allocator};
  Vector<Component*> on_add{allocator};
  Vector<Component*> on_insert{allocator};
  bool watched = false;
};

/// A component of a command, and where its value is in the payload.
struct NamedComponent {
  Component* component;
  std::size_t offset;
};

class PlanCache;

/// A shape of command, worked out for one world.
class Plan {
 public:
  /// `named` is in name order, and `sparse` has the sparse components that the command could touch.
  Plan(PlanCache& cache, Verb verb, std::span<const NamedComponent> named, std::span<Component* const> sparse);

  /// For a living entity, or `Cell::none` in a spawn. Null if it needs a table too many.
  [[nodiscard]] const Transition* transition(const Directory& directory, Cell cell) {
    const Origin origin = origin_of(directory, cell, sparse_);
    return recent_ != nullptr && recent_->origin == origin ? recent_ : find_transition(origin);
  }

  /// Drops the transitions from and to the tables that are about to be recycled.
  void forget_recyclable() noexcept;

 private:
  using Transitions = std::unordered_map<Origin, Transition, std::hash<Origin>, std::equal_to<>,
                                         StdAllocator<std::pair<const Origin, Transition>>>;

  [[nodiscard]] const Transition* find_transition(Origin origin);

  PlanCache* cache_;
  Verb verb_;
  Vector<NamedComponent> named_;
  Vector<Component*> sparse_;
  Transitions transitions_;
  const Transition* recent_ = nullptr;
};

/// Finds the plan of a shape by the components that it names, and that of a typed command by its fingerprint first.
/// A shape's address identifies nothing, since a reloaded library can have another shape there.
class PlanCache {
 public:
  PlanCache(Registry& registry, TableSet& tables, Allocator& allocator) noexcept
      : registry_{&registry}, tables_{&tables}, allocator_{&allocator}, plans_{allocator}, key_{allocator} {}

  /// Null if every command of this shape is rejected, for the reason that `fault` gives. No other plan may be in use.
  [[nodiscard]] Plan* obtain(const Shape& shape) {
    const Recent& recent = recent_[slot(shape)];
    return recent.shape == &shape && recent.fingerprint == shape.fingerprint ? recent.plan : search(shape);
  }
  [[nodiscard]] const Error& fault() const noexcept { return fault_; }

  /// The same for removing components as part of another command, whose plan stays valid.
  [[nodiscard]] Plan* removal(std::span<const Part> components);

  /// For when requirements, hooks or keepers change.
  void clear() noexcept;
  void shrink();

  /// Destroys the spare tables, and the transitions that lead from or to them.
  void recycle_tables() noexcept;

 private:
  friend class Plan;

  struct Recent {
    const Shape* shape = nullptr;
    std::uint64_t fingerprint = 0;
    Plan* plan = nullptr;
  };

  /// The verb, and then each part's index in the registry.
  using Key = Vector<std::size_t>;

  /// On big-endian machines, GCC 12's own `<` for such vectors looks at too few bytes.
  struct KeyOrder {
    bool operator()(const Key& left, const Key& right) const noexcept {
      const auto [one, other] = std::ranges::mismatch(left, right);
      return other != right.end() && (one == left.end() || *one < *other);
    }
  };

  static std::size_t slot(const Shape& shape) noexcept {
    return static_cast<std::size_t>((reinterpret_cast<std::uintptr_t>(&shape) * std::uint64_t{0x9e3779b97f4a7c15}) >>
                                    54U);
  }

  [[nodiscard]] Plan* search(const Shape& shape);
  [[nodiscard]] Result<Plan&> find_or_make(const Shape& shape);
  /// Null if every id is taken by a table that is in use or pinned.
  [[nodiscard]] Table* table_for(std::span<Component* const> components);

  Registry* registry_;
  TableSet* tables_;
  Allocator* allocator_;
  std::array<Recent, 1024> recent_{};
  std::map<Key, Plan, KeyOrder, StdAllocator<std::pair<const Key, Plan>>> plans_;
  Key key_;
  Error fault_;
};

[[nodiscard]] Error too_many_rows();

/// The error for a table that is full, or one too many.
[[nodiscard]] Error table_limit(const Transition* transition);

}  // namespace tock::detail
