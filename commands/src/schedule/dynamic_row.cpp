#include <tock/core/detail/row_set.hpp>
#include <tock/core/detail/value_list.hpp>
#include <tock/core/events.hpp>

#include "dynamic_plan.hpp"

#include <algorithm>

namespace tock {
namespace {

using detail::Reach;

/// Null unless that term has this usage.
const ComponentType* type_used_as(const detail::DynamicPlan& plan, std::size_t term, TermUsage usage) noexcept {
  return term < plan.given.size() && plan.given[term].usage == usage ? plan.given[term].type : nullptr;
}

bool is_resource(TermUsage usage) noexcept {
  return usage == TermUsage::read_resource || usage == TermUsage::write_resource;
}

}  // namespace

bool DynamicRow::matches() const noexcept {
  if (chunk_->entities == nullptr) return true;
  const detail::WorldView& world = *chunk_->view;
  const Cell cell = world.cell_of_living(entity());
  const auto is_present = [&](const DynamicTerm& term) {
    const detail::Storage& storage = world.types.holder_of(*term.type);
    const bool has_it = term.type->kept_by != nullptr ? storage.kept_value(cell) != nullptr
                                                      : !term.type->sparse || storage.sparse_row(cell) != 0;
    return has_it == (term.usage != TermUsage::without);
  };
  const auto is_new = [&](const DynamicTerm& term) {
    if (term.usage != TermUsage::added && term.usage != TermUsage::changed) return true;
    const bool is_added = term.usage == TermUsage::added;
    const detail::RowBits rows =
        context_->state<detail::RowSet>(*term.type, is_added ? Reach::added : Reach::changed).of(chunk_->table);
    if (!rows.has_all) return rows.has(row_);
    const detail::Stamps& stamps = world.types.find(*term.type).stamps[static_cast<std::size_t>(cell)];
    return (is_added ? stamps.added : stamps.changed) > context_->last_run;
  };
  return std::ranges::all_of(plan_->row_filters, is_present) && std::ranges::all_of(plan_->row_filters, is_new);
}

const void* DynamicRow::find(std::size_t term) const noexcept {
  if (term >= plan_->given.size()) return nullptr;
  const auto [type, usage] = plan_->given[term];
  if (is_resource(usage)) return chunk_->view->types.find(*type).resource;
  if (usage > TermUsage::write_optional || chunk_->entities == nullptr) return nullptr;
  const detail::Storage& storage = chunk_->view->types.find(*type);
  if (type->sparse) return storage.sparse_value(chunk_->view->cell_of_living(entity()), type->size());
  const std::byte* const column = storage.column(chunk_->table);
  return column != nullptr ? column + row_ * type->size() : nullptr;
}

void* DynamicRow::edit(std::size_t term) const noexcept {
  const void* const value = find(term);
  if (value == nullptr || !detail::writes(plan_->given[term].usage)) return nullptr;
  const detail::Storage& storage = chunk_->view->types.find(*plan_->given[term].type);
  if (is_resource(plan_->given[term].usage)) {
    storage.resource_mark.lend(context_->loan);
  } else {
    chunk_->view->touch(storage, entity(), context_->now, context_->loan);
  }
  return const_cast<void*>(value);
}

std::size_t DynamicRow::event_count(std::size_t term) const noexcept {
  const ComponentType* const type = type_used_as(*plan_, term, TermUsage::read_events);
  return type != nullptr ? context_->state<detail::EventSpan>(*type, Reach::events_read).targets.size() : 0;
}

const void* DynamicRow::event(std::size_t term, std::size_t index) const noexcept {
  if (index >= event_count(term)) return nullptr;
  const ComponentType& type = *plan_->given[term].type;
  return context_->state<detail::EventSpan>(type, Reach::events_read).values + index * type.size();
}

void* DynamicRow::send(std::size_t term, Entity target) const {
  const ComponentType* const type = type_used_as(*plan_, term, TermUsage::send_events);
  if (type == nullptr) return nullptr;
  std::byte* const room = context_->state<detail::EventList>(*type, Reach::events_sent).append(target);
  type->lifetime.construct(*type, room);
  return room;
}

Result<void> DynamicRow::visit_matches(FunctionRef<const DynamicRow&> visit) const {
  if (chunk_->entities != nullptr)
    return Error{.code = ErrorCode::invalid_argument, .detail = "only a whole system's row can loop over its query"};
  return plan_->visit_matches(*chunk_->world, context_, visit);
}

Result<void> detail::DynamicPlan::visit_matches(const World& world, const Context* context,
                                                FunctionRef<const DynamicRow&> visit) const {
  struct Loop {
    const DynamicPlan* plan;
    FunctionRef<const DynamicRow&> visit;
  } loop{this, visit};
  const auto run = [](void* erased, const Chunk& chunk, const Context& lane) {
    const Loop& own = *static_cast<const Loop*>(erased);
    for (std::size_t index = chunk.begin; index < chunk.end; ++index) {
      const DynamicRow row{*own.plan, chunk, lane, index};
      if (row.matches()) own.visit(row);
    }
  };
  const auto written =
      std::ranges::find_if(given, [](const DynamicTerm& term) { return writes(term.usage) && !term.type->local; });
  return run_loop(world, {terms, run, &loop, written != given.end() ? written->type : nullptr}, context);
}

}  // namespace tock
