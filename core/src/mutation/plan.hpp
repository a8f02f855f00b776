#pragma once

#include <tock/core/detail/shape.hpp>
#include <tock/core/error.hpp>

#include "../storage/registry.hpp"
#include "../storage/table_set.hpp"
#include "transition.hpp"

#include <algorithm>
#include <array>
#include <list>
#include <map>
#include <memory>
#include <span>
#include <vector>

namespace tock::detail {

class PlanCache;

/// A shape of command, worked out for one world: a transition for each origin that it has met.
class Plan {
 public:
  /// `named` is in name order, and `sparse` has the sparse components that the command could touch.
  Plan(PlanCache& cache, Verb verb, std::span<const NamedComponent> named, std::span<Component* const> sparse);

  /// For a living entity, or for no table and no cell in a spawn. Null if it needs a table too many.
  [[nodiscard]] TOCK_DETAIL_INLINE const Transition* transition(TableId table, Cell cell) {
    const Origin origin = origin_of(table, cell, sparse_);
    const Slot& slot = slots_[home_of(origin)];
    if (slot.origin == origin) [[likely]]
      return slot.transition;
    return find_transition(origin);
  }

  /// The transition from a table, if it is at hand and no sparse component has a say. Otherwise null.
  [[nodiscard]] TOCK_DETAIL_INLINE const Transition* known_transition(TableId table) const noexcept {
    const Slot& slot = slots_[table & mask_];
    return slot.origin == table && sparse_.empty() ? slot.transition : nullptr;
  }

  /// Whether any of its transitions takes an entity out of its table.
  [[nodiscard]] bool moves_rows() const noexcept { return moves_rows_; }

  /// Drops the transitions from and to the tables that are about to be recycled.
  void forget_recyclable() noexcept;

 private:
  struct Slot {
    /// No origin is like this: there is no table that an entity with 48 sparse components is spawned from.
    static constexpr Origin empty = ~Origin{max_tables};

    Origin origin = empty;
    const Transition* transition = nullptr;
  };

  /// Table ids are dense, so they collide only where a plan has met few of many tables.
  [[nodiscard]] std::size_t home_of(Origin origin) const noexcept {
    return static_cast<std::size_t>(origin + (origin >> table_bits) * 0x9e3779b1U) & mask_;
  }

  [[nodiscard]] const Transition* find_transition(Origin origin);
  [[nodiscard]] Slot& probe(Origin origin) noexcept;
  void fill_slots() noexcept;

  Vector<Slot> slots_;  ///< A hash table with linear probing. A power of two of them, at most half full.
  std::size_t mask_;
  Vector<Component*> sparse_;
  bool moves_rows_ = false;
  Verb verb_;
  PlanCache* cache_;
  Vector<NamedComponent> named_;
  std::list<Transition, StdAllocator<Transition>> transitions_;
};

/// Finds the plan of a shape by the components that it names, and that of a typed command by its fingerprint first.
/// A shape's address identifies nothing, since a reloaded library can have another shape there.
class PlanCache {
 public:
  PlanCache(Registry& registry, TableSet& tables, Allocator& allocator) noexcept
      : registry_{&registry}, tables_{&tables}, allocator_{&allocator}, plans_{allocator}, key_{allocator} {}

  /// Null if every command of this shape is rejected, for the reason that `fault` gives. No other plan may be in use.
  [[nodiscard]] Plan* obtain(const Shape& shape) {
    Plan* const plan = find_recent(shape);
    return plan != nullptr ? plan : search(shape);
  }
  /// Null unless the shape was in use lately.
  [[nodiscard]] Plan* find_recent(const Shape& shape) const noexcept {
    const Recent& recent = recent_[slot(shape)];
    return recent.shape == &shape && recent.fingerprint == shape.fingerprint ? recent.plan : nullptr;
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
