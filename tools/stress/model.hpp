#pragma once

#include "row_order.hpp"
#include "scenario.hpp"

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace tock::stress {

struct Record {
  std::map<Type, Value> components;
  std::map<Type, std::vector<Name>> sources;  ///< Without empty lists.

  friend bool operator==(const Record&, const Record&) = default;
};
using State = std::map<Name, Record>;

/// `docs/commands.md` in its plainest form: one command at a time, on maps. It uses no code of the library.
class Model {
 public:
  /// It reads all of the scenario but its commands.
  explicit Model(const Scenario& scenario)
      : scenario_{&scenario}, child_of_{scenario.type_named("ChildOf")}, row_order_{scenario} {}

  /// Starts a new trace.
  void play_tick(std::span<const Command> commands);
  /// Records all these commands, and then applies them.
  void play_stage(std::span<const Command> commands);
  void stir();

  [[nodiscard]] const State& state() const noexcept { return state_; }
  [[nodiscard]] const Rows& rows() const noexcept { return row_order_.rows(); }
  [[nodiscard]] Name end_of_hook_born() const noexcept { return next_hook_born_; }
  /// Empty if the entity is dead.
  [[nodiscard]] std::span<const Name> sources(Name target, Type relation) const;

  Trace trace;
  std::function<void()> on_moment;  ///< Called after each change and each happening.
  std::size_t deepest_cascade = 0;
  std::size_t largest_cascade = 0;

 private:
  [[nodiscard]] const Value* find(Name entity, Type type) const;
  [[nodiscard]] Command recorded(Command command, Name own);

  void run(const Command& command);
  void drain(std::size_t living);
  [[nodiscard]] bool passes(const Command& command, const std::vector<Value>& values);
  bool write(const Command& command);
  void remove(Name entity, const std::vector<Value>& values, Why why);
  [[nodiscard]] std::vector<Name> gather(Name root);
  void despawn(Name root);
  void place_before(Name source, Name sibling);
  void despawn_children(Name parent);

  void move_survivors(const std::vector<std::pair<Name, Type>>& losses);
  void place_in_rows(Name entity);
  void unlink(Name source, Type relation);
  void fire(What event, Type type, Name entity, Why why);
  bool reject(What code, Name entity, Name target = nobody, Type type = 0);
  void moment() const;

  const Scenario* scenario_;
  Type child_of_;
  State state_;
  RowOrder row_order_;
  std::vector<bool> has_id_;  ///< By name.
  Name next_hook_born_ = first_hook_born;
  std::deque<Command> queue_;
  std::uint32_t author_ = 0;
  bool draining_ = false;
};

}  // namespace tock::stress
