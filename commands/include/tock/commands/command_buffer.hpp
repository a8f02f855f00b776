#pragma once

#include <tock/commands/commands.hpp>
#include <tock/commands/executor.hpp>
#include <tock/commands/tick_report.hpp>
#include <tock/core/detail/box.hpp>
#include <tock/core/world.hpp>

#include <cstddef>

namespace tock {

namespace detail {

class Lease;

/// A base class, so that the memory is created before the `Commands` that use it and destroyed after them.
struct BufferStorage {
  explicit BufferStorage(World& world);
  BufferStorage(BufferStorage&& other) noexcept;
  BufferStorage& operator=(BufferStorage&&) = delete;
  ~BufferStorage();

  Box<Lease> lease;
};

}  // namespace detail

/// Commands that you record and apply yourself, outside a schedule.
///
/// Create, apply and destroy a buffer on the thread that drives its world, and not inside a system: the ids that it
/// gets depend on which other buffers exist. Recording touches only the buffer, so any one thread may record at any
/// time. A buffer may outlive its world. Destroying it discards the commands that were not applied.
///
/// A restore makes the buffer stale. Buffers that are created again, in their old order, continue with the ids of the
/// restored state.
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

  /// Discards the waiting commands. The ids that their spawns returned never become alive.
  void clear() noexcept;

  /// Applies the commands in order, and leaves the buffer empty and ready for more. If the world is locked, is not the
  /// buffer's world, or has been restored, the report says so and the buffer keeps its commands. The executor moves the
  /// values of a large apply, and runs the `after_apply` passes. Hooks run on the calling thread.
  TickReport apply(World& world, Executor& executor);
  TickReport apply(World& world);
};

}  // namespace tock
