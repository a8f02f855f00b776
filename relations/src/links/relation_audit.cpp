#include "relation_keeper.hpp"

#include <cstddef>
#include <vector>

namespace tock::detail {
namespace {

/// Whether the list from a target's first source is as long as it says, and all its members name that target.
bool is_whole_list(const LinkTable& table, Cell cell, const Links& target) noexcept {
  std::size_t count = 0;
  Cell last = Cell::none;
  for (Cell source = target.first_source; source != Cell::none; source = table[source].next) {
    const Links* const links = table.find(source);
    if (links == nullptr || links->target != cell || ++count > target.source_count) return false;
    if (last != Cell::none && links->previous != last) return false;
    last = source;
  }
  return count == target.source_count && (count == 0 || table[target.first_source].previous == last);
}

std::size_t count_below(const LinkTable& table, Cell root) noexcept {
  std::size_t count = 0;
  for (Cell cell = table.next_below(root, root); cell != Cell::none; cell = table.next_below(cell, root)) ++count;
  return count;
}

}  // namespace

Keeper::Flaw RelationKeeper::audit(std::span<const Write> holders) const {
  for (const Write& holder : holders) {
    const Cell target = links_.cells().find(target_in(holder.value));
    if (target == Cell::none) return {"a relation names a dead entity", holder.entity};
    const Links* const links = links_.find(holder.cell);
    if (links == nullptr || links->target != target) return {"a source is not linked to its target", holder.entity};
  }

  Flaw flaw;
  std::size_t linked = 0;
  std::size_t listed = 0;
  std::vector<Cell> roots;
  for (std::size_t page = 0; page < links_.page_count(); ++page) {
    links_.for_each_in_page(page, [&](Cell cell, const Links& links) {
      linked += links.target != Cell::none ? 1 : 0;
      listed += links.source_count;
      if (links.target == Cell::none && links.first_source != Cell::none) roots.push_back(cell);
      if (!is_whole_list(links_, cell, links)) flaw = {"a mirror's list is broken", links_.cells().entity(cell)};
      if (options().displaces && links.source_count > 1)
        flaw = {"a one-to-one relation's target has several sources", links_.cells().entity(cell)};
    });
  }
  if (flaw.cause != nullptr) return flaw;
  if (linked != holders.size() || listed != holders.size()) return {"the mirrors do not list each source once"};
  if (!acyclic_) return {};
  // No root leads to the members of a loop.
  for (const Cell root : roots) listed -= count_below(links_, root);
  return listed == 0 ? Flaw{} : Flaw{"an acyclic relation has a loop"};
}

}  // namespace tock::detail
