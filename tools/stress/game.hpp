#pragma once

#include <tock/tock.hpp>

#include "cast.hpp"
#include "scenario.hpp"

#include <cstddef>
#include <cstdint>
#include <exception>
#include <limits>
#include <optional>

namespace tock::stress {

/// What a system or a hook throws when it is told to.
struct Sabotage : std::exception {
  explicit Sabotage(const Command* thrown_at) noexcept : command{thrown_at} {}
  const Command* command;  ///< Null from a hook.
};

struct GameOptions {
  TypeSet watched = all_types;  ///< Those whose hooks are traced.
  bool batching = true;
  std::optional<std::size_t> spare_tables{};  ///< In place of the engine's own limit.
  Allocator* allocator = nullptr;
};

/// A scenario on the engine.
class Game {
 public:
  Game(const Scenario& scenario, const GameOptions& options);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game() = default;

  /// Plays the tick that the world is at, with a new trace.
  void tick(Executor& executor);

  /// Makes every type known, as loading a file needs.
  void declare();

  /// All that a rollback needs.
  struct Bookmark {
    Snapshot snapshot;
    Ids ids;
  };
  void mark(Bookmark& bookmark) const;
  void go_back(const Bookmark& bookmark);

  const TypeSet watched;
  World world;
  Cast cast;
  Trace trace;
  std::uint64_t commands_applied = 0;

  static constexpr std::size_t never = std::numeric_limits<std::size_t>::max();
  const Command* throw_from = nullptr;  ///< Recording this command or a later one throws.
  std::size_t throw_at_hook = never;    ///< The first hook that brings the trace to this length throws.

 private:
  void add_hooks();
  void add_system(std::uint32_t author);
  void record(std::uint32_t author, std::uint32_t actor, Commands& commands);
  void note(const Error& error, std::uint32_t author);
  void take_in(const TickReport& report);

  const Scenario* scenario_;
  Schedule schedule_;
  bool is_in_tick_ = false;
  bool has_thrown_ = false;     ///< Such a tick may have left a promise for a restore to drop.
  std::size_t unreported_ = 0;  ///< Rejections that the handler has seen, and no report has listed.
};

}  // namespace tock::stress
