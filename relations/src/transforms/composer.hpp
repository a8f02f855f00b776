#pragma once

#include <tock/core/extension.hpp>
#include <tock/relations/transform.hpp>

#include "matrix.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace tock::detail {

/// Collects the entities with only one half, from any thread.
class BrokenList {
 public:
  void add(Entity entity, const ComponentType& missing) {
    const std::scoped_lock lock{mutex_};
    errors_.push_back({.code = ErrorCode::hierarchy_broken, .entity = entity, .component = std::string{missing.name}});
  }

  std::vector<Error> sorted() && {
    std::ranges::sort(errors_, {}, &Error::entity);
    return std::move(errors_);
  }

 private:
  std::mutex mutex_;
  std::vector<Error> errors_;
};

/// Works out one entity's global transform.
struct Composer {
  struct Halves {
    const Transform* local;
    const GlobalTransform* global;
  };

  [[nodiscard]] Halves locate(Cell cell) const noexcept {
    const Halves halves{locals.find(cell), globals.find(cell)};
    if (halves.local != nullptr) {
      prefetch_to_read(halves.local);
      prefetch_to_read(&halves.local->scale.z);
    }
    prefetch_to_write(halves.global);
    return halves;
  }

  TOCK_DETAIL_INLINE bool visit(Cell cell, Halves halves, const void*& inherited) const {
    const auto [local, global] = halves;
    if (local != nullptr && global != nullptr) [[likely]] {
      const auto* const parent = static_cast<const GlobalTransform*>(std::exchange(inherited, global));
      store(cell, *global, parent != nullptr ? compose(*parent, *local) : to_global(*local));
      return true;
    }
    if (local == nullptr && global == nullptr) return true;
    broken->add(cells.entity(cell), local == nullptr ? type_of<Transform> : type_of<GlobalTransform>);
    return false;
  }

  /// Only a new value counts as a change, or what systems see would depend on which entities were visited.
  TOCK_DETAIL_INLINE void store(Cell cell, const GlobalTransform& global, const Columns& columns) const noexcept {
    const auto differ = [](const GlobalTransform& held, const GlobalTransform& value) {
      // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits decide, also for NaNs and the two zeros.
      return std::memcmp(&held, &value, sizeof held) != 0;
    };
    // Column by column, since a `bit_cast` makes the compiler copy the matrix through the stack twice.
    GlobalTransform value;
    for (std::size_t i = 0; i < 4; ++i) std::memcpy(&value.matrix[4 * i], &columns[i], sizeof columns[i]);
    globals.store(cell, global, value, differ);
  }

  Cells cells;
  Lookup<const Transform> locals;
  DerivedValues<GlobalTransform> globals;
  BrokenList* broken;
};

}  // namespace tock::detail
