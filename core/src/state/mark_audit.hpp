#pragma once

#include <tock/core/world.hpp>

namespace tock::detail {

/// Finds writes that left no mark, which checksums and snapshots would otherwise miss in silence.
///
/// It keeps a snapshot that it brings up to date by the marks, and compares that with the whole world. It also compares
/// the checksum with one that is worked out entity by entity. Use one for one world.
class MarkAudit {
 public:
  /// `broken_invariant` for a write since the last call that left no mark, with its entity and component where those
  /// are known. What a world cannot copy or hash is left out. The world must be between ticks.
  [[nodiscard]] Result<void> check(const World& world);

 private:
  Snapshot copy_;
};

}  // namespace tock::detail
