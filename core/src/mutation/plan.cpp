#include "plan.hpp"

#include "../support/refusals.hpp"
#include "../support/reserve.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace tock::detail {

Plan::Plan(PlanCache& cache, Verb verb, std::span<const NamedComponent> named, std::span<Component* const> sparse)
    : slots_(2, *cache.allocator_),
      mask_{slots_.size() - 1},
      sparse_{sparse.begin(), sparse.end(), *cache.allocator_},
      verb_{verb},
      cache_{&cache},
      named_{named.begin(), named.end(), *cache.allocator_},
      transitions_{StdAllocator<Transition>{*cache.allocator_}} {}

Plan::Slot& Plan::probe(Origin origin) noexcept {
  std::size_t index = home_of(origin);
  while (slots_[index].origin != origin && slots_[index].origin != Slot::empty) index = (index + 1) & mask_;
  return slots_[index];
}

void Plan::fill_slots() noexcept {
  mask_ = slots_.size() - 1;
  std::ranges::fill(slots_, Slot{});
  for (const Transition& transition : transitions_) probe(transition.origin) = {transition.origin, &transition};
}

const Transition* Plan::find_transition(Origin origin) {
  if (const Transition* const known = probe(origin).transition) return known;
  Transition transition{*cache_->allocator_};
  transition.origin = origin;
  transition.origin_bits = sparse_;
  if (const auto from = static_cast<TableId>(origin & max_tables); from != no_table)
    transition.from = &(*cache_->tables_)[from];
  const Planner planner{transition, verb_, named_};
  Table* const to = cache_->table_for(planner.table_after());
  if (to == nullptr) return nullptr;
  planner.finish(*to);
  moves_rows_ = moves_rows_ || (transition.from != nullptr && transition.from != to);

  if (2 * (transitions_.size() + 1) > slots_.size()) {
    slots_.resize(2 * slots_.size());
    fill_slots();
  }
  const Transition& added = transitions_.emplace_back(std::move(transition));
  probe(origin) = {origin, &added};
  return &added;
}

void Plan::forget_recyclable() noexcept {
  const auto is_affected = [](const Transition& transition) {
    return TableSet::is_recyclable(*transition.to) ||
           (transition.from != nullptr && TableSet::is_recyclable(*transition.from));
  };
  if (transitions_.remove_if(is_affected) != 0) fill_slots();
}

Plan* PlanCache::search(const Shape& shape) {
  // Bundles can have any number of shapes.
  constexpr std::size_t most_plans = 16'384;
  if (plans_.size() >= most_plans) clear();
  Result<Plan&> plan = find_or_make(shape);
  if (!plan) {
    fault_ = std::move(plan).error();
    return nullptr;
  }
  if (!shape.transient) recent_[slot(shape)] = {&shape, shape.fingerprint, &*plan};
  return &*plan;
}

Plan* PlanCache::removal(std::span<const Part> components) {
  Result<Plan&> plan = find_or_make({.verb = Verb::remove, .transient = true, .parts = components});
  return plan ? &*plan : nullptr;
}

Result<Plan&> PlanCache::find_or_make(const Shape& shape) {
  key_.assign(1, static_cast<std::size_t>(shape.verb));
  for (const Part& part : shape.parts) {
    if (shape.forbidden) return forbidden_to_add_remove(*part.type);
    Result<Component&> component = registry_->obtain(*part.type);
    if (!component) return std::move(component).error();
    key_.push_back(component->index);
  }
  if (const auto found = plans_.find(key_); found != plans_.end()) return found->second;

  std::vector<NamedComponent> named;
  for (const Part& part : shape.parts) {
    Component* const component = registry_->find(*part.type);
    if (find_named(named, component) == nullptr) {
      named.push_back({component, part.offset});
    } else if (shape.verb != Verb::remove) {
      return invalid(*part.type, "the bundle has the component twice");
    }
  }
  std::ranges::sort(named, NameOrder{}, &NamedComponent::component);

  std::vector<Component*> sparse;
  for (Component* component : with_requirements(named)) {
    if (component->sparse && (shape.verb != Verb::remove || find_named(named, component) != nullptr))
      sparse.push_back(component);
  }
  if (constexpr std::size_t most_sparse = 64 - table_bits; sparse.size() > most_sparse) {
    return Error{.code = ErrorCode::limit_exceeded,
                 .detail = "one command can touch at most " + std::to_string(most_sparse) + " sparse components"};
  }
  return plans_.try_emplace(key_, *this, shape.verb, named, sparse).first->second;
}

Table* PlanCache::table_for(std::span<Component* const> components) {
  if (Table* const found = tables_->find(components)) return found;
  if (tables_->needs_recycling()) recycle_tables();
  return tables_->is_full() ? nullptr : &tables_->add(tables_->make(components));
}

void PlanCache::recycle_tables() noexcept {
  for (auto& [key, plan] : plans_) plan.forget_recyclable();
  tables_->recycle();
}

void PlanCache::clear() noexcept {
  if (plans_.empty()) return;
  recent_.fill({});
  plans_.clear();
}

void PlanCache::shrink() {
  clear();
  shrink_to(key_, 0);
}

Error too_many_rows() {
  return {.code = ErrorCode::limit_exceeded,
          .detail = "at most " + std::to_string(max_rows) + " entities can have the same set of components"};
}

Error table_limit(const Transition* transition) {
  if (transition != nullptr) return too_many_rows();
  return {.code = ErrorCode::limit_exceeded,
          .detail = "living entities can have at most " + std::to_string(max_tables) + " different sets of components"};
}

}  // namespace tock::detail
