#pragma once

#include <tock/commands/saved_state.hpp>
#include <tock/core/entry_kind.hpp>
#include <tock/core/function_ref.hpp>
#include <tock/core/hook.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tock {

/// What led to one of a log's states.
enum class RecordKind : std::uint8_t {
  start,    ///< The recording began.
  tick,     ///< A tick ran, after any direct calls.
  restore,  ///< A restore or a load replaced the state.
  stop,     ///< The recording ended, after any direct calls.
  save,     ///< The file is a saved world.
};

/// One thing that happened, as a log has it. `docs/formats.md` says what each kind holds. Its texts and values are
/// valid during the call that was handed it.
struct LogEntry {
  /// One type that the entry names.
  struct Part {
    std::string_view type;
    std::string_view bytes;  ///< Of the value.
    SavedValue value{};      ///< Empty unless the entry `has_values`.

    friend bool operator==(const Part& left, const Part& right) noexcept {
      return left.type == right.type && left.bytes == right.bytes;
    }
  };

  /// What kind of command a rejection was of.
  enum class Rejected : std::uint8_t { other, spawn, insert };

  /// Whether it is an input's own doing, which verification makes happen again. All else follows from the game's code.
  [[nodiscard]] bool is_replayed() const noexcept {
    return is_input && !from_hook && cause == Cause::command && kind != EntryKind::rejection;
  }
  /// Whether its parts have values.
  [[nodiscard]] bool has_values() const noexcept;

  EntryKind kind = EntryKind::spawn;
  Cause cause = Cause::command;
  bool from_hook = false;  ///< Whether a hook recorded it.
  bool is_input = false;   ///< Whether it is an input, or follows from one.
  bool is_nested = false;  ///< Whether an operation made it.
  Rejected rejected = Rejected::other;
  std::string_view system;  ///< Or the input's source. Empty for a direct call or a buffer.
  std::string_view file;    ///< Without its directories. Empty if unknown.
  std::uint32_t line = 0;
  std::string_view label;  ///< An operation's name, or a rejection's code.
  Entity entity;
  std::vector<Entity> related;  ///< Those that died with it, the source that it now precedes, or a rejection's target.
  std::vector<Part> parts;
};

/// The enumerator's name, such as `"despawn"`.
[[nodiscard]] std::string_view to_string(EntryKind kind) noexcept;
/// Without its origin and its values, such as "insert 0:4@1 Burn, Stun".
[[nodiscard]] std::string to_string(const LogEntry& entry);

/// What happened between two states of a log, in the order it took effect. It is a copy, which outlives its `Playback`.
/// Any threads may read it at once.
class LogEntries {
 public:
  [[nodiscard]] bool empty() const noexcept { return bytes_.empty(); }
  /// The memory that it takes.
  [[nodiscard]] std::size_t size_bytes() const noexcept { return bytes_.size(); }

  /// Calls `visit(const LogEntry&)` for each.
  template <class Visit>
  void each(const Visit& visit) const {
    read(FunctionRef<const LogEntry&>{visit});
  }

 private:
  friend struct detail::Internals;

  LogEntries(std::string bytes, std::shared_ptr<const SavedTypes> types) noexcept
      : bytes_{std::move(bytes)}, types_{std::move(types)} {}

  void read(FunctionRef<const LogEntry&> visit) const;

  std::string bytes_;
  std::shared_ptr<const SavedTypes> types_;
};

}  // namespace tock
