#include "despawn.hpp"

#include "move_list.hpp"
#include "remove.hpp"
#include "state/engine.hpp"
#include "support/scope_exit.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace tock::detail {

namespace {

/// On the walk's stack, marks an entity whose sources are above it. It is listed when they are done.
constexpr std::uint32_t entered = Directory::max_cells;

constexpr Cell flip_entered(Cell cell) noexcept { return Cell{static_cast<std::uint32_t>(cell) ^ entered}; }
constexpr bool is_entered(Cell cell) noexcept { return (static_cast<std::uint32_t>(cell) & entered) != 0; }

}  // namespace

void Despawner::note_keepers() {
  const std::span<const KeptComponent> keepers = engine_->registry.keepers();
  if (keepers.size() == known_keepers_) return;
  linked_.clear();
  unlinked_.clear();
  for (const KeptComponent& kept : keepers) {
    const Keeper::Fate fate = kept.keeper->options().fate_of_sources;
    if (fate == Keeper::Fate::despawned) linked_.push_back(kept.keeper);
    if (fate == Keeper::Fate::lose_component) unlinked_.push_back(kept);
  }
  known_keepers_ = keepers.size();
}

Rejection Despawner::despawn(Batch& batch) {
  Directory& directory = engine_->directory;
  note_keepers();
  // Also after a throw, the commands before it take effect, and the one at hand leaves no marks.
  const ScopeExit finish{[this] {
    unmark(settled_);
    if (!doomed_.empty()) free_doomed();
  }};

  if (stride_ == 0 && engine_->has_despawn_hooks && despawn_between_hooks(batch)) return {};
  // Where no hook runs and no survivor moves, nobody can tell that several despawns are freed together.
  while (!batch.empty() && doomed_.size() < batch_rows) {
    if (batch.size() > 1 && stride_ != 0 && doom_loners(batch)) continue;
    const Cell root = directory.find(batch.entity());
    if (root != Cell::none && !directory.doomed(root)) {
      const std::size_t first = doomed_.size();
      gather(root);
      // After a tree, another is likelier than a run of loners.
      stride_ = doomed_.size() == first + 1 ? 1 : 0;
      if (has_hooks_or_survivors(first)) {
        if (first == 0) return despawn_with_care(batch);
        unmark(first);
        break;
      }
      if (engine_->journal != nullptr) engine_->journal->note_despawn(std::span{doomed_}.subspan(first));
    }
    settled_ = doomed_.size();
    batch.advance(1);
  }
  return {};
}

/// Takes the next commands as far as their entities have no sources and no hooks. False if it stopped at one that may.
bool Despawner::doom_loners(Batch& batch) {
  constexpr std::uint32_t longest_stride = 128;
  Directory& directory = engine_->directory;
  const std::size_t looked_at = std::min(stride_, batch.size());
  std::array<Cell, longest_stride> cells;
  for (std::size_t i = 0; i < looked_at; ++i) cells[i] = directory.find(batch.entity(i));
  std::span<const Cell> loners{cells.data(), looked_at};
  loners = loners.first(count_without_sources(loners));
  if (engine_->has_despawn_hooks) {
    loners = {loners.begin(),
              std::ranges::find_if(loners, [this](Cell cell) { return cell != Cell::none && is_watched(cell); })};
  }

  const std::size_t first = doomed_.size();
  doomed_.insert(doomed_.end(), loners.begin(), loners.end());
  Cell* next = doomed_.data() + first;
  for (const Cell cell : loners) {
    if (cell == Cell::none || directory.doomed(cell)) continue;
    directory.doom(cell);
    *next++ = cell;
  }
  settled_ = static_cast<std::size_t>(next - doomed_.data());
  doomed_.resize(settled_);
  for (std::size_t i = first; engine_->journal != nullptr && i < doomed_.size(); ++i)
    engine_->journal->note_despawn({&doomed_[i], 1});
  batch.advance(static_cast<std::uint32_t>(loners.size()));
  stride_ = loners.size() == looked_at ? std::min(2 * stride_, longest_stride) : 1;
  return loners.size() == looked_at;
}

