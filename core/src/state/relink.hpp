#pragma once

#include "state.hpp"

#include <optional>
#include <span>
#include <string_view>
#include <vector>

// Rebuilding a keeper's side storage from the values, where it has no raw copy.
namespace tock::detail {

/// Fills in, by cell, who comes after each holder in the component's mirror.
void list_next_sources(const Directory& directory, const Component& component, Vector<Cell>& next);

/// What one keeper is to be shown. The values must stay where they are.
class Relink {
 public:
  /// As the keeper stands.
  Relink(const Engine& engine, const Component& component, Keeper& keeper);
  /// As a state has it, for the keeper with this index.
  Relink(State& state, const Component& component, std::size_t index);

  /// The engine's directory must be the one that it was made from. A refusal leaves the keeper half filled.
  [[nodiscard]] Result<void> run() const;

 private:
  void put_in_mirror_order(std::span<const Cell> next);

  const Component* component_;
  Keeper* keeper_;
  std::vector<Keeper::Write> writes_;
  std::vector<Entity> expected_next_;  ///< By write. Empty if the order is free.
  bool order_is_sound_ = true;
  Bytes saved_;
};

/// Puts a keeper back as it stands now, after a `Relink` that went wrong.
class KeeperBackup {
 public:
  KeeperBackup(const Engine& engine, const Component& component, Keeper& keeper);

  /// The engine's directory must be as it was.
  void put_back() const noexcept;

 private:
  Keeper* keeper_;
  Keeper::RawCopy raw_;
  std::optional<Relink> relink_;  ///< For a keeper without a raw copy.
};

}  // namespace tock::detail
