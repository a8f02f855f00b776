#include "value_stage.hpp"

namespace tock::detail {

ValueStage::Copies& ValueStage::add_copies(const ValueList& saved) {
  return copies_.try_emplace(&saved, Copies{{saved.type(), *allocator_}}).first->second;
}

void ValueStage::prepare(const ValueList& saved) {
  if (needs_copies(saved)) add_copies(saved).values.assign(saved.at(0), saved.size());
}

void ValueStage::commit(ValueList& saved, ValueList& to) noexcept {
  to.clear();
  // Relocating a plain value leaves the original as it is.
  if (saved.type().lifetime.relocate == nullptr) return to.append(saved.at(0), saved.size());
  to.append(needs_copies(saved) ? copies_.find(&saved)->second.values : saved);
}

void ValueStage::prepare(const ValueList& saved, const SavedVersions& versions, const LiveColumn& column) {
  if (!needs_copies(saved)) return;
  Copies& copies = add_copies(saved);
  column.for_each_difference(versions, saved.size(), [&](Row first, Row count) {
    for (Row row = first; row < first + count; ++row) {
      if (row < column.size && column.fields != nullptr &&
          column.fields->are_same(saved.at(row), column.values.at(row)))
        continue;
      copies.rows.push_back(row);
      copies.values.copy_back(saved.at(row));
    }
  });
}

void ValueStage::commit(ValueList& saved, const SavedVersions& versions, const LiveColumn& column) noexcept {
  const ComponentType& type = saved.type();
  if (type.lifetime.relocate == nullptr) {
    column.for_each_difference(versions, saved.size(), [&](Row first, Row count) {
      column.values.take(first, count, {saved.at(first), type.size()});
    });
  } else if (needs_copies(saved)) {
    Copies& copies = copies_.find(&saved)->second;
    column.values.destroy_rows(saved.size(), column.size);
    for (Row copy = 0; copy < copies.values.size(); ++copy) {
      const Row row = copies.rows[copy];
      if (row < column.size) column.values.destroy_rows(row, row + 1);
      column.values.take(row, 1, {copies.values.at(copy), type.size()});
    }
    copies.values.release();
  } else {
    column.values.destroy_all(column.size);
    column.values.take(0, saved.size(), {saved.at(0), type.size()});
    saved.release();
  }
}

}  // namespace tock::detail
