// The order of a schedule and its waves, worked out the plain and slow way, by looking at every pair.
#pragma once

#include "schedule/dependencies.hpp"
#include "schedule/order_graph.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

namespace test::reference {

using tock::detail::Access;
using tock::detail::Dependency;
using tock::detail::Entry;
using tock::detail::OrderGraph;
using tock::detail::Reach;
using tock::detail::Role;
using Indexes = std::vector<std::size_t>;

struct Step {
  [[nodiscard]] bool ends_stage() const { return role == Role::barrier || role == Role::exclusive; }

  Role role;
  const Entry* entry = nullptr;
  const tock::detail::SystemBody* body = nullptr;
  std::set<std::size_t> follows{};
  Indexes conditions{};
};

inline Indexes wanted_positions(const OrderGraph& graph) {
  Indexes wanted(graph.nodes.size());
  for (std::size_t node = 0; node < wanted.size(); ++node)
    wanted[node] = graph.is_bound(node) ? std::numeric_limits<std::size_t>::max() : node;
  for (Indexes before; before != wanted;) {
    before = wanted;
    for (std::size_t node = 0; node < wanted.size(); ++node) {
      for (const std::size_t other : graph.nodes[node].overtaken_by)
        wanted[other] = std::min(wanted[other], wanted[node]);
    }
  }
  return wanted;
}

/// Leaves out the nodes that a loop holds back.
inline Indexes sorted_nodes(const OrderGraph& graph) {
  const Indexes wanted = wanted_positions(graph);
  const auto rank = [&](std::size_t node) { return std::tuple{!graph.is_bound(node), wanted[node], node}; };
  std::vector<bool> placed(graph.nodes.size());
  const auto is_placed = [&](std::size_t node) -> bool { return placed[node]; };
  Indexes order;
  while (true) {
    Indexes ready;
    for (std::size_t node = 0; node < placed.size(); ++node) {
      if (!placed[node] && std::ranges::all_of(graph.nodes[node].earlier, is_placed)) ready.push_back(node);
    }
    if (ready.empty()) return order;
    order.push_back(std::ranges::min(ready, {}, rank));
    placed[order.back()] = true;
  }
}

/// Lists for each step all the steps that it follows.
class StepList {
 public:
  StepList(const OrderGraph& graph, const Indexes& nodes) : graph_{&graph} {
    for (const std::size_t node : nodes) add(node);
  }

  std::vector<Step> steps;

 private:
  void add(std::size_t node) {
    const Entry* const entry = graph_->nodes[node].entry;
    if (entry == nullptr || entry->role == Role::exclusive) {
      if (!steps.empty() && steps.back().role == Role::system) steps.push_back({Role::barrier});
    }
    if (entry == nullptr) return asked_.clear();
    std::set<std::size_t> follows;
    for (const std::size_t earlier : graph_->nodes[node].earlier)
      follows.insert(passed_on_[earlier].begin(), passed_on_[earlier].end());
    if (entry->role == Role::set) {
      passed_on_[node] = follows;
      return;
    }
    Indexes conditions;
    if (entry->role != Role::barrier) {
      for (const std::size_t owner : owners_of(node)) ask(owner, follows);
      conditions = asked_for(node);
    }
    passed_on_[node] = {steps.size()};
    steps.push_back({entry->role, entry, entry->body.get(), follows, conditions});
  }

  void ask(std::size_t owner, const std::set<std::size_t>& follows) {
    if (!asked_.try_emplace(owner).second) return;
    const Entry* const entry = graph_->nodes[owner].entry;
    for (const auto& condition : entry->conditions) {
      steps.push_back({Role::condition, entry, condition.get(), follows, asked_for(owner)});
      asked_[owner].push_back(steps.size() - 1);
    }
  }

  /// The sets around a node, outermost first, and then the node.
  // NOLINTNEXTLINE(misc-no-recursion)
  [[nodiscard]] Indexes owners_of(std::size_t node) const {
    Indexes owners;
    for (const std::size_t set : graph_->nodes[node].sets) {
      for (const std::size_t owner : owners_of(set)) {
        if (std::ranges::count(owners, owner) == 0) owners.push_back(owner);
      }
    }
    owners.push_back(node);
    return owners;
  }

  [[nodiscard]] Indexes asked_for(std::size_t node) const {
    Indexes all;
    for (const std::size_t owner : owners_of(node))
      all.insert(all.end(), asked_.at(owner).begin(), asked_.at(owner).end());
    return all;
  }

  const OrderGraph* graph_;
  std::map<std::size_t, std::set<std::size_t>> passed_on_;
  std::map<std::size_t, Indexes> asked_;
};

inline bool conflict(const Access& a, const Access& b) {
  using tock::detail::Domain;
  const Domain first = tock::detail::domain_of(a.reach);
  const Domain second = tock::detail::domain_of(b.reach);
  if ((!a.writes && !b.writes) || first == Domain::unshared || second == Domain::unshared) return false;
  return a.type == nullptr || b.type == nullptr || (first == second && tock::detail::same_type(*a.type, *b.type));
}

inline std::optional<Dependency> dependency(const std::vector<Step>& steps, std::size_t earlier, std::size_t later) {
  const Step& first = steps[earlier];
  const Step& second = steps[later];
  if (first.ends_stage() || second.ends_stage()) return std::nullopt;
  if (std::ranges::count(second.conditions, earlier) != 0) return Dependency{false};
  if (second.follows.contains(earlier)) return Dependency{true};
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

inline Indexes waves_of(const std::vector<Step>& steps) {
  Indexes waves(steps.size());
  std::size_t stage_begin = 0;
  for (std::size_t later = 0; later < steps.size(); ++later) {
    for (std::size_t earlier = stage_begin; earlier < later; ++earlier) {
      if (const std::optional<Dependency> found = dependency(steps, earlier, later))
        waves[later] = std::max(waves[later], waves[earlier] + (found->waits ? 1 : 0));
    }
    if (steps[later].ends_stage()) stage_begin = later + 1;
  }
  return waves;
}

}  // namespace test::reference
