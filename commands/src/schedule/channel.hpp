#pragma once

#include <tock/commands/detail/system_body.hpp>

#include "core_engine.hpp"

#include <cstddef>
#include <memory>
#include <string>

namespace tock::detail {

/// What a channel is told of the run that it gets ready for.
struct Opening {
  std::size_t lanes;
  std::size_t rows;  ///< Of a per-entity system.
  Stamp last_run;
};

/// Connects one parameter of a system to state in the world: a local, a queue of events, a change log or a reduction's
/// resource. Only the thread that runs the schedule calls it, while no lane is running.
class Channel {
 public:
  /// Null for an access that needs none. Its type must be registered, unless it is a local's.
  /// `leader` is that of the system's own rows, if it has one.
  [[nodiscard]] static std::unique_ptr<Channel> make(const Access& access, const SystemBody::Traits& traits,
                                                     const SparseSet* leader, Engine& engine,
                                                     const std::string& system);

  Channel() = default;
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  virtual ~Channel() = default;

  /// Gets ready for a run. False if no row can match.
  virtual bool open(const Opening& /*run*/) { return true; }
  /// Those rows of the leader that can match in this run.
  [[nodiscard]] virtual RowBits leader_rows() const noexcept { return {}; }
  /// What the parameter finds in a lane's context.
  [[nodiscard]] virtual void* state(std::size_t lane) noexcept = 0;
  /// Takes in a run that ended well.
  virtual void close(std::size_t /*lanes*/) {}
};

}  // namespace tock::detail
