#include <tock/commands/command_buffer.hpp>

#include "applier.hpp"
#include "scope_exit.hpp"

namespace tock {

/// A buffer's hold on a stream of its world, and its memory.
class detail::Lease {
 public:
  explicit Lease(World& world)
      : world_types{Engine::of(world).registry.runtime_types()},
        // Systems may be running, and then the order of leases would depend on timing.
        ids{Engine::of(world).phase == Phase::systems ? std::make_shared<BufferIds>()
                                                      : Applier::of(world).lease_buffer_ids()} {}

  std::shared_ptr<const RuntimeTypes> world_types;  ///< Also tells which world this is.
  std::shared_ptr<BufferIds> ids;
  bool applying = false;
  BlockPool pool;
  Arena arena{pool};
};

detail::BufferStorage::BufferStorage(World& world) : lease{std::make_unique<Lease>(world)} {}
detail::BufferStorage::~BufferStorage() = default;

CommandBuffer::CommandBuffer(World& world) : BufferStorage{world}, Commands{lease->arena, *lease->ids} {}

void CommandBuffer::clear() noexcept {
  static_cast<void>(tape().take());
  if (!lease->applying) lease->arena.recycle();
}

TickReport CommandBuffer::apply(World& world) {
  Executor this_thread{nullptr};
  return apply(world, this_thread);
}

TickReport CommandBuffer::apply(World& world, Executor& executor) {
  using namespace detail;
  Engine& engine = Engine::of(world);
  if (engine.registry.runtime_types() != lease->world_types) {
    return Applier::refusal({.code = ErrorCode::wrong_world, .detail = "the buffer was made for another world"});
  }
  if (engine.locked()) return Applier::refusal({.code = ErrorCode::world_locked});

  Applier& applier = Applier::of(world);
  const Clock::time_point start = Clock::now();
  {
    const PhaseScope scope{engine, Phase::applying};
    lease->applying = true;
    const ScopeExit end_epoch{[&] {
      lease->applying = false;
      engine.epoch.advance();
    }};
    applier.apply(tape().take(), {});
  }
  // A hook that captured this buffer may have recorded into it. Those commands wait for the next apply.
  if (empty()) {
    clear();
    lease->ids->refresh(engine);
  }
  return applier.finish(executor, start, start);
}

}  // namespace tock
