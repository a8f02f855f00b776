#include "batch.hpp"

namespace tock::detail {

void Batch::discard(std::uint32_t count) noexcept {
  if (shape_->owns_values) {
    for (const Part& part : shape_->parts) destroy(*part.type, part.offset, count);
  }
  advance(count);
}

Rejection rejection_of(Error error) { return std::make_unique<Error>(std::move(error)); }

Rejection reject(Batch& batch, Rejection rejection) {
  rejection->entity = batch.entity();
  batch.discard(1);
  return rejection;
}

Rejection reject(Batch& batch, Error error) { return reject(batch, rejection_of(std::move(error))); }

}  // namespace tock::detail
