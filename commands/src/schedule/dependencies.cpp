#include "dependencies.hpp"

namespace tock::detail {

namespace {

bool conflict(const Access& a, const Access& b) noexcept {
  if ((!a.writes && !b.writes) || domain_of(a.reach) == Domain::unshared || domain_of(b.reach) == Domain::unshared)
    return false;
  return a.type == nullptr || b.type == nullptr ||
         (domain_of(a.reach) == domain_of(b.reach) && same_type(*a.type, *b.type));
}

std::optional<Dependency> conflict_between(const Step& first, const Step& second) {
  std::optional<Dependency> found;
  for (const Access& a : first.body->traits().accesses) {
    for (const Access& b : second.body->traits().accesses) {
      if (!conflict(a, b)) continue;
      found = Dependency{is_waited_for(first) && has_to_wait(b), &a, &b};
      if (found->waits) return found;
    }
  }
  return found;
}

/// By step: whether the gate waits for it, itself or through other gates.
std::vector<bool> steps_before(const SystemOrder& order, std::size_t last_gate) {
  std::vector<bool> steps(order.steps.size());
  std::vector<bool> gates(last_gate + 1);
  gates[last_gate] = true;
  for (std::size_t gate = gates.size(); gate-- != 0;) {
    if (!gates[gate]) continue;
    for (const std::size_t step : order.gates[gate].steps) steps[step] = true;
    for (const std::size_t earlier : order.gates[gate].gates) gates[earlier] = true;
  }
  return steps;
}

}  // namespace

Domain domain_of(Reach reach) noexcept {
  switch (reach) {
    case Reach::own_row:
    case Reach::any_entity:
    case Reach::changed: return Domain::component;
    case Reach::resource:
    case Reach::reduction: return Domain::resource;
    case Reach::events_read:
    case Reach::inbox:
    case Reach::events_sent: return Domain::event;
    default: return Domain::unshared;
  }
}

std::vector<std::optional<Dependency>> dependencies_of(const SystemOrder& order, std::size_t later) {
  std::vector<std::optional<Dependency>> dependencies(later);
  const Step& step = order.steps[later];
  if (ends_stage(step)) return dependencies;
  const std::vector<bool> follows = steps_before(order, step.gate);
  for (std::size_t earlier = 0; earlier < later; ++earlier) {
    if (ends_stage(order.steps[earlier])) continue;
    dependencies[earlier] = follows[earlier] ? Dependency{true} : conflict_between(order.steps[earlier], step);
  }
  for (const std::size_t condition : step.conditions) dependencies[condition] = Dependency{false};
  return dependencies;
}

}  // namespace tock::detail
