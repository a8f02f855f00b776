// The recording folder listens to a world, and writes its log. It may use save and format.
#pragma once

#include "core_engine.hpp"
#include "core_support.hpp"
#include "format/entry.hpp"
#include "format/frame_writer.hpp"

#include <optional>
#include <vector>

namespace tock::detail {

/// Listens to a world, and puts what it hears into the form of a log.
class LogRecorder : public Listener {
 public:
  /// Why a world cannot have one now, if there is a reason.
  [[nodiscard]] static Result<void> check(const Engine& engine);

  void note(const ChangeRecord& note) noexcept final;
  void note_despawn(std::span<const Cell> doomed) noexcept final;
  void note_rejection(const Error& error) noexcept final;
  void note_edit(Entity entity, const ComponentType& type, bool seen) noexcept final;
  void settle_edits() noexcept final;

 protected:
  LogRecorder(Engine& engine, bool inputs_only);
  ~LogRecorder() override { detach(); }

  /// Null once it is detached.
  [[nodiscard]] Engine* engine() const noexcept { return engine_; }
  void detach() noexcept;

  /// The world's state, and the entries since the last call.
  void fill(PendingFrame& pending, FrameKind kind);

  /// Runs a task unless something has failed before. What it throws becomes the failure.
  template <class Task>
  void attempt(const Task& task) noexcept {
    if (failure) return;
    FirstFailure thrown;
    thrown.attempt(0, task);
    if (thrown.number() != FirstFailure::none)
      failure = Error{.code = ErrorCode::limit_exceeded, .detail = std::move(thrown_message_)};
  }

  std::optional<Error> failure;

 private:
  struct Edit {
    Entity entity;
    const ComponentType* type;
    bool seen;
  };

  /// Fills in where it comes from. False if it is not to be logged.
  [[nodiscard]] bool begin(EntryKind kind, Entity entity, Cause cause) noexcept;
  void write(const ChangeRecord& note);
  void write_entry();

  Engine* engine_;
  bool inputs_only_;
  EntryWriter writer_;
  LogEntry entry_;
  std::vector<Bytes> values_;
  std::vector<Edit> edits_;
  std::vector<const ComponentType*> types_;  ///< Those that entries have had values of, by address.
  std::string thrown_message_ = "the log has stopped, since memory ran out or a codec threw";
};

}  // namespace tock::detail
