#include "relink.hpp"

#include "../support/first_failure.hpp"

#include <algorithm>
#include <utility>

namespace tock::detail {

namespace {

std::size_t index_of(Cell cell) noexcept { return static_cast<std::size_t>(cell); }

}  // namespace

void list_next_sources(const Directory& directory, const Component& component, Vector<Cell>& next) {
  next.assign(directory.cell_count(), Cell::none);
  for (const Cell cell : component.holders(directory)) {
    const Entity source = directory.entity_at(cell);
    Entity after;
    component.mirror()->next_sources({&source, 1}, {&after, 1});
    next[index_of(cell)] = directory.find(after);
  }
}

Relink::Relink(const Engine& engine, const Component& component, Keeper& keeper)
    : component_{&component}, keeper_{&keeper}, saved_{keeper.save()} {
  const Directory& directory = engine.directory;
  for (const Cell cell : component.holders(directory)) {
    writes_.push_back({directory.entity_at(cell), cell, false, component.value_of(directory, cell)});
  }
  if (&keeper != component.mirror()) return;
  Vector<Cell> next{engine.allocators->side_storage};
  list_next_sources(directory, component, next);
  put_in_mirror_order(next);
}

Relink::Relink(State& state, const Component& component, std::size_t index)
    : component_{&component},
      keeper_{component.keepers[index].get()},
      saved_{state.components[component.index].keepers[index].saved} {
  const ComponentState& own = state.components[component.index];
  for (Row row = 0; row < own.sparse_cells.size(); ++row) {
    writes_.push_back(
        {state.directory.entity_at(own.sparse_cells[row]), own.sparse_cells[row], false, own.sparse_values.at(row)});
  }
  for (const TableState& rows : state.tables) {
    const ValueList* const values = rows.column(component);
    for (Row row = 0; values != nullptr && row < rows.ids.size(); ++row) {
      writes_.push_back({rows.ids[row], state.directory.find(rows.ids[row]), false, values->at(row)});
    }
  }
  if (keeper_ == component.mirror() && !own.next_source.empty()) put_in_mirror_order(own.next_source);
}

KeeperBackup::KeeperBackup(const Engine& engine, const Component& component, Keeper& keeper)
    : keeper_{&keeper}, raw_{engine.allocators->side_storage} {
  keeper.copy_to(raw_) ? keeper.make_room_for(raw_) : static_cast<void>(relink_.emplace(engine, component, keeper));
}

void KeeperBackup::put_back() const noexcept {
  if (!relink_) return keeper_->copy_from(raw_);
  ignore_exceptions([this] { static_cast<void>(relink_->run()); });
}

void Relink::put_in_mirror_order(std::span<const Cell> next) {
  std::vector<const Keeper::Write*> waiting(next.size());
  std::vector<bool> follows_another(next.size());
  for (const Keeper::Write& write : writes_) {
    waiting[index_of(write.cell)] = &write;
    follows_another[index_of(next[index_of(write.cell)])] = true;
  }
  std::vector<Keeper::Write> ordered;
  ordered.reserve(writes_.size());
  for (const Keeper::Write& first : writes_) {
    if (follows_another[index_of(first.cell)]) continue;
    for (Cell cell = first.cell; cell != Cell::none; cell = next[index_of(cell)]) {
      const Keeper::Write* const write = std::exchange(waiting[index_of(cell)], nullptr);
      if (write == nullptr) {
        order_is_sound_ = false;
        return;
      }
      if (cell != first.cell) expected_next_.back() = write->entity;
      ordered.push_back(*write);
      expected_next_.emplace_back();
    }
  }
  order_is_sound_ = ordered.size() == writes_.size();
  writes_ = std::move(ordered);
}

Result<void> Relink::run() const {
  const auto refuse = [&](ErrorCode code, Entity entity, Entity target, const char* cause) {
    return Error{.code = code,
                 .entity = entity,
                 .target = target,
                 .component = std::string{component_->type.name},
                 .detail = cause};
  };
  const auto disorder = [&] {
    return refuse(ErrorCode::damaged_file, {}, {}, "the order of a mirror does not fit its relation");
  };
  if (!order_is_sound_) return disorder();
  keeper_->clear();
  for (const Keeper::Write& write : writes_) {
    const Keeper::Verdict verdict = keeper_->check_write(write);
    if (verdict.rejected || (keeper_->options().displaces && keeper_->displaced(write) != Cell::none)) {
      return refuse(verdict.rejected ? verdict.code : ErrorCode::already_present, write.entity, verdict.target,
                    "a saved value breaks the rules that the component has now");
    }
    keeper_->link(write);
  }
  for (std::size_t i = 0; i < expected_next_.size(); ++i) {
    Entity next;
    keeper_->next_sources({&writes_[i].entity, 1}, {&next, 1});
    if (next != expected_next_[i]) return disorder();
  }
  if (!keeper_->load(saved_))
    return refuse(ErrorCode::schema_mismatch, {}, {}, "the component's keeper does not accept what was saved");
  return {};
}

}  // namespace tock::detail
