// The transforms folder propagates transforms down the hierarchy, and reparents in place. It uses only public headers.
#include <tock/commands/after_apply.hpp>
#include <tock/core/extension.hpp>
#include <tock/relations/propagate.hpp>
#include <tock/relations/transform.hpp>

#include "matrix.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <mutex>
#include <string>

namespace tock {
namespace {

using detail::Descent;
using detail::LinkTable;

constexpr std::array marked_types{&type_of<Transform>, &type_of<GlobalTransform>, &type_of<ChildOf>};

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
      store(cell, *global, parent != nullptr ? detail::compose(*parent, *local) : detail::to_global(*local));
      return true;
    }
    if (local == nullptr && global == nullptr) return true;
    broken->add(cells.entity(cell), local == nullptr ? type_of<Transform> : type_of<GlobalTransform>);
    return false;
  }

  /// Only a new value counts as a change, or what systems see would depend on which entities were visited.
  void store(EntityOrCell auto entity, const GlobalTransform& global, const detail::Columns& columns) const noexcept {
    using Bits = std::array<std::uint32_t, 16>;
    const auto value = std::bit_cast<GlobalTransform>(columns);
    globals.store(entity, global, value, [](const GlobalTransform& left, const GlobalTransform& right) {
      return std::bit_cast<Bits>(left) != std::bit_cast<Bits>(right);
    });
  }

  Cells cells;
  Lookup<const Transform> locals;
  DerivedValues<GlobalTransform> globals;
  BrokenList* broken;
};

/// Finds the marked entities that have no marked ancestor. Their subtrees are all that can be out of date.
struct MarkedTops {
  static constexpr std::size_t deepest = 64;

  std::size_t find(std::size_t page, std::span<Descent, LinkTable::page_size> tops) const {
    std::size_t count = 0;
    for (std::size_t word = page * LinkTable::page_size; word < (page + 1) * LinkTable::page_size; word += 8) {
      if (eight_at(marks, word) == 0) continue;
      for (std::size_t index = word; index < word + 8; ++index) {
        if (marks[index] == WriteMark::written && take(static_cast<Cell>(index), tops[count])) ++count;
      }
    }
    return count;
  }

  /// False if it is no top, or has been dealt with here.
  bool take(Cell cell, Descent& top) const {
    const detail::Links* const own = links->find(cell);
    top = {cell, false, nullptr};
    if (own == nullptr) {
      composer->visit(cell, composer->locate(cell), top.inherited);
      return false;
    }
    std::size_t depth = 0;
    for (Cell above = own->target; above != Cell::none; above = (*links)[above].target) {
      const auto index = static_cast<std::size_t>(above);
      if (index < marks.size() && marks[index] == WriteMark::written) return false;
      // Many walks up a long chain would cost more than a look at everything.
      if (++depth == deepest) {
        gave_up = true;
        return false;
      }
      if (top.inherited == nullptr) top.inherited = composer->globals.find(above);
    }
    return true;
  }

  static std::uint64_t eight_at(std::span<const WriteMark> all, std::size_t first) noexcept {
    std::uint64_t eight = 0;
    std::memcpy(&eight, &all[first], sizeof eight);
    return eight;
  }

  const Composer* composer;
  const LinkTable* links;
  std::span<const WriteMark> marks;
  mutable std::atomic<bool> gave_up{false};
};

/// Whether so few are marked that finding their subtrees is quicker than a look at everything.
bool few_are_marked(std::span<const WriteMark> marks) noexcept {
  std::size_t count = 0;
  for (std::size_t first = 0; first < marks.size() && count <= marks.size() / 8; first += Cells::page_size) {
    // No byte of this sum can overflow.
    std::uint64_t sums = 0;
    for (std::size_t word = first; word < first + Cells::page_size; word += 8)
      sums += MarkedTops::eight_at(marks, word);
    for (; sums != 0; sums >>= 8U) count += sums & 0xffU;
  }
  return !marks.empty() && count <= marks.size() / 8;
}

/// Such an entity is reported every time, and holds its subtree back.
template <class Half, class Other>
bool may_have_only(World& world) {
  bool found = false;
  return !world.each([&](std::span<const Entity> /*some*/, With<Half>, Without<Other>, IncludeHidden) {
    found = true;
  }) || found;
}

/// False if everything has to be looked at after all.
bool propagate_marked(World& world, Executor& executor, const Composer& composer) {
  const std::span<const WriteMark> marks = write_marks(world);
  const bool has_marks =
      std::ranges::all_of(marked_types, [&](const ComponentType* type) { return marks_writes(world, *type); });
  if (!has_marks || !few_are_marked(marks) || may_have_only<Transform, GlobalTransform>(world) ||
      may_have_only<GlobalTransform, Transform>(world))
    return false;
  const detail::Descender descender = detail::descender_for(composer, *world.keeper<ChildOf>());
  const MarkedTops tops{&composer, descender.links, marks};
  const detail::FindTops find = [](const void* context, std::size_t page,
                                   std::span<Descent, LinkTable::page_size> found) {
    return static_cast<const MarkedTops*>(context)->find(page, found);
  };
  detail::run_descents(descender, executor, marks.size() / LinkTable::page_size, find, &tops);
  return !tops.gave_up;
}

Result<void> propagate_all(World& world, Executor& executor, const Composer& composer) {
  // Doing the roots of trees twice is quicker than asking each entity whether it is one.
  const auto visit_root = [&](Entity entity, const GlobalTransform& global, const Transform* local, Without<ChildOf>,
                              IncludeHidden) {
    if (local != nullptr) return composer.store(entity, global, detail::to_global(*local));
    if (!world.has<Children>(entity)) composer.broken->add(entity, type_of<Transform>);
  };
  if (Result<void> roots = parallel_each(world, executor, visit_root); !roots) return roots;
  if (const Keeper* const keeper = world.keeper<ChildOf>())
    detail::run_descents(detail::descender_for(composer, *keeper), executor);
  return world.each([&](Entity entity, With<Transform>, Without<GlobalTransform>, Without<ChildOf>, Without<Children>,
                        IncludeHidden) { composer.broken->add(entity, type_of<GlobalTransform>); });
}

}  // namespace

std::vector<Error> propagate_transforms(World& world, Executor& executor) {
  const StructureLock lock{world};
  BrokenList broken;
  const Composer composer{world.cells(), world.lookup<const Transform>(), DerivedValues<GlobalTransform>{world},
                          &broken};
  if (!propagate_marked(world, executor, composer)) {
    if (Result<void> done = propagate_all(world, executor, composer); !done) return {std::move(done).error()};
  }
  std::ranges::fill(write_marks(world), WriteMark::clean);
  return std::move(broken).sorted();
}

Result<void> use_transforms(World& world) {
  Result<void> done =
      world.require<Transform, GlobalTransform>().and_then([&] { return world.require<ChildOf, Transform>(); });
  for (const ComponentType* type : marked_types) done = done.and_then([&] { return mark_writes(world, *type); });
  return done.and_then(
      [&] { return after_apply(world, "tock.transforms", &propagate_transforms, &type_of<GlobalTransform>); });
}

}  // namespace tock