/// Despawns a run of entities from one table that have no sources, and whose hooks cannot record. Each is gone before
/// the next one's hooks run. False if the first is not like that.
bool Despawner::despawn_between_hooks(Batch& batch) {
  Directory& directory = engine_->directory;
  const TableId id = directory.locate(batch.entity()).table();
  if (batch.size() == 1 || id == no_table || engine_->journal != nullptr || !list_hooks(engine_->tables[id]))
    return false;
  Table& table = engine_->tables[id];
  const std::uint32_t before = batch.size();
  const Registry& registry = engine_->registry;
  const bool only_tables = registry.keepers().empty() && registry.tracked().empty() && registry.sparse().empty();
  Cell cell = Cell::none;
  const ScopeExit leave_no_mark{[&] { directory.unmark(cell); }};
  for (; !batch.empty(); batch.advance(1)) {
    cell = directory.cell_for(batch.entity());
    if (!directory.record(cell).is_of(batch.entity(), id) || (!only_tables && count_without_sources({&cell, 1}) == 0))
      break;
    directory.doom(cell);
    for (const auto& [event, component] : hooks_) engine_->fire(event, *component, cell, Cause::command);
    if (!only_tables) forget_outside_tables({&cell, 1});
    const Row row = directory.record(cell).row();
    for (Column& column : table.columns()) column.erase({&row, 1}, table.size());
    table.drop_row(row, directory);
    directory.vacate(cell);
  }
  return batch.size() != before;
}

/// False unless the table has hooks, none may record, and no sparse component has any.
bool Despawner::list_hooks(const Table& table) {
  if (!table.watched_on_despawn() || std::ranges::any_of(table.components(), &Component::records_on_despawn) ||
      std::ranges::any_of(engine_->registry.sparse(), &Component::watched_on_despawn)) {
    return false;
  }
  hooks_.clear();
  for (const Hook event : {Hook::despawn, Hook::replace, Hook::remove}) {
    for (const Component* component : table.components()) {
      if (component->watched(event)) hooks_.emplace_back(event, component);
    }
  }
  return true;
}

inline std::size_t Despawner::count_without_sources(std::span<const Cell> cells) const noexcept {
  for (const Keeper* keeper : linked_) cells = cells.first(keeper->count_without_sources(cells));
  for (const KeptComponent& kept : unlinked_) cells = cells.first(kept.keeper->count_without_sources(cells));
  return cells.size();
}

bool Despawner::is_watched(Cell cell) const noexcept {
  for (const Component* component : engine_->registry.sparse()) {
    if (component->sparse->has(cell) && component->watched_on_despawn()) return true;
  }
  return engine_->tables[engine_->directory.record(cell).table()].watched_on_despawn();
}

void Despawner::gather(Cell root) {
  Directory& directory = engine_->directory;
  if (linked_.empty()) {
    doomed_.push_back(root);
    directory.doom(root);
    return;
  }
  if (const std::size_t first = doomed_.size(); linked_.size() == 1 && linked_[0]->append_subtree(root, doomed_)) {
    for (const Cell cell : std::span{doomed_}.subspan(first)) directory.doom(cell);
    return;
  }
  // Whatever is marked is in one of the two lists, so that `unmark` finds it if a list fails to grow.
  pending_.push_back(root);
  while (!pending_.empty()) {
    const Cell cell = pending_.back();
    if (is_entered(cell)) {
      doomed_.push_back(flip_entered(cell));
    } else if (!directory.doomed(cell)) {
      const std::size_t height = pending_.size();
      for (const Keeper* keeper : linked_) keeper->append_sources(cell, pending_);
      if (pending_.size() == height) {
        doomed_.push_back(cell);
        directory.doom(cell);
      } else {
        std::reverse(pending_.begin() + static_cast<std::ptrdiff_t>(height), pending_.end());
        pending_[height - 1] = flip_entered(cell);
        directory.doom(cell);
        continue;
      }
    }
    pending_.pop_back();
  }
}

/// Whether the doomed from `first` on have hooks or surviving sources. Lists the latter in `losses_`.
bool Despawner::has_hooks_or_survivors(std::size_t first) {
  const std::span<const Cell> doomed = std::span{doomed_}.subspan(first);
  const auto is_target = [doomed](const KeptComponent& kept) {
    return kept.keeper->count_without_sources(doomed) != doomed.size();
  };
  for (const Cell cell : std::ranges::any_of(unlinked_, is_target) ? doomed : std::span<const Cell>{}) {
    for (const auto& [component, keeper] : unlinked_) {
      sources_.clear();
      keeper->append_sources(cell, sources_);
      for (const Cell source : sources_) {
        if (!engine_->directory.doomed(source)) losses_.push_back({source, component});
      }
    }
  }
  return !losses_.empty() ||
         (engine_->has_despawn_hooks && std::ranges::any_of(doomed, [this](Cell cell) { return is_watched(cell); }));
}

void Despawner::unmark(std::size_t first) noexcept {
  for (const Cell cell : std::span{doomed_}.subspan(first)) engine_->directory.unmark(cell);
  for (const Cell cell : pending_) {
    if (is_entered(cell)) engine_->directory.unmark(flip_entered(cell));
  }
  doomed_.resize(first);
  pending_.clear();
  losses_.clear();
}

