#include <tock/commands/detail/tape.hpp>

#include "arena.hpp"
#include "runs.hpp"

#include <memory>
#include <new>

namespace tock::detail {

// Every size on a tape is a multiple of this, so its cursor is always fit for a header.
static_assert(alignof(Run) <= alignof(Entity) && alignof(Shape) <= alignof(Entity));
static_assert(sizeof(Shape) % alignof(Entity) == 0 && sizeof(Part) % alignof(Entity) == 0);

void RunList::discard() noexcept {
  while (!empty()) static_cast<void>(batch_of(pop()));
}

void Tape::make_room(std::size_t size, std::size_t alignment) {
  if (static_cast<std::size_t>(limit_ - cursor_) >= size + alignment) return;
  const std::span<std::byte> room = arena_->lend(size + alignment + alignof(Entity));
  cursor_ = aligned(room.data(), alignof(Entity));
  limit_ = room.data() + room.size();
}

void Tape::open_run(const Shape& shape, const char* file, std::uint32_t line) {
  make_room(sizeof(Run) + shape.size, shape.alignment);
  closed_ += last_->count;
  last_ = last_->next = ::new (cursor_) Run{.shape = &shape, .file = file, .line = line};
  cursor_ = payloads_of(*last_);
}

std::byte* Tape::append_transient(const Shape& shape, SourceLocation where) {
  const std::size_t size = sizeof(Shape) + shape.parts.size_bytes();
  make_room(size + sizeof(Run) + shape.size, shape.alignment);
  auto* const parts = reinterpret_cast<Part*>(cursor_ + sizeof(Shape));
  std::uninitialized_copy_n(shape.parts.begin(), shape.parts.size(), parts);
  Shape& copy = *::new (cursor_) Shape{shape};
  copy.parts = {parts, shape.parts.size()};
  cursor_ += size;
  return append(copy, where);
}

void Tape::swap(Tape& other) noexcept {
  std::swap(cursor_, other.cursor_);
  std::swap(limit_, other.limit_);
  std::swap(last_, other.last_);
  std::swap(head_, other.head_);
  std::swap(closed_, other.closed_);
  std::swap(arena_, other.arena_);
  for (Tape* tape : {this, &other}) {
    if (tape->head_.next == nullptr) tape->last_ = &tape->head_;
  }
}

RunList Tape::take() noexcept {
  if (cursor_ != nullptr) arena_->take_back({cursor_, limit_});
  cursor_ = limit_ = nullptr;
  closed_ = 0;
  return {std::exchange(head_.next, nullptr), std::exchange(last_, &head_)};
}

}  // namespace tock::detail
