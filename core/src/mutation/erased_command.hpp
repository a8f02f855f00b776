#pragma once

#include <tock/core/bundle.hpp>
#include <tock/core/detail/shape.hpp>

#include <span>
#include <vector>

namespace tock::detail {

/// A command from the type-erased interface, on its way into a payload.
class ErasedCommand {
 public:
  ErasedCommand(Verb verb, Bundle values);
  /// A remove. Null pointers are skipped.
  ErasedCommand(std::span<const ComponentType* const> types, const Permits& permits);
  ErasedCommand(const ErasedCommand&) = delete;
  ErasedCommand& operator=(const ErasedCommand&) = delete;
  ~ErasedCommand() = default;

  /// Its parts belong to this object.
  [[nodiscard]] const Shape& shape() const noexcept { return shape_; }

  /// Moves the values into a payload of this shape. Call it once.
  void write(std::byte* payload, Entity entity) noexcept;

 private:
  void lay_out_parts(Verb verb) noexcept;

  Bundle values_;
  std::vector<Part> parts_;
  Shape shape_;
};

}  // namespace tock::detail
