#pragma once

#include "system_order.hpp"

#include <cstddef>
#include <vector>

namespace tock::detail {

/// A schedule's `before`, `after` and `in_set` as a graph. The first nodes are its entries, as they were added. A set's
/// is where it begins, and a later node is where it ends. The last node ends start-up.
struct OrderGraph {
  struct Node {
    const Entry* entry = nullptr;
    std::vector<std::size_t> earlier{};
    std::vector<std::size_t> later{};
    std::vector<std::size_t> overtaken_by{};  ///< Those in `earlier` that move ahead of it, and do not hold it back.
    std::vector<std::size_t> sets{};
  };

  /// `invalid_schedule` for a repeated or unknown name, or an option that makes no sense.
  [[nodiscard]] static Result<OrderGraph> make(Entries entries);

  /// The nodes in order, or `invalid_schedule` for a loop.
  [[nodiscard]] Result<std::vector<std::size_t>> sorted() const;

  /// Whether the node only marks where something begins or ends.
  [[nodiscard]] bool is_bound(std::size_t node) const noexcept {
    return nodes[node].entry == nullptr || nodes[node].entry->role == Role::set;
  }

  std::vector<Node> nodes;
};

}  // namespace tock::detail
