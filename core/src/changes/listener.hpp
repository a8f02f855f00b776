// The changes folder tells others what happened: change logs, event queues and listeners. It may use support.
#pragma once

#include <tock/core/cell.hpp>
#include <tock/core/detail/shape.hpp>
#include <tock/core/entry_kind.hpp>
#include <tock/core/hook.hpp>
#include <tock/core/source_location.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace tock::detail {

/// Where the command that is being applied comes from.
struct CommandOrigin {
  std::string_view system{};  ///< Empty for a direct call or a buffer outside a tick.
  SourceLocation where{};
  bool from_hook = false;
  bool is_input = false;   ///< Whether it came from outside the game, or a hook of such a command recorded it.
  bool is_nested = false;  ///< Whether an operation is making it.
  /// While the rejection of a command is reported, that command's verb.
  std::optional<Verb> rejected_verb{};
};

/// The label of the operation that stands for a requirement which was added.
inline constexpr std::string_view require_label = "tock.require";

inline constexpr ComponentType time_step_type{
    .name = "tock.time_step", .value = &value_type_of<float>, .lifetime = lifetime_of<float>()};

/// Something that takes effect. It holds only during the call.
struct ChangeRecord {
  EntryKind kind;
  Entity entity{};
  std::span<const Part> parts{};
  const void* payload = nullptr;  ///< What the parts' offsets count from. Null if there are no values.
  std::span<const Entity> related{};
  Cause cause = Cause::command;
  std::string_view label{};
};

/// Hears of all that happens to a world, on the thread that drives it. It keeps its own failures. A world can have any
/// number of listeners.
class Listener {
 public:
  Listener() = default;
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  virtual ~Listener() = default;

  /// The values in tables may be out of date during this call. The record has those of the command.
  virtual void note(const ChangeRecord& note) noexcept = 0;
  /// The root comes last.
  virtual void note_despawn(std::span<const Cell> doomed) noexcept = 0;
  virtual void note_rejection(const Error& error) noexcept = 0;
  /// An operation is about to change a value in place, a resource's if the entity is null.
  virtual void note_edit(Entity entity, const ComponentType& type, bool seen) noexcept = 0;
  /// That operation has made another call, or has ended.
  virtual void settle_edits() noexcept = 0;

  virtual void tick_ended() noexcept = 0;
  virtual void restored(bool from_snapshot) noexcept = 0;
  /// The world is about to go.
  virtual void world_ends() noexcept = 0;
  /// A failure that no report has had yet.
  [[nodiscard]] virtual std::optional<Error> take_failure() = 0;
};

/// A world's listeners. Which of them hears first is not fixed.
class Listeners {
 public:
  [[nodiscard]] bool empty() const noexcept { return all_.empty(); }
  void add(Listener& listener) { all_.push_back(&listener); }
  /// A listener may remove itself while it is called, and those that were added after it.
  void remove(Listener& listener) noexcept { std::erase(all_, &listener); }

  /// Calls `tell(listener)` for each.
  template <class Tell>
  void each(const Tell& tell) const {
    for (std::size_t index = all_.size(); index != 0;) tell(*all_[--index]);
  }

  void note(const ChangeRecord& record) const noexcept {
    each([&](Listener& listener) { listener.note(record); });
  }
  void note_rejection(const Error& error) const noexcept {
    each([&](Listener& listener) { listener.note_rejection(error); });
  }
  void settle_edits() const noexcept {
    each([](Listener& listener) { listener.settle_edits(); });
  }

 private:
  std::vector<Listener*> all_;
};

}  // namespace tock::detail
