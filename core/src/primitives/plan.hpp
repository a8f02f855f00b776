#pragma once

#include <tock/core/detail/shape.hpp>
#include <tock/core/error.hpp>

#include "storage/registry.hpp"
#include "storage/table.hpp"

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
  struct Aside {
    SparseSet* sparse;
    ChangeLog* changes;
    Effect effect;
    std::size_t offset;
  };

  [[nodiscard]] bool starts_at(const Directory& directory, Cell cell) const noexcept {
    return origin_of(directory, cell, origin_bits) == origin;
  }

  /// Whether all that a write does is to put the values that it names into a table.
  [[nodiscard]] bool only_copies() const noexcept { return is_plain && guards.empty() && defaulted.empty() && !marks; }

  Origin origin = 0;
  std::span<Component* const> origin_bits;
  Table* from = nullptr;  ///< Null for a spawn.
  Table* to = nullptr;

  // Each column of `from` is carried or dropped, and each of `to` is carried, written or defaulted. If the entity stays
  // in its table, there is only `written`.
  std::vector<Carried> carried;
  std::vector<Column*> dropped;
  std::vector<Written> written;
  std::vector<Column*> defaulted;

  std::vector<Part> named;  ///< What the command itself writes or removes, for a journal.
  std::vector<Aside> asides;
  std::vector<Part> unused;  ///< Values of an insert-if-absent that stay in the payload, and need destroying.

  /// The keepers of what is written or removed.
  std::vector<Guard> guards;
  bool displaces = false;
  bool marks = false;  ///< Whether it sets the entity's write mark.
  /// Whether it needs no call for each entity: tables are all it concerns, and any keeper takes the entities together.
  bool is_plain = false;
  bool is_one_sparse = false;  ///< Whether all it concerns is the storage of one sparse component.

  // Only the components that have hooks on each event.
  std::vector<Component*> on_replace;
  std::vector<Component*> on_remove;
  std::vector<Component*> on_add;
  std::vector<Component*> on_insert;
  bool watched = false;
};

/// A component of a command, and where its value is in the payload.
struct NamedComponent {
  Component* component;
  std::size_t offset;
};

/// A shape of command, worked out for one world.
class Plan {
 public:
  Plan(const Shape& shape, Registry& registry);

  /// Why every command of this shape is rejected, if there is a reason.
  [[nodiscard]] const std::optional<Error>& fault() const noexcept { return fault_; }

  /// For a living entity, or `Cell::none` in a spawn. Null if it needs a table too many.
  [[nodiscard]] const Transition* transition(const Directory& directory, Cell cell, TableSet& tables) {
    const Origin origin = origin_of(directory, cell, sparse_);
    return recent_ != nullptr && recent_->origin == origin ? recent_ : find_transition(origin, tables);
  }

 private:
  [[nodiscard]] Result<void> resolve(const Shape& shape, Registry& registry);
  [[nodiscard]] const Transition* find_transition(Origin origin, TableSet& tables);

  Verb verb_;
  std::vector<NamedComponent> named_;  ///< In name order.
  std::vector<Component*> sparse_;     ///< Among the named ones and what they require.
  std::optional<Error> fault_;
  std::unordered_map<Origin, Transition> transitions_;
  const Transition* recent_ = nullptr;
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

  Plan& search(const Shape& shape, Registry& registry);

  std::array<Recent, 1024> recent_{};
  std::map<Key, Plan, KeyOrder> plans_;
  Key key_;
};

[[nodiscard]] Error too_many_rows();

/// The error for a table that is full, or one too many.
[[nodiscard]] Error table_limit(const Transition* transition);

}  // namespace tock::detail
