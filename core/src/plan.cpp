#include "plan.hpp"

#include "refusals.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace tock::detail {

Plan::Plan(const Shape& shape, Registry& registry) : removes_{shape.verb == Verb::remove} {
  if (Result<void> resolved = resolve(shape, registry); !resolved) fault_ = std::move(resolved).error();
  if (!removes_) gather_requirements();
}

Result<void> Plan::resolve(const Shape& shape, Registry& registry) {
  for (const Part& part : shape.parts) {
    if (shape.unchecked && part.type->add_remove_token != nullptr) return forbidden_to_add_remove(*part.type);
    Result<Component&> component = registry.obtain(*part.type);
    if (!component) return std::move(component).error();
    if (named(&*component) == nullptr) {
      named_.push_back({&*component, part.offset});
    } else if (!removes_) {
      return invalid(*part.type, "the bundle has the component twice");
    }
  }
  std::ranges::sort(named_, NameOrder{}, &Named::component);
  return {};
}

void Plan::gather_requirements() {
  const auto gather = [this](const Component& component) {
    for (Component* required : component.required) {
      if (named(required) == nullptr && std::ranges::count(required_, required) == 0) required_.push_back(required);
    }
  };
  for (const Named& part : named_) gather(*part.component);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
  for (std::size_t i = 0; i < required_.size(); ++i) gather(*required_[i]);
}

const Plan::Named* Plan::named(const Component* component) const noexcept {
  const auto found = std::ranges::find(named_, component, &Named::component);
  return found != named_.end() ? &*found : nullptr;
}

const Transition* Plan::find_transition(TableId from, TableSet& tables) {
  auto found = transitions_.find(from);
  if (found == transitions_.end()) {
    Transition transition;
    if (from != no_table) transition.from = &tables[from];
    transition.to = tables.obtain(components_after(transition.from));
    if (transition.to == nullptr) return nullptr;
    plan_columns(transition);
    plan_observers(transition);
    found = transitions_.emplace(from, std::move(transition)).first;
  }
  recent_table_ = from;
  return recent_ = &found->second;
}

std::vector<Component*> Plan::components_after(const Table* from) const {
  std::vector<Component*> after;
  if (from != nullptr) after.assign(from->components().begin(), from->components().end());
  if (removes_) {
    std::erase_if(after, [this](const Component* component) { return named(component) != nullptr; });
    return after;
  }
  for (const Named& part : named_) after.push_back(part.component);
  after.insert(after.end(), required_.begin(), required_.end());
  std::ranges::sort(after, NameOrder{});
  after.erase(std::ranges::unique(after).begin(), after.end());
  return after;
}

void Plan::plan_columns(Transition& transition) const {
  Table* const from = transition.from;
  Table& to = *transition.to;
  for (const Component* component : to.components()) {
    if (component->type.lifetime.size == 0) continue;
    if (const Named* part = named(component)) {
      transition.written.push_back({to.column(*component), part->offset});
    } else if (from == nullptr || !from->has(*component)) {
      transition.defaulted.push_back(to.column(*component));
    } else if (from != &to) {
      transition.carried.push_back({from->column(*component), to.column(*component)});
    }
  }
  if (from == nullptr || from == &to) return;
  for (const Named& part : named_) {
    if (Column* const column = from->column(*part.component)) transition.dropped.push_back(column);
  }
}

void Plan::plan_observers(Transition& transition) const {
  const auto had = [&](const Component* component) {
    return transition.from != nullptr && transition.from->has(*component);
  };
  const auto watch = [&](std::vector<Component*>& list, Component* component, Hook event) {
    if (!component->watched(event)) return;
    list.push_back(component);
    transition.watched = true;
  };
  for (const auto& [component, offset] : named_) {
    if (removes_ && !had(component)) continue;
    if (had(component)) watch(transition.on_replace, component, Hook::replace);
    if (removes_) watch(transition.on_remove, component, Hook::remove);
    for (const std::unique_ptr<Keeper>& keeper : component->keepers) {
      transition.guards.push_back({keeper.get(), component, offset, had(component)});
      transition.displaces = transition.displaces || keeper->options().displaces;
    }
  }
  if (removes_) return;
  for (Component* component : transition.to->components()) {
    if (!had(component)) watch(transition.on_add, component, Hook::add);
    if (!had(component) || named(component) != nullptr) watch(transition.on_insert, component, Hook::insert);
  }
}

Plan& PlanCache::search(const Shape& shape, Registry& registry) {
  key_.assign({static_cast<std::uintptr_t>(shape.verb), std::uintptr_t{shape.unchecked}});
  for (const Part& part : shape.parts) key_.push_back(reinterpret_cast<std::uintptr_t>(part.type));
  auto found = plans_.find(key_);
  if (found == plans_.end()) found = plans_.try_emplace(key_, shape, registry).first;
  if (!shape.transient) recent_[slot(shape)] = {&shape, &found->second};
  return found->second;
}

void PlanCache::clear() noexcept {
  if (plans_.empty()) return;
  recent_.fill({});
  plans_.clear();
}

Error table_limit(const Transition* transition) {
  return {.code = ErrorCode::limit_exceeded,
          .detail = transition == nullptr
                        ? "a world holds at most " + std::to_string(max_tables) + " different sets of components"
                        : "at most " + std::to_string(max_rows) + " entities can have the same set of components"};
}

}  // namespace tock::detail
