#include "value_stage.hpp"

#include <algorithm>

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
  const Row assignable = column.fields != nullptr ? column.size : 0;
  column.for_each_difference(versions, saved.size(), [&](Row first, Row count) {
    for (Row row = first; row < first + count; ++row) {
      if (row < assignable && column.fields->has_room(column.values.at(row), saved.at(row))) continue;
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
    commit_copies(saved, versions, column);
  } else {
    column.values.destroy_all(column.size);
    column.values.take(0, saved.size(), {saved.at(0), type.size()});
    saved.release();
  }
}

void ValueStage::commit_copies(const ValueList& saved, const SavedVersions& versions,
                               const LiveColumn& column) noexcept {
  constexpr Row ahead = 16;
  Copies& copies = copies_.find(&saved)->second;
  Column& values = column.values;
  values.destroy_rows(saved.size(), column.size);
  Row next_copy = 0;
  column.for_each_difference(versions, saved.size(), [&](Row first, Row count) {
    const Row end = first + count;
    for (Row row = first; row < end; ++row) {
      if (next_copy < copies.rows.size() && copies.rows[next_copy] == row) {
        if (row < column.size) values.destroy_rows(row, row + 1);
        values.take(row, 1, {copies.values.at(next_copy++), 0});
        continue;
      }
      if (row + ahead < std::min(end, column.size)) {
        column.fields->prefetch(saved.at(row + ahead));
        column.fields->prefetch(values.at(row + ahead));
      }
      column.fields->assign(values.at(row), saved.at(row));
    }
  });
  copies.values.release();
}

}  // namespace tock::detail
