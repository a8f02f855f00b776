#pragma once

#include <tock/core/detail/shape.hpp>
#include <tock/core/error.hpp>

#include <tock/core/detail/column.hpp>

#include "../support/assert.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace tock::detail {

/// Consecutive commands of one shape. It owns the payloads that have not been applied, and destroys what is left.
class Batch {
 public:
  Batch(const Shape& shape, void* payloads, std::uint32_t count) noexcept
      : shape_{&shape}, next_{static_cast<std::byte*>(payloads)}, stride_{shape.size}, count_{count} {}
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch() {
    if (count_ != 0) [[unlikely]]
      discard(count_);
  }

  [[nodiscard]] const Shape& shape() const noexcept { return *shape_; }
  [[nodiscard]] std::uint32_t size() const noexcept { return count_; }
  [[nodiscard]] bool empty() const noexcept { return count_ == 0; }

  [[nodiscard]] Entity entity(std::size_t index = 0) const noexcept {
    return *reinterpret_cast<const Entity*>(next_ + index * stride_);
  }
  [[nodiscard]] const void* value(std::size_t index, std::size_t offset) const noexcept {
    return next_ + index * stride_ + offset;
  }
  [[nodiscard]] Strided values(std::size_t offset) const noexcept { return {next_ + offset, stride_}; }

  /// Passes over commands whose values have been taken.
  void advance(std::uint32_t count) noexcept {
    TOCK_ASSERT(count <= count_);
    next_ += count * stride_;
    count_ -= count;
  }

  /// Destroys one part of the first commands.
  void destroy(const ComponentType& type, std::size_t offset, std::uint32_t count) const noexcept {
    if (type.lifetime.destroy == nullptr) return;
    for (std::size_t i = 0; i < count; ++i) type.lifetime.destroy(type, next_ + i * stride_ + offset);
  }

  /// Passes over commands and destroys their values.
  void discard(std::uint32_t count) noexcept;

  /// Hands the first commands over to a batch of their own.
  [[nodiscard]] Batch split(std::uint32_t count) noexcept {
    std::byte* const first = next_;
    advance(count);
    return Batch{*shape_, first, count};
  }

 private:
  const Shape* shape_;
  std::byte* next_;
  std::size_t stride_;
  std::uint32_t count_;
};

/// Why a command was rejected, or null. A pointer, since every step returns one and nearly all are null.
using Rejection = std::unique_ptr<Error>;

[[nodiscard]] Rejection rejection_of(Error error);

/// Drops the batch's next command, and names its entity in the error.
[[nodiscard]] Rejection reject(Batch& batch, Rejection rejection);
[[nodiscard]] Rejection reject(Batch& batch, Error error);

}  // namespace tock::detail
