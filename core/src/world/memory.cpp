#include <tock/core/world.hpp>

#include "../state/engine.hpp"
#include "../support/reserve.hpp"
#include "../support/scope_exit.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <new>

namespace tock {

void* detail::Account::allocate(std::size_t size, std::size_t alignment) {
  void* const memory =
      source_ != nullptr ? source_->allocate(size, alignment) : ::operator new(size, std::align_val_t{alignment});
  if (memory == nullptr) {
#if defined(__cpp_exceptions)
    throw std::bad_alloc{};
#else
    std::fputs("tock: the allocator is out of memory\n", stderr);
    std::abort();
#endif
  }
  bytes_.fetch_add(size, std::memory_order_relaxed);
  return memory;
}

void detail::Account::deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept {
  bytes_.fetch_sub(size, std::memory_order_relaxed);
  if (source_ != nullptr) return source_->deallocate(memory, size, alignment);
  ::operator delete(memory, std::align_val_t{alignment});
}

MemoryUse World::memory() const noexcept {
  const detail::WorldAllocators& accounts = *engine_->allocators;
  return {accounts.components.bytes(), accounts.entities.bytes(), accounts.side_storage.bytes(),
          accounts.events.bytes(),     accounts.commands.bytes(), accounts.snapshots.bytes()};
}

Result<void> World::shrink() {
  detail::Engine& engine = *engine_;
  if (engine.locked()) return Error{.code = ErrorCode::world_locked};
  ++engine.structure_version;
  ++engine.binding_version;
  {
    // No mark may be left for a cell that is gone, even if shrinking fails half way.
    const detail::ScopeExit cut_marks{
        [&] { engine.write_marks.resize(std::min(engine.write_marks.size(), engine.directory.cell_count())); }};
    engine.directory.shrink();
  }
  detail::shrink_to(engine.write_marks, engine.directory.cell_count());
  engine.plans.shrink();
  engine.tables.shrink(engine.directory);
  engine.registry.shrink(engine.directory.cell_count());
  engine.despawner = detail::Despawner{engine};
  if (engine.command_layer) engine.command_layer->shrink();
  return {};
}

}  // namespace tock
