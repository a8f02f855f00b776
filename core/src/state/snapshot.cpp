#include <tock/core/snapshot.hpp>

#include "../support/refusals.hpp"
#include "relink.hpp"
#include "state.hpp"

#include <algorithm>
#include <utility>

namespace tock {
namespace detail {

TableState::TableState(std::span<Component* const> of, TableId number, Allocator& allocator)
    : components{of.begin(), of.end(), allocator}, id{number}, ids{allocator}, columns{allocator} {
  columns.reserve(components.size());
  for (const Component* component : components) columns.emplace_back(component->type, allocator);
}

const ValueList* TableState::column(const Component& component) const noexcept {
  const auto found = std::ranges::find(components, &component);
  return found != components.end() ? &columns[static_cast<std::size_t>(found - components.begin())] : nullptr;
}

ComponentState::ComponentState(const ComponentType& type, Allocator& allocator) noexcept
    : resource{type, allocator},
      sparse_cells{allocator},
      sparse_values{type, allocator},
      stamps{allocator},
      events{type, allocator},
      removals{ChangeLog::no_value, allocator},
      next_source{allocator} {}

State::State(const Engine& engine, Allocator& account)
    : allocators{engine.allocators}, allocator{&account}, directory{account}, tables{account}, old_tables{account} {}

void State::cover(const Engine& engine) {
  for (const auto& component : engine.registry.components()) {
    if (component->index == components.size()) components.emplace_back(component->type, *allocator);
    std::vector<KeeperState>& keepers = components[component->index].keepers;
    while (keepers.size() < component->keepers.size()) keepers.emplace_back(*allocator);
  }
}

EventQueue::Number oldest_for_game(const Engine& engine, const EventQueue& queue) noexcept {
  EventQueue::Number oldest = queue.last_tick;
  for (const auto& [reader, next] : queue.next_to_read) {
    if (!engine.is_local_system(reader)) oldest = std::min(oldest, next);
  }
  return oldest;
}

namespace {

/// Copies an engine into a state that may hold an earlier copy.
class Copier {
 public:
  Copier(const Engine& engine, State& state) noexcept : engine_{&engine}, state_{&state} {}

  Result<void> run() {
    const Engine& engine = *engine_;
    State& state = *state_;
    state.cover(engine);
    state.directory.make_room_for(engine.directory);
    state.directory.assign(engine.directory);
    state.epoch = engine.epoch;
    state.tick = engine.tick;
    state.seed = engine.seed;
    state.time_step = engine.time_step;
    state.clock = engine.clock;
    state.lineage = engine.lineage;
    state.buffers.clear();
    if (engine.command_layer) {
      engine.command_layer->save_buffers(state.buffers);
      state.promises = engine.command_layer->pending_promises();
    }

    copy_tables();
    for (const auto& component : engine.registry.components()) {
      if (!component->type.local) copy_component(*component, state.components[component->index]);
    }
    copy_systems();
    if (refused_ != nullptr) return uncopyable(*refused_);
    return {};
  }

 private:
  void copy(ValueList& to, const void* values, std::size_t count) {
    if (count != 0 && to.type().lifetime.copy == nullptr) {
      if (refused_ == nullptr) refused_ = &to.type();
    } else {
      to.assign(static_cast<const std::byte*>(values), static_cast<Row>(count));
    }
  }

  /// Reuses the memory of the tables that the earlier copy had too. Both lists are in iteration order.
  void copy_tables() {
    Vector<TableState>& copies = state_->tables;
    Vector<TableState>& earlier = state_->old_tables;
    copies.swap(earlier);
    copies.reserve(engine_->tables.in_order().size());
    auto next = earlier.begin();
    for (const Table* table : engine_->tables.in_order()) {
      while (next != earlier.end() && precedes(next->components, table->components())) ++next;
      if (next != earlier.end() && std::ranges::equal(next->components, table->components())) {
        copy_table(*table, copies.emplace_back(std::move(*next++)));
      } else if (table->size() != 0) {
        copy_table(*table, copies.emplace_back(table->components(), table->id(), *state_->allocator));
      }
    }
    earlier.clear();
    earlier.reserve(copies.capacity());
  }

  void copy_table(const Table& table, TableState& to) {
    to.id = table.id();
    to.ids.assign(table.entities(), table.entities() + table.size());
    for (std::size_t i = 0; i < to.columns.size(); ++i)
      copy(to.columns[i], table.components()[i]->column(table.id()), table.size());
  }

