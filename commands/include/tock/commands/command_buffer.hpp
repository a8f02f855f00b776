#pragma once

#include <tock/commands/commands.hpp>
#include <tock/commands/executor.hpp>
#include <tock/commands/tick_report.hpp>
#include <tock/core/world.hpp>

#include <cstddef>
#include <memory>

namespace tock {

namespace detail {

class Lease;

/// A base, so that the memory is made before the `Commands` that use it and goes after them.
struct BufferStorage {
  explicit BufferStorage(World& world);
  BufferStorage(BufferStorage&& other) noexcept;
  BufferStorage& operator=(BufferStorage&&) = delete;
  ~BufferStorage();

  std::unique_ptr<Lease> lease;
};

}  // namespace detail

/// Commands that you record and apply yourself, outside a schedule.
///
/// Make, apply and destroy it on the thread that drives its world, and not inside a system: which ids it gets depends
/// on which other buffers exist. Recording touches only the buffer, so any one thread may do that at any time. It may
/// outlive its world. Commands that were not applied are dropped with it.
///
/// A restore makes it stale. Buffers that are made again, in their old order, go on with the ids of the restored state.
class CommandBuffer : private detail::BufferStorage, public Commands {
 public:
  explicit CommandBuffer(World& world);
  /// `other` can then only be assigned to or destroyed.
  CommandBuffer(CommandBuffer&& other) noexcept = default;
  CommandBuffer& operator=(CommandBuffer&& other) noexcept;
  ~CommandBuffer() = default;

  /// The number of commands waiting.
  [[nodiscard]] std::size_t size() const noexcept { return tape_.size(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }

  /// Drops the waiting commands. The ids of their spawns never come alive.
  void clear() noexcept;

  /// Applies the commands in order, and leaves the buffer empty and ready for more. If the world is locked, is not
  /// the buffer's own or has been restored, the report says so and the commands stay. The executor moves the values of
  /// a large apply, and runs the passes after it. Hooks run on the calling thread.
  TickReport apply(World& world, Executor& executor);
  TickReport apply(World& world);
};

}  // namespace tock
