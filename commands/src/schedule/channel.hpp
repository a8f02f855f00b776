#pragma once

#include "core_engine.hpp"

#include <cstddef>
#include <memory>
#include <string>

namespace tock::detail {

/// Connects one parameter of a system to state in the world: a local, a queue of events or a reduction's resource. Only
/// the thread that runs the schedule calls it, while no lane is running.
class Channel {
 public:
  /// Null for an access that needs none. Its type must be registered, unless it is a local's.
  [[nodiscard]] static std::unique_ptr<Channel> make(const Access& access, Engine& engine, const std::string& system);

  Channel() = default;
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  virtual ~Channel() = default;

  /// Gets ready for a run. False if no row can match.
  virtual bool open(std::size_t /*lanes*/) { return true; }
  /// What the parameter finds in a lane's context.
  [[nodiscard]] virtual void* state(std::size_t lane) noexcept = 0;
  /// Takes in a run that ended well.
  virtual void close(std::size_t /*lanes*/) {}
};

}  // namespace tock::detail
