#pragma once

#include <tock/commands/command_buffer.hpp>
#include <tock/core/world.hpp>

#include "line_reader.hpp"
#include "schema.hpp"
#include "values.hpp"

#include <array>
#include <deque>
#include <istream>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace tock::script {

/// In the order of `Hook`.
inline constexpr std::array<std::string_view, 5> event_names{"add", "insert", "replace", "remove", "despawn"};

/// One call of a traced component's hook.
struct TracedHook {
  Hook event;
  const ComponentType* component;
  Entity entity;
};

/// A command script that has been run, and the world that it made. `docs/program.md` has the format.
class Script {
 public:
  /// Reads the script to its end and applies it. Throws a `Mistake`.
  explicit Script(std::istream& input, const WorldOptions& options = {});
  Script(const Script&) = delete;
  Script& operator=(const Script&) = delete;
  ~Script() = default;

  [[nodiscard]] const World& world() const noexcept { return world_; }
  [[nodiscard]] const Schema& schema() const noexcept { return schema_; }

  /// Every entity that a line spawned, living or not, in order.
  [[nodiscard]] const std::vector<Entity>& spawned() const noexcept { return spawned_; }
  /// Null for the null entity.
  [[nodiscard]] const std::string* name_of(Entity entity) const;

  [[nodiscard]] const std::vector<Error>& rejected() const noexcept { return rejected_; }
  [[nodiscard]] const std::vector<TracedHook>& hooks() const noexcept { return hooks_; }
  /// From the last propagation.
  [[nodiscard]] const std::vector<Error>& broken() const noexcept { return broken_; }

 private:
  void declare(Line line);
  void finish_declarations();
  void add_trace(const Json& line);
  void add_hook(const Line& line);
  void check_names_in_hooks() const;

  void run_command(const Line& line);
  void spawn(const Json& command, SourceLocation where, const EntityByName& entities);
  void record(const Json& command, SourceLocation where, const EntityByName& entities, Commands& commands) const;
  [[nodiscard]] Bundle bundle_of(const Json& with, const EntityByName& entities) const;
  void apply();

  World world_;
  Schema schema_{world_};
  CommandBuffer buffer_{world_};
  std::deque<Line> declarations_;
  std::set<const ComponentType*> traced_;
  std::vector<std::pair<std::string, std::uint32_t>> names_in_hooks_;

  std::vector<Entity> spawned_;
  std::unordered_map<std::string, Entity> entities_;
  std::unordered_map<Entity, const std::string*> names_;

  std::vector<Error> rejected_;
  std::vector<TracedHook> hooks_;
  std::vector<Error> broken_;
};

}  // namespace tock::script
