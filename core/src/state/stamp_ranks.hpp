#pragma once

#include "engine.hpp"

#include <map>
#include <vector>

namespace tock::detail {

/// Turns change stamps into the small numbers that files hold. Stamps also count the runs of local systems, and all
/// that matters is how they stand to the last runs of the game's watchers: its systems with `Added` or `Changed`.
class StampRanks {
 public:
  /// For each watched component, the last runs of its watchers.
  using Watched = std::map<const Component*, std::vector<Stamp>>;

  StampRanks() = default;
  explicit StampRanks(const Engine& engine);

  [[nodiscard]] const Watched& watched() const noexcept { return watched_; }
  /// The rank from 1 of a watcher's last run, or 0 if it has not run.
  [[nodiscard]] std::uint32_t rank(Stamp run) const noexcept;
  /// Stamps up to this one are all stored as 1.
  [[nodiscard]] Stamp seen_by_all(const Component& watched) const;

  /// Appends the stored stamps of these entities, and returns the latest of their true stamps.
  Stamp append(const Component& watched, const Directory& directory, std::span<const Entity> entities,
               Bytes& out) const;

 private:
  std::vector<Stamp> last_runs_;
  Watched watched_;
};

}  // namespace tock::detail
