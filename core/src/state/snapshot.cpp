#include <tock/core/snapshot.hpp>

#include "../support/refusals.hpp"
#include "live_column.hpp"
#include "relink.hpp"
#include "settled_marks.hpp"
#include "state.hpp"

#include <algorithm>
#include <utility>

namespace tock {
namespace detail {

TableState::TableState(std::span<Component* const> of, TableId number, Allocator& allocator)
    : components{of.begin(), of.end(), allocator}, id{number}, ids{allocator}, columns{allocator}, versions{allocator} {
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
      sparse_versions{allocator},
      stamps{allocator},
      events{type, allocator},
      removals{ChangeLog::no_value, allocator},
      keepers{allocator},
      next_source{allocator} {}

State::State(const Engine& engine, Allocator& account) noexcept
    : allocators{engine.allocators},
      allocator{&account},
      directory{account},
      tables{account},
      old_tables{account},
      components{account} {}

void DeleteState::operator()(State* state) const noexcept {
  // The state may be the last to keep its allocator alive.
  const std::shared_ptr<WorldAllocators> allocators = state->allocators;
  std::destroy_at(state);
  StdAllocator<State>{allocators->snapshots}.deallocate(state, 1);
}

void State::cover(const Engine& engine) {
  components.reserve(engine.registry.components().size());
  for (const auto& component : engine.registry.components()) {
    if (component->index == components.size()) components.emplace_back(component->type, *allocator);
    Vector<KeeperState>& keepers = components[component->index].keepers;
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

/// Copies an engine, whose marks are settled, into a state. If that holds an earlier copy, it copies only what differs.
class Copier {
 public:
  Copier(const Engine& engine, State& state) noexcept : engine_{&engine}, state_{&state} {}

  Result<void> run() {
    const Engine& engine = *engine_;
    State& state = *state_;
    state.cover(engine);
    state.directory.copy_from(engine.directory);
    state.epoch = engine.epoch;
    state.tick = engine.tick;
    state.seed = engine.seed;
    state.time_step = engine.time_step;
    state.clock = engine.clock;
    state.lineage = engine.lineage;
    state.taken_at = engine.branches.now();
    engine.has_snapshots = true;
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
    if (engine.snapshots_write_marks) copy_write_marks();
    if (refused_ != nullptr) return uncopyable(*refused_);
    return {};
  }

 private:
  [[nodiscard]] bool can_copy(const ValueList& to, std::size_t count) noexcept {
    const bool is_refused = count != 0 && to.type().lifetime.copy == nullptr;
    if (is_refused && refused_ == nullptr) refused_ = &to.type();
    return !is_refused;
  }

  void copy(ValueList& to, const void* values, std::size_t count, const FieldPlan* fields = nullptr) {
    if (!can_copy(to, count)) return;
    const auto* const first = static_cast<const std::byte*>(values);
    if (fields == nullptr || count == 0) return to.assign(first, static_cast<Row>(count));
    to.truncate(static_cast<Row>(count));
    to.copy_rows(first, 0, static_cast<Row>(count), fields);
  }

  /// For the ids of a table, or the cells of a sparse set.
  template <class Id>
  static void copy_ids(Vector<Id>& to, std::span<const Id> ids, const RowChunks& chunks, const SavedVersions& saved) {
    to.resize(ids.size());
    chunks.for_each_difference(saved, 0, static_cast<Row>(ids.size()),
                               [&](Row first, Row count) { std::copy_n(&ids[first], count, &to[first]); });
  }

  void copy_column(ValueList& to, const LiveColumn& column, const SavedVersions& saved) {
    if (!can_copy(to, column.size)) return;
    to.truncate(column.size);
    to.make_room(column.size - to.size());
    column.for_each_difference(saved, column.size, [&](Row first, Row count) {
      to.copy_rows(column.values.data(), first, count, column.fields);
    });
  }

  void copy_tables() {
    const std::span<Table* const> tables = engine_->tables.in_order();
    if (state_->order_version != engine_->tables.order_version()) match_tables();
    for (std::size_t i = 0; i < tables.size(); ++i) copy_table(*tables[i], state_->tables[i]);
  }

  /// Gives the state one table for each of the world's, and keeps those that the earlier copy had too. Both lists are
  /// in iteration order.
  void match_tables() {
    Vector<TableState>& copies = state_->tables;
    Vector<TableState>& earlier = state_->old_tables;
    copies.swap(earlier);
    copies.reserve(engine_->tables.in_order().size());
    auto next = earlier.begin();
    for (const Table* table : engine_->tables.in_order()) {
      while (next != earlier.end() && precedes(next->components, table->components())) ++next;
      if (next != earlier.end() && std::ranges::equal(next->components, table->components())) {
        copies.push_back(std::move(*next++));
      } else {
        copies.emplace_back(table->components(), table->id(), *state_->allocator);
      }
    }
    earlier.clear();
    earlier.reserve(copies.capacity());
    state_->order_version = engine_->tables.order_version();
  }

  void copy_table(Table& table, TableState& to) {
    to.id = table.id();
    if (table.chunks().is_at(to.versions)) return;
    copy_ids(to.ids, {table.entities(), table.size()}, table.chunks(), to.versions);
    for (std::size_t i = 0; i < to.columns.size(); ++i) copy_column(to.columns[i], {table, i}, to.versions);
    table.chunks().save(to.versions);
  }

  void copy_component(const Component& component, ComponentState& to) {
    if (to.resource_version != component.resource_mark.version) {
      copy(to.resource, component.resource, component.resource != nullptr ? 1 : 0, component.fields());
      to.resource_version = component.resource_mark.version;
    }
    if (SparseSet* const set = component.sparse.get(); set != nullptr && !set->chunks().is_at(to.sparse_versions)) {
      copy_ids(to.sparse_cells, set->cells(), set->chunks(), to.sparse_versions);
      copy_column(to.sparse_values, LiveColumn{component}, to.sparse_versions);
      set->chunks().save(to.sparse_versions);
    }
    if (component.events) copy_queue(*component.events, to.events);
    if (component.changes) {
      component.changes->copy_to(to.stamps, engine_->clock);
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
    to.first = oldest;
    to.last_tick = queue.last_tick - oldest;
    to.this_tick = queue.this_tick - oldest;
    to.next_to_read = queue.next_to_read;
    std::erase_if(to.next_to_read, [&](const auto& cursor) { return engine_->is_local_system(cursor.first); });
    for (auto& [reader, next] : to.next_to_read) next -= oldest;
  }

  void copy_write_marks() {
    if (!state_->marked_cells) state_->marked_cells.emplace(*state_->allocator);
    state_->marked_cells->clear();
    const std::string_view marks{reinterpret_cast<const char*>(engine_->write_marks.data()),
                                 engine_->write_marks.size()};
    constexpr auto written = static_cast<char>(WriteMark::written);
    for (std::size_t cell = marks.find(written); cell != std::string_view::npos; cell = marks.find(written, cell + 1))
      state_->marked_cells->push_back(static_cast<Cell>(cell));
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
  auto state = std::move(into.state_);
  if (!state || state->allocators != engine_->allocators) {
    Allocator& account = engine_->allocators->snapshots;
    state = decltype(state){std::construct_at(StdAllocator<detail::State>{account}.allocate(1), *engine_, account)};
  }
  const StructureLock lock{*this};
  const detail::SettledMarks marks{*engine_, detail::SettledMarks::Need::required};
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
                 .detail = "the snapshot belongs to another world. Save that world, and load the file"};
  }
  return detail::install(*engine_, *snapshot.state_, true);
}

Result<void> World::add_restore_listener(detail::Callback<World&> listener, HookHandle handle) {
  if (!engine_->between_ticks()) return detail::not_between_ticks();
  engine_->restore_listeners.push_back({std::make_shared<detail::Callback<World&>>(std::move(listener)), handle});
  return {};
}

}  // namespace tock
