#pragma once

#include "erased_command.hpp"

#include <memory>
#include <vector>

namespace tock::detail {

/// Room for payloads of a shape that is known only at run time.
class Payloads {
 public:
  Payloads(const Shape& shape, std::size_t count) : memory_(count * shape.size + shape.alignment) {
    void* start = memory_.data();
    std::size_t room = memory_.size();
    data_ = static_cast<std::byte*>(std::align(shape.alignment, count * shape.size, start, room));
  }

  Payloads(ErasedCommand& command, Entity entity) : Payloads{command.shape(), 1} { command.write(data_, entity); }

  [[nodiscard]] std::byte* data() const noexcept { return data_; }

 private:
  std::vector<std::byte> memory_;
  std::byte* data_;
};

}  // namespace tock::detail
