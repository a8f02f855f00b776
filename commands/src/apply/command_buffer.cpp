#include <tock/commands/command_buffer.hpp>

#include "applier.hpp"
#include "core_support.hpp"

namespace tock {

/// A buffer's hold on a stream of its world, and its memory.
class detail::Lease {
 public:
  explicit Lease(World& world)
      : allocators{Engine::of(world).allocators},
        // Systems may be running, and then the order of leases would depend on timing.
        ids{Engine::of(world).phase == Phase::systems ? std::make_shared<BufferIds>()
                                                      : Applier::of(world).buffer_streams.lease(Engine::of(world))} {}

  std::shared_ptr<WorldAllocators> allocators;
  std::shared_ptr<BufferIds> ids;
  BlockPool pool{allocators->commands};
  /// A hook may record into the buffer while it is applied, so the two take turns.
  std::array<Arena, 2> arenas{Arena{pool}, Arena{pool}};
  std::size_t recording = 0;
};

detail::BufferStorage::BufferStorage(World& world) : lease{std::make_unique<Lease>(world)} {}
detail::BufferStorage::BufferStorage(BufferStorage&& other) noexcept = default;
detail::BufferStorage::~BufferStorage() = default;

CommandBuffer::CommandBuffer(World& world) : BufferStorage{world}, Commands{lease->arenas[0], *lease->ids} {}

CommandBuffer& CommandBuffer::operator=(CommandBuffer&& other) noexcept {
  // What this buffer held goes with `other`.
  std::swap(lease, other.lease);
  Commands::swap(other);
  return *this;
}

void CommandBuffer::clear() noexcept {
  static_cast<void>(tape_.take());
  lease->arenas[lease->recording].recycle();
}

TickReport CommandBuffer::apply(World& world) {
  Executor this_thread{nullptr};
  return apply(world, this_thread);
}

TickReport CommandBuffer::apply(World& world, Executor& executor) {
  using namespace detail;
  Engine& engine = Engine::of(world);
  if (engine.allocators != lease->allocators) {
    return Applier::refusal(world, {.code = ErrorCode::wrong_world, .detail = "the buffer was made for another world"});
  }
  if (engine.locked()) return Applier::refusal(world, {.code = ErrorCode::world_locked});
  if (lease->ids->is_stale()) return Applier::refusal(world, {.code = ErrorCode::stale_buffer});
  // A hook may throw.
  lease->ids->checkpoint();

  Applier& applier = Applier::of(world);
  Reporting reporting{applier.reports, true};
  {
    Arena& arena = lease->arenas[lease->recording];
    const ScopeExit end_epoch{[&] {
      arena.recycle();
      engine.epoch.advance();
    }};
    RunList runs = tape_.take();
    lease->recording = 1 - lease->recording;
    tape_.use(lease->arenas[lease->recording]);
    ParallelCommit::Scope threads{applier.parallel_commit, executor};
    applier.apply(std::move(runs), {});
    threads.finish();
  }
  // Spawns that are waiting hold slots that look vacant.
  if (empty()) lease->ids->refresh(engine);
  lease->ids->checkpoint();
  reporting.set_pass_warnings(applier.passes.run(engine, executor));
  reporting.applied();
  return reporting.finish();
}

}  // namespace tock
