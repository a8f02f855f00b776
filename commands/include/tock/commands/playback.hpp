#pragma once

#include <tock/commands/migrations.hpp>
#include <tock/core/world.hpp>

#include <cstdint>
#include <memory>
#include <string>

namespace tock {

namespace detail {
class LogReader;
}

/// Rebuilds the states in a log without the game's code, and checks each against both of its hashes. A saved world
/// reads as a log of one state. One thread uses it at a time. Its memory does not grow with the log's length.
class Playback {
 public:
  /// Stands on the log's first state.
  [[nodiscard]] static Result<Playback> open(const std::string& path);

  /// `other` can then only be assigned to or destroyed.
  Playback(Playback&& other) noexcept;
  Playback& operator=(Playback&& other) noexcept;
  ~Playback();

  /// Goes to the next state: after a tick, after a restore, or at the end of recording. False if there is none. With
  /// `damaged_file` it stays on the last whole one.
  [[nodiscard]] Result<bool> next();

  /// Goes to where `World::tick` was this number: the last time, if restores made several. `invalid_argument` if never.
  [[nodiscard]] Result<void> seek(std::uint64_t tick);

  [[nodiscard]] std::uint64_t tick() const noexcept;
  [[nodiscard]] std::uint64_t checksum() const noexcept;
  [[nodiscard]] std::uint64_t strict_hash() const noexcept;
  /// False where a log of inputs has only the hashes.
  [[nodiscard]] bool has_state() const noexcept;

  /// Like `load`, with this state. The game can run on from it.
  [[nodiscard]] Result<LoadReport> load_into(World& world, const Migrations& migrations = {}) const;

 private:
  explicit Playback(std::unique_ptr<detail::LogReader> reader) noexcept;

  std::unique_ptr<detail::LogReader> reader_;
};

}  // namespace tock
