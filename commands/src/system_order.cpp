#include "system_order.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <string_view>
#include <utility>

namespace tock::detail {

namespace {

using Systems = std::span<const std::unique_ptr<System>>;

/// One system in the graph of `before` and `after`. Systems are numbered as they were added.
struct Node {
  std::vector<std::size_t> earlier;
  std::vector<std::size_t> later;
  std::vector<std::size_t> overtakes;  ///< Those in `later` that this system named itself.
};

Error invalid(const System& system, std::string cause) {
  return {.code = ErrorCode::invalid_schedule, .system = system.name, .detail = std::move(cause)};
}

Result<std::vector<Node>> make_graph(Systems systems) {
  std::map<std::string_view, std::size_t> numbers;
  for (const std::unique_ptr<System>& system : systems) {
    if (!numbers.emplace(system->name, numbers.size()).second) return invalid(*system, "two systems have this name");
    if (system->grain == 0) return invalid(*system, "the grain must be at least one row");
  }
  std::vector<Node> graph(systems.size());
  for (std::size_t self = 0; self < systems.size(); ++self) {
    const System& system = *systems[self];
    for (const bool is_before : {true, false}) {
      for (const std::string& name : is_before ? system.before : system.after) {
        const auto other = numbers.find(name);
        if (other == numbers.end())
          return invalid(system, "it is ordered against \"" + name + "\", and no system has that name");
        const auto [first, second] = is_before ? std::pair{self, other->second} : std::pair{other->second, self};
        graph[first].later.push_back(second);
        graph[second].earlier.push_back(first);
        if (is_before) graph[self].overtakes.push_back(second);
      }
    }
  }
  return graph;
}

/// Where each system would like to stand: where it was added, or where the earliest one that it overtakes was.
std::vector<std::size_t> wanted_positions(const std::vector<Node>& graph) {
  std::vector<std::size_t> wanted(graph.size());
  std::iota(wanted.begin(), wanted.end(), 0);
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t self = 0; self < graph.size(); ++self) {
      for (const std::size_t other : graph[self].overtakes) {
        changed = changed || wanted[other] < wanted[self];
        wanted[self] = std::min(wanted[self], wanted[other]);
      }
    }
  }
  return wanted;
}

/// `waiting` counts, for each system, the earlier ones that could not be placed.
Error describe_loop(Systems systems, const std::vector<Node>& graph, const std::vector<std::size_t>& waiting) {
  const auto is_stuck = [&](std::size_t system) { return waiting[system] != 0; };
  std::size_t current = 0;
  while (!is_stuck(current)) ++current;
  std::vector<std::size_t> path;
  while (std::ranges::count(path, current) == 0) {
    path.push_back(current);
    current = *std::ranges::find_if(graph[current].earlier, is_stuck);
  }
  std::string text = "the order has a loop: ";
  for (auto step = std::ranges::find(path, current); step != path.end(); ++step) {
    text += '"' + systems[*step]->name + "\" after ";
  }
  return invalid(*systems[current], text + '"' + systems[current]->name + '"');
}

}  // namespace

Result<std::vector<OrderedSystem>> put_in_order(Systems systems) {
  Result<std::vector<Node>> made = make_graph(systems);
  if (!made) return std::move(made).error();
  const std::vector<Node>& graph = *made;
  const std::vector<std::size_t> wanted = wanted_positions(graph);

  std::vector<std::size_t> waiting(graph.size());
  std::set<std::pair<std::size_t, std::size_t>> ready;
  for (std::size_t system = 0; system < graph.size(); ++system) {
    waiting[system] = graph[system].earlier.size();
    if (waiting[system] == 0) ready.emplace(wanted[system], system);
  }

  std::vector<OrderedSystem> order;
  std::vector<std::size_t> positions(graph.size());
  while (!ready.empty()) {
    const std::size_t system = ready.extract(ready.begin()).value().second;
    positions[system] = order.size();
    OrderedSystem& placed = order.emplace_back(OrderedSystem{systems[system].get(), {}});
    for (const std::size_t earlier : graph[system].earlier) placed.follows.push_back(positions[earlier]);
    for (const std::size_t later : graph[system].later) {
      if (--waiting[later] == 0) ready.emplace(wanted[later], later);
    }
  }
  if (order.size() != graph.size()) return describe_loop(systems, graph, waiting);
  return order;
}

}  // namespace tock::detail
