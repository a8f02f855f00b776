#pragma once

#include <tock/commands/condition.hpp>
#include <tock/core/detail/shape.hpp>
#include <tock/core/source_location.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace tock::detail {

class Arena;

/// The header of consecutive commands with one shape and one source location. Their payloads follow it.
struct Run {
  Run* next = nullptr;
  const Shape* shape = nullptr;
  const char* file = nullptr;
  std::uint32_t line = 0;
  std::uint32_t count = 0;
};

/// Recorded runs, in order. It owns their payloads, and not their memory.
class RunList {
 public:
  RunList() noexcept = default;
  RunList(Run* first, Run* last) noexcept : first_{first}, last_{last} {}
  RunList(RunList&& other) noexcept : first_{std::exchange(other.first_, nullptr)}, last_{other.last_} {}
  RunList& operator=(RunList&& other) noexcept {
    std::swap(first_, other.first_);
    std::swap(last_, other.last_);
    return *this;
  }
  ~RunList() {
    if (first_ != nullptr) discard();
  }

  [[nodiscard]] bool empty() const noexcept { return first_ == nullptr; }

  [[nodiscard]] const Run* first() const noexcept { return first_; }

  void append(RunList more) noexcept {
    if (more.empty()) return;
    (empty() ? first_ : last_->next) = std::exchange(more.first_, nullptr);
    last_ = more.last_;
  }

  /// Takes off the first run, whose payloads become the caller's.
  [[nodiscard]] Run& pop() noexcept { return *std::exchange(first_, first_->next); }

 private:
  void discard() noexcept;

  Run* first_ = nullptr;
  Run* last_ = nullptr;  ///< Means nothing if the list is empty.
};

/// Appends commands to an arena's memory.
class Tape {
 public:
  explicit Tape(Arena& arena) noexcept : arena_{&arena} {}
  Tape(Tape&& other) noexcept : arena_{other.arena_} { swap(other); }
  Tape& operator=(Tape&&) = delete;
  ~Tape() { static_cast<void>(take()); }

  /// Adds a command and returns its payload, which the caller must fill without throwing.
  [[nodiscard]] std::byte* append(const Shape& shape, SourceLocation where) {
    if (last_->shape != &shape || last_->line != where.line || last_->file != where.file ||
        static_cast<std::size_t>(limit_ - cursor_) < shape.size) [[unlikely]] {
      open_run(shape, where.file, where.line);
    }
    ++last_->count;
    return std::exchange(cursor_, cursor_ + shape.size);
  }

  /// The same for a shape that does not last, which is copied onto the tape.
  [[nodiscard]] std::byte* append_transient(const Shape& shape, SourceLocation where);

  /// The same for a part of a group's frame, which does not count as a command.
  [[nodiscard]] std::byte* append_marker(const Shape& shape) {
    std::byte* const payload = append(shape, {});
    --closed_;
    return payload;
  }

  /// Makes sure that the next `bytes` of runs and payloads cannot throw.
  void reserve(std::size_t bytes) { make_room(bytes, alignof(Entity)); }

  /// The number of commands since the last `take`.
  [[nodiscard]] std::size_t size() const noexcept { return closed_ + last_->count; }

  [[nodiscard]] const Run* first() const noexcept { return head_.next; }
  /// Whether it has borrowed from its arena since the last `take`.
  [[nodiscard]] bool holds_memory() const noexcept { return cursor_ != nullptr; }

  /// Hands over what was recorded, and gives the arena back the room that is left.
  [[nodiscard]] RunList take() noexcept;

  void swap(Tape& other) noexcept;

  /// Requires an empty tape.
  void use(Arena& arena) noexcept { arena_ = &arena; }

 private:
  void open_run(const Shape& shape, const char* file, std::uint32_t line);
  /// Makes sure of room for `size` bytes at any alignment up to `alignment`.
  void make_room(std::size_t size, std::size_t alignment);

  std::byte* cursor_ = nullptr;
  std::byte* limit_ = nullptr;
  Run* last_ = &head_;
  Run head_;  ///< Matches no shape, and points to the first run.
  std::size_t closed_ = 0;
  Arena* arena_;
};

/// Frames what a tape records during its life as a conditional group.
class Group {
 public:
  Group(Tape& tape, std::span<const Condition> conditions);
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  ~Group() noexcept(false);

 private:
  Tape* tape_;
  int exceptions_;
};

}  // namespace tock::detail