Rejection Despawner::despawn_with_care(Batch& batch) {
  stride_ = 0;
  moves_.clear();
  if (!losses_.empty()) {
    if (std::optional<Error> error = plan_moves()) return reject(batch, std::move(*error));
  }
  run_hooks();
  if (engine_->journal != nullptr) engine_->journal->note_despawn(doomed_);
  for (const Move& move : moves_) remove_silently(*engine_, *move.transition, move.cell);
  free_doomed();
  batch.advance(1);
  return {};
}

/// Finds each survivor's new table and makes room there, so that nothing can fail once a hook has run.
std::optional<Error> Despawner::plan_moves() {
  const ScopeExit unpin{[this] { arrivals_.clear(); }};
  losses_by_cell_.clear();
  // Only with several relations can one survivor lose several.
  if (unlinked_.size() > 1) {
    losses_by_cell_ = losses_;
    std::ranges::sort(losses_by_cell_, [](const Loss& left, const Loss& right) {
      return left.cell != right.cell ? left.cell < right.cell : NameOrder{}(left.component, right.component);
    });
  }
  for (const Loss& loss : losses_) {
    std::span<const Loss> all{std::ranges::equal_range(losses_by_cell_, loss.cell, {}, &Loss::cell)};
    if (all.empty()) all = {&loss, 1};
    if (all.front().component != loss.component) continue;

    lost_parts_.clear();
    for (const Loss& each : all) lost_parts_.push_back({&each.component->type});
    const Transition* const transition = removal_from(*engine_, loss.cell, lost_parts_);
    if (transition == nullptr) return table_limit(transition);
    moves_.push_back({loss.cell, transition});
    if (transition->from == transition->to) continue;

    const auto found =
        std::ranges::find(arrivals_, transition->to, [](const Arrival& arrival) { return &arrival.pin.table(); });
    Arrival& arrival =
        found != arrivals_.end() ? *found : arrivals_.emplace_back(Arrival{TablePin{*transition->to}, 0});
    const Row wanted = ++arrival.count;
    if (transition->to->reserve(wanted) < wanted) return table_limit(transition);
  }
  return {};
}

void Despawner::run_hooks() {
  for (const Cell cell : doomed_) {
    const Table& table = engine_->tables[engine_->directory.record(cell).table()];
    if (!table.watched_on_despawn() && engine_->registry.sparse().empty()) continue;
    const std::span<Component* const> components =
        engine_->registry.sparse().empty() ? table.components() : engine_->components_of(cell, components_);
    const Cause cause = cell == doomed_.back() ? Cause::command : Cause::cascade;
    for (const Hook event : {Hook::despawn, Hook::replace, Hook::remove}) {
      engine_->fire(event, components, cell, cause);
    }
  }
  for (const Loss& loss : losses_) {
    for (const Hook event : {Hook::replace, Hook::remove}) {
      engine_->fire(event, {&loss.component, 1}, loss.cell, Cause::dead_target);
    }
  }
}

inline void Despawner::forget_outside_tables(std::span<const Cell> doomed) const noexcept {
  const Directory& directory = engine_->directory;
  for (const KeptComponent& kept : engine_->registry.keepers()) kept.keeper->forget(doomed);
  for (const Component* component : engine_->registry.tracked()) {
    for (const Cell cell : doomed) {
      if (component->value_of(directory, cell) != nullptr) component->changes->removed(directory.entity_at(cell));
    }
  }
  for (const Component* component : engine_->registry.sparse()) component->sparse->forget(doomed);
}

void Despawner::free_doomed() noexcept {
  Directory& directory = engine_->directory;
  forget_outside_tables(doomed_);
  unsigned used = 0;
  for (const Cell *next = doomed_.data(), *const end = next + doomed_.size(); next != end;) {
    const TableId id = directory.record(*next).table();
    Table& table = engine_->tables[id];
    Leavers& leavers = leavers_[id % leavers_.size()];
    used |= 1U << id % leavers_.size();
    if (leavers.table != &table || leavers.count == batch_rows) leavers.erase_values();
    leavers.table = &table;

    Table::Dropper rows{table};
    Row* row = leavers.rows.data() + leavers.count;
    for (const Cell* const last = next + std::min<std::ptrdiff_t>(end - next, batch_rows - leavers.count); next != last;
         ++next) {
      const Cell cell = *next;
      const Record record = directory.record(cell);
      if (record.table() != id) break;
      rows.drop(*row++ = record.row(), directory);
      directory.vacate(cell);
    }
    leavers.count = static_cast<Row>(row - leavers.rows.data());
  }
  for (; used != 0; used &= used - 1) leavers_[static_cast<std::size_t>(std::countr_zero(used))].erase_values();
  doomed_.clear();
  settled_ = 0;
}

void Despawner::Leavers::erase_values() noexcept {
  if (count == 0) return;
  for (Column& column : table->columns()) column.erase({rows.data(), count}, table->size() + count);
  count = 0;
}

}  // namespace tock::detail
