#include "registry.hpp"

#include "../support/reserve.hpp"
#include "../types/runtime_type.hpp"
#include "table.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace tock::detail {

namespace {

std::string origin_of(std::string_view name, const ComponentType& type) {
  if (name != type.name) return "the mirror of " + std::string{type.name};
  return type.identity.module != nullptr ? std::string{type.identity.spelling} : "one defined at run time";
}

Error name_clash(std::string_view name, const ComponentType& first, const ComponentType& second) {
  return {.code = ErrorCode::name_clash,
          .component = std::string{name},
          .detail = "two types have this name: " + origin_of(name, first) + " and " + origin_of(name, second)};
}

}  // namespace

Component::Component(const ComponentType& descriptor, Allocator& allocator)
    : type{descriptor},
      column_index{allocator},
      mark_index{allocator},
      mirror_sums{allocator},
      tables{allocator},
      resource_room{descriptor, allocator} {
  is_local = type.local;
  if (type.value != nullptr) field_plan.emplace(*type.value);
  if (type.sparse) sparse = std::make_unique<SparseSet>(type, *this, allocator);
}

std::vector<Cell> Component::holders(const Directory& directory) const {
  if (sparse) return {sparse->cells().begin(), sparse->cells().end()};
  std::vector<Cell> cells;
  for (const Table* table : tables) {
    for (Row row = 0; row < table->size(); ++row) cells.push_back(directory.find(table->entities()[row]));
  }
  return cells;
}

std::size_t Component::holder_count() const noexcept {
  std::size_t count = sparse ? sparse->cells().size() : 0;
  for (const Table* table : tables) count += table->size();
  return count;
}

Keeper* Component::mirror() const noexcept {
  const auto found = std::ranges::find_if(keepers, [](const auto& each) { return !each->options().kept_name.empty(); });
  return found != keepers.end() ? found->get() : nullptr;
}

void Component::make_room_for_table(std::size_t id_count) {
  reserve_for(tables, table_count + 1);
  if (mark_index.size() < id_count) mark_index.resize(id_count);
  marks = mark_index;
  if (column_index.size() < id_count) column_index.resize(id_count);
  columns = column_index;
}

void Component::shrink(std::size_t cell_count) {
  std::size_t id_count = column_index.size();
  while (id_count != 0 && column_index[id_count - 1] == nullptr) --id_count;
  shrink_to(column_index, id_count);
  columns = column_index;
  shrink_to(mark_index, id_count);
  marks = mark_index;
  shrink_to(mirror_sums, cell_count / Directory::page_size);
  shrink_capacity_to(tables, table_count);
  if (sparse) sparse->shrink(cell_count);
  if (changes) changes->shrink(cell_count);
  if (events) events->shrink();
  for (const std::unique_ptr<Keeper>& each : keepers) each->shrink();
}

void Component::clear_resource() noexcept {
  resource = nullptr;
  resource_mark.lend(brief_loan);
  resource_room.clear();
}

void* Component::make_resource_room() {
  resource_room.make_room(1);
  resource_mark.lend(brief_loan);
  return resource = resource_room.append();
}

Component* Registry::find(const ComponentType& type) const noexcept {
  const Storage& storage = view_->types.find(type);
  if (&storage == &view_->types.absent()) return nullptr;
  // The type table hands out as const what this class owns.
  return const_cast<Component*>(static_cast<const Component*>(&storage));
}

Component* Registry::find(std::string_view name) const noexcept {
  const auto found = stable_names_.find(name);
  return found != stable_names_.end() && found->second->name == name ? find(*found->second) : nullptr;
}

Result<void> Registry::check_usable(const ComponentType& type) const {
  if (type.identity.module == nullptr) {
    return Error{.code = ErrorCode::wrong_world,
                 .component = std::string{type.name},
                 .detail = "the component was defined in another world"};
  }
  return type.value != nullptr ? check_name(type.name, type) : Result<void>{};
}

Result<void> Registry::check_name(std::string_view name, const ComponentType& type) const {
  const auto holder = stable_names_.find(name);
  if (holder == stable_names_.end() || holder->second == &type) return {};
  return name_clash(name, *holder->second, type);
}

Result<void> Registry::check_kept_name(const ComponentType& type, const Keeper* keeper) const {
  if (keeper == nullptr || keeper->options().kept_name.empty()) return {};
  if (keeper->options().kept_name == type.name) return name_clash(type.name, type, type);
  return check_name(keeper->options().kept_name, type);
}

Result<Component&> Registry::obtain(const ComponentType& type) {
  if (Component* const known = find(type)) return *known;
  std::unique_ptr<Keeper> keeper = type.make_keeper != nullptr ? type.make_keeper(view_->cells) : nullptr;
  Result<void> usable = check_usable(type).and_then([&] { return check_kept_name(type, keeper.get()); });
  if (!usable) return std::move(usable).error();
  return add(type, std::move(keeper));
}

