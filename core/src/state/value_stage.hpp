#pragma once

#include "live_column.hpp"

#include <unordered_map>
#include <vector>

namespace tock::detail {

/// Takes a state's values into a world in two steps, of which only the first can fail.
///
/// A snapshot keeps its values. Those that own something are copied in the first step, unless the world's value has
/// room for them already. A state that was loaded gives its values up, so they need not be copyable.
class ValueStage {
 public:
  ValueStage(bool is_snapshot, Allocator& allocator) noexcept : is_snapshot_{is_snapshot}, allocator_{&allocator} {}

  // For a list that is replaced whole.
  void prepare(const ValueList& saved);
  /// `to` must have room.
  void commit(ValueList& saved, ValueList& to) noexcept;

  // For a column, of which only the chunks that differ are replaced. Its marks must be settled.
  void prepare(const ValueList& saved, const SavedVersions& versions, const LiveColumn& column);
  /// The column must have room. It then has as many values as the saved one.
  void commit(ValueList& saved, const SavedVersions& versions, const LiveColumn& column) noexcept;

 private:
  struct Copies {
    ValueList values;
    std::vector<Row> rows{};  ///< Where each goes, in a column.
  };

  [[nodiscard]] bool needs_copies(const ValueList& saved) const noexcept {
    return is_snapshot_ && saved.size() != 0 && saved.type().lifetime.relocate != nullptr;
  }
  Copies& add_copies(const ValueList& saved);
  void commit_copies(const ValueList& saved, const SavedVersions& versions, const LiveColumn& column) noexcept;

  bool is_snapshot_;
  Allocator* allocator_;
  std::unordered_map<const ValueList*, Copies> copies_;
};

}  // namespace tock::detail
