#pragma once

#include "engine.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace tock::detail {

/// A world's checksum, as terms that any threads may work out at once. It holds until the world changes.
class ChecksumTerms {
 public:
  /// With the errors of `World::checksum`.
  [[nodiscard]] static Result<ChecksumTerms> of(const Engine& engine);

  [[nodiscard]] std::size_t size() const noexcept { return 1 + slices_.size(); }
  [[nodiscard]] std::uint64_t operator[](std::size_t index) const;

 private:
  struct Slice {
    const Table* table;
    Row first;
    Row count;
  };

  explicit ChecksumTerms(const Engine& engine) noexcept : engine_{&engine} {}

  const Engine* engine_;
  std::vector<Slice> slices_;  ///< The first term is all that is in no table.
};

}  // namespace tock::detail