Result<const ComponentType&> Registry::define(const ComponentSpec& spec, std::unique_ptr<Keeper> keeper) {
  Result<std::unique_ptr<RuntimeType>> made = RuntimeType::make(spec);
  if (!made) return std::move(made).error();
  const std::shared_ptr<const RuntimeType> owner = std::move(*made);
  return define(std::shared_ptr<const ComponentType>{owner, &owner->type()}, std::move(keeper));
}

Result<const ComponentType&> Registry::define(std::shared_ptr<const ComponentType> made,
                                              std::unique_ptr<Keeper> keeper) {
  const ComponentType& type = *made;
  Result<void> usable = check_name(type.name, type).and_then([&] { return check_kept_name(type, keeper.get()); });
  if (!usable) return std::move(usable).error();
  allocators_->runtime_types.push_back(std::move(made));
  return add(type, std::move(keeper)).type;
}

Component& Registry::add(const ComponentType& type, std::unique_ptr<Keeper> keeper) {
  auto made = std::make_unique<Component>(type, allocators_->components);
  Names names = names_for(type, keeper.get());
  if (keeper) make_room_for_keeper(*made);
  if (type.sparse) make_room_for_sparse();
  reserve_for(components_, components_.size() + 1);
  view_->types.add(type, *made);

  // Nothing below throws, or a type could be half known.
  Component& component = *components_.emplace_back(std::move(made));
  component.index = components_.size() - 1;
  if (type.sparse) add_sparse(component);
  stable_names_.merge(names);
  if (keeper) attach(component, std::move(keeper));
  return component;
}

void Registry::make_room_for_sparse() {
  reserve_for(sparse_, sparse_.size() + 1);
  reserve_for(sparse_as_met_, sparse_.size() + 1);
  if (sparse_.size() != few_sparse_types) return;
  for (const Component* component : sparse_)
    sparse_filter_.resize(std::max(sparse_filter_.size(), component->sparse->index().cell_count()));
}

void Registry::add_sparse(Component& component) noexcept {
  const std::size_t joined = has_sparse_filter() ? sparse_.size() : 0;
  sparse_.insert(std::ranges::upper_bound(sparse_, &component, NameOrder{}), &component);
  sparse_as_met_.push_back(&component);
  if (!has_sparse_filter()) return;
  for (std::size_t at = joined; at < sparse_as_met_.size(); ++at) {
    SparseSet& set = *sparse_as_met_[at]->sparse;
    set.index().join(sparse_filter_, std::uint64_t{1} << at % 64, set.cells());
  }
}

void Registry::forget_sparse(std::span<const Cell> doomed) noexcept {
  if (!has_sparse_filter()) {
    for (const Component* component : sparse_) component->sparse->forget(doomed);
    return;
  }
  for (const Cell cell : doomed) {
    if (static_cast<std::size_t>(cell) >= sparse_filter_.size()) continue;
    for_each_sparse(cell, [cell](const Component& component) { component.sparse->forget({&cell, 1}); });
    sparse_filter_[static_cast<std::size_t>(cell)] = 0;
  }
}

void Registry::shrink(std::size_t cell_count) {
  for (const auto& component : components_) component->shrink(cell_count);
  shrink_to(sparse_filter_, cell_count);
}

Registry::Names Registry::names_for(const ComponentType& type, const Keeper* keeper) {
  Names names;
  if (type.value == nullptr) return names;
  names.emplace(type.name, &type);
  if (keeper != nullptr && !keeper->options().kept_name.empty()) names.emplace(keeper->options().kept_name, &type);
  return names;
}

void Registry::track(Component& component) {
  reserve_for(tracked_, tracked_.size() + 1);
  reserve_for(queues_, queues_.size() + 1);
  const std::vector<Cell> holders = component.holders(view_->directory);
  auto log = std::make_unique<ChangeLog>(component, allocators_->side_storage);
  if (!holders.empty()) log->prepare(std::ranges::max(holders));
  for (const Cell cell : holders) log->added(cell, view_->clock);
  component.changes = std::move(log);
  tracked_.push_back(&component);
  queues_.push_back(&component.changes->removals());
}

EventQueue& Registry::events_of(Component& component) {
  if (!component.events) {
    reserve_for(queues_, queues_.size() + 1);
    component.events = std::make_unique<EventQueue>(component.type, allocators_->events);
    queues_.push_back(component.events.get());
  }
  return *component.events;
}

void Registry::add_keeper(Component& component, std::unique_ptr<Keeper> keeper) {
  make_room_for_keeper(component);
  stable_names_.merge(names_for(component.type, keeper.get()));
  attach(component, std::move(keeper));
}

void Registry::make_room_for_keeper(Component& component) {
  reserve_for(keepers_, keepers_.size() + 1);
  reserve_for(component.keepers, component.keepers.size() + 1);
}

void Registry::attach(Component& component, std::unique_ptr<Keeper> keeper) noexcept {
  Keeper* const added = component.keepers.emplace_back(std::move(keeper)).get();
  component.keeper = component.keepers.front().get();
  keepers_.insert(std::ranges::upper_bound(keepers_, &component, NameOrder{}, &KeptComponent::component),
                  {&component, added});
}

}  // namespace tock::detail