  void copy_component(const Component& component, ComponentState& to) {
    copy(to.resource, component.resource, component.resource != nullptr ? 1 : 0);
    if (component.sparse) {
      to.sparse_cells.assign(component.sparse->cells().begin(), component.sparse->cells().end());
      copy(to.sparse_values, component.sparse_values, to.sparse_cells.size());
    }
    if (component.events) copy_queue(*component.events, to.events);
    if (component.changes) {
      to.stamps.assign(component.changes->stamps().begin(), component.changes->stamps().end());
      copy_queue(component.changes->removals(), to.removals);
    }
    for (std::size_t i = 0; i < component.keepers.size(); ++i) {
      KeeperState& kept = to.keepers[i];
      kept.is_raw = component.keepers[i]->copy_to(kept.raw);
      if (kept.is_raw) continue;
      kept.saved = component.keepers[i]->save();
      if (component.keepers[i].get() == component.mirror())
        list_next_sources(engine_->directory, component, to.next_source);
    }
  }

  void copy_queue(const EventQueue& queue, QueueState& to) {
    const EventQueue::Number oldest = oldest_for_game(*engine_, queue);
    const EventSpan events = queue.from(oldest);
    copy(to.list.values, events.values, events.targets.size());
    to.list.targets.assign(events.targets.begin(), events.targets.end());
    to.last_tick = queue.last_tick - oldest;
    to.this_tick = queue.this_tick - oldest;
    to.next_to_read = queue.next_to_read;
    std::erase_if(to.next_to_read, [&](const auto& cursor) { return engine_->is_local_system(cursor.first); });
    for (auto& [reader, next] : to.next_to_read) next -= oldest;
  }

  void copy_systems() {
    std::erase_if(state_->systems, [&](const auto& system) {
      return !engine_->systems.contains(system.first) || engine_->is_local_system(system.first);
    });
    for (const auto& [name, system] : engine_->systems) {
      if (system.local) continue;
      SystemState& to = state_->systems[name];
      to.last_run = system.last_run;
      to.started = system.started;
      to.watched = system.watched;
      const auto type_of_list = [](const ValueList& list) { return &list.type(); };
      if (!std::ranges::equal(to.locals, system.locals, {}, type_of_list, type_of_list)) {
        to.locals.clear();
        for (const ValueList& local : system.locals) to.locals.emplace_back(local.type(), *state_->allocator);
      }
      for (std::size_t i = 0; i < to.locals.size(); ++i) {
        copy(to.locals[i], system.locals[i].at(0), to.locals[i].type().local ? 0 : 1);
      }
    }
  }

  const Engine* engine_;
  State* state_;
  const ComponentType* refused_ = nullptr;
};

}  // namespace
}  // namespace detail

Snapshot::Snapshot() noexcept = default;
Snapshot::Snapshot(Snapshot&& other) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&& other) noexcept = default;
Snapshot::~Snapshot() = default;

std::uint64_t Snapshot::tick() const noexcept { return state_ ? state_->tick : 0; }

Result<void> World::snapshot(Snapshot& into) const {
  if (!engine_->between_ticks()) return detail::not_between_ticks();
  // Half a copy must never be restored.
  std::unique_ptr<detail::State> state = std::move(into.state_);
  if (!state || state->allocators != engine_->allocators) {
    state = std::make_unique<detail::State>(*engine_, engine_->allocators->snapshots);
  }
  const StructureLock lock{*this};
  Result<void> copied = detail::Copier{*engine_, *state}.run();
  if (copied) into.state_ = std::move(state);
  return copied;
}

Result<Snapshot> World::snapshot() const {
  Snapshot made;
  if (Result<void> filled = snapshot(made); !filled) return std::move(filled).error();
  return made;
}

Result<void> World::restore(const Snapshot& snapshot) {
  if (!engine_->between_ticks()) return detail::not_between_ticks();
  if (snapshot.empty()) return Error{.code = ErrorCode::invalid_argument, .detail = "the snapshot is empty"};
  if (snapshot.state_->allocators != engine_->allocators) {
    return Error{.code = ErrorCode::wrong_world,
                 .detail = "the snapshot is another world's. Save that one, and load it"};
  }
  return detail::install(*engine_, *snapshot.state_, true);
}

Result<void> World::add_restore_listener(detail::Callback<World&> listener) {
  if (!engine_->between_ticks()) return detail::not_between_ticks();
  engine_->restore_listeners.push_back(std::move(listener));
  return {};
}

}  // namespace tock
