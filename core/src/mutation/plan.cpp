#include "plan.hpp"

#include "support/refusals.hpp"
#include "support/reserve.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace tock::detail {

namespace {

const NamedComponent* find_named(std::span<const NamedComponent> named, const Component* component) noexcept {
  const auto found = std::ranges::find(named, component, &NamedComponent::component);
  return found != named.end() ? &*found : nullptr;
}

/// The named components, and what they require transitively.
std::vector<Component*> with_requirements(std::span<const NamedComponent> named) {
  std::vector<Component*> all;
  for (const NamedComponent& part : named) all.push_back(part.component);
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (Component* required : all[i]->required) {
      if (std::ranges::count(all, required) == 0) all.push_back(required);
    }
  }
  std::ranges::sort(all, NameOrder{});
  return all;
}

bool is_plain(const Transition& transition, Verb verb) noexcept {
  if (!transition.side_effects.empty() || (transition.from != nullptr && !transition.origin_bits.empty())) return false;
  if (verb == Verb::remove || transition.guards.empty()) return true;
  // An entity that changes tables has another origin for its next command, which the keeper could not know.
  return transition.guards.size() == 1 && transition.guards[0].keeper->options().links_many && !transition.displaces &&
         (transition.from == nullptr || transition.from == transition.to);
}

/// Fills in a transition whose origin is set.
class Planner {
 public:
  Planner(Transition& transition, Verb verb, std::span<const NamedComponent> named) : transition_{&transition} {
    if (verb == Verb::remove) {
      for (const NamedComponent& part : named) {
        if (had(*part.component)) steps_.push_back({part.component, Effect::removed, 0});
      }
      return;
    }
    std::vector<NamedComponent> written;
    for (const NamedComponent& part : named) {
      if (verb != Verb::insert_if_absent || !had(*part.component)) {
        written.push_back(part);
      } else if (part.component->type.lifetime.destroy != nullptr) {
        transition.unused.push_back({&part.component->type, part.offset});
      }
    }
    for (Component* component : with_requirements(written)) {
      if (const NamedComponent* part = find_named(written, component)) {
        steps_.push_back({component, had(*component) ? Effect::overwritten : Effect::added, part->offset});
      } else if (!had(*component)) {
        steps_.push_back({component, Effect::defaulted, 0});
      }
    }
  }

  [[nodiscard]] std::vector<Component*> table_after() const {
    std::vector<Component*> after;
    if (const Table* from = transition_->from) after.assign(from->components().begin(), from->components().end());
    for (const auto& [component, effect, offset] : steps_) {
      if (component->sparse || effect == Effect::overwritten) continue;
      const auto place = std::ranges::lower_bound(after, component, NameOrder{});
      effect == Effect::removed ? after.erase(place) : after.insert(place, component);
    }
    return after;
  }

  void plan_storage() const {
    Table* const from = transition_->from;
    Table& to = *transition_->to;
    for (const auto& [component, effect, offset] : steps_) {
      if (effect != Effect::defaulted) transition_->named.push_back({&component->type, offset});
      if (component->sparse || component->changes) {
        transition_->side_effects.push_back({component->sparse.get(), component->changes.get(), effect, offset});
      }
      transition_->marks = transition_->marks || component->marks_writes;
      if (component->sparse || component->type.size() == 0) continue;
      if (effect == Effect::added || effect == Effect::overwritten)
        transition_->written.push_back({to.column(*component), offset});
      if (effect == Effect::defaulted) transition_->defaulted.push_back(to.column(*component));
      if (from != &to && (effect == Effect::removed || effect == Effect::overwritten)) {
        transition_->dropped.push_back(from->column(*component));
      }
    }
    if (from == nullptr || from == &to) return;
    for (const Component* component : from->components()) {
      if (component->type.size() != 0 && std::ranges::count(steps_, component, &Step::component) == 0) {
        transition_->carried.push_back({from->column(*component), to.column(*component)});
      }
    }
  }

  void plan_observers() const {
    for (const Step& step : steps_) {
      const bool was_there = step.effect == Effect::overwritten || step.effect == Effect::removed;
      const auto watch = [&](Vector<Component*>& list, Hook event) {
        if (!step.component->watched(event)) return;
        list.push_back(step.component);
        transition_->watched = true;
      };
      was_there ? watch(transition_->on_replace, Hook::replace) : watch(transition_->on_add, Hook::add);
      step.effect == Effect::removed ? watch(transition_->on_remove, Hook::remove)
                                     : watch(transition_->on_insert, Hook::insert);
      for (const std::unique_ptr<Keeper>& keeper : step.component->keepers) {
        transition_->guards.push_back({keeper.get(), step.component, step.offset, was_there});
        transition_->displaces = transition_->displaces || keeper->options().displaces;
      }
    }
  }

 private:
  struct Step {
    Component* component;
    Effect effect;
    std::size_t offset;
  };

  [[nodiscard]] bool had(const Component& component) const noexcept {
    if (!component.sparse) return transition_->from != nullptr && transition_->from->has(component);
    const auto bit = std::ranges::find(transition_->origin_bits, &component) - transition_->origin_bits.begin();
    return (transition_->origin >> (table_bits + static_cast<unsigned>(bit)) & 1U) != 0;
  }

  Transition* transition_;
  std::vector<Step> steps_;  ///< In name order.
};

}  // namespace

Plan::Plan(PlanCache& cache, Verb verb, std::span<const NamedComponent> named, std::span<Component* const> sparse)
    : cache_{&cache},
      verb_{verb},
      named_{named.begin(), named.end(), *cache.allocator_},
      sparse_{sparse.begin(), sparse.end(), *cache.allocator_},
      transitions_{Transitions::allocator_type{*cache.allocator_}} {}

const Transition* Plan::find_transition(Origin origin) {
  auto found = transitions_.find(origin);
  if (found == transitions_.end()) {
    Transition transition{*cache_->allocator_};
    transition.origin = origin;
    transition.origin_bits = sparse_;
    if (const auto from = static_cast<TableId>(origin & max_tables); from != no_table)
      transition.from = &(*cache_->tables_)[from];
    const Planner planner{transition, verb_, named_};
    transition.to = cache_->table_for(planner.table_after());
    if (transition.to == nullptr) return nullptr;
    planner.plan_storage();
    planner.plan_observers();
    transition.is_plain = is_plain(transition, verb_);
    transition.is_one_sparse = transition.from == transition.to && transition.written.empty() &&
                               transition.guards.empty() && sparse_.size() == 1 &&
                               transition.side_effects.size() == 1 && transition.side_effects[0].changes == nullptr;
    found = transitions_.emplace(origin, std::move(transition)).first;
  }
  return recent_ = &found->second;
}

void Plan::forget_recyclable() noexcept {
  recent_ = nullptr;
  std::erase_if(transitions_, [](const auto& entry) {
    const Transition& transition = entry.second;
    return TableSet::is_recyclable(*transition.to) ||
           (transition.from != nullptr && TableSet::is_recyclable(*transition.from));
  });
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
