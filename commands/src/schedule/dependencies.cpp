#include "dependencies.hpp"

#include <algorithm>

namespace tock::detail {

namespace {

/// One type can be a component, a resource and an event, and those do not conflict.
enum class Domain : std::uint8_t { unshared, component, resource, event };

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

bool conflict(const Access& a, const Access& b) noexcept {
  if ((!a.writes && !b.writes) || domain_of(a.reach) == Domain::unshared || domain_of(b.reach) == Domain::unshared)
    return false;
  return a.type == nullptr || b.type == nullptr ||
         (domain_of(a.reach) == domain_of(b.reach) && same_type(*a.type, *b.type));
}

}  // namespace

std::optional<Dependency> dependency_between(std::span<const Step> steps, std::size_t earlier, std::size_t later) {
  const Step& first = steps[earlier];
  const Step& second = steps[later];
  if (std::ranges::count(second.conditions, earlier) != 0) return Dependency{false};
  if (std::ranges::binary_search(second.follows, earlier)) return Dependency{true};
  std::optional<Dependency> found;
  for (const Access& a : first.body->traits().accesses) {
    for (const Access& b : second.body->traits().accesses) {
      if (!conflict(a, b)) continue;
      found = Dependency{first.role != Role::condition && b.reach != Reach::events_sent, &a, &b};
      if (found->waits) return found;
    }
  }
  return found;
}

}  // namespace tock::detail
