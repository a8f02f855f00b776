#include "system_order.hpp"

#include "order_graph.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace tock::detail {

namespace {

/// Turns a graph's nodes into steps, given them in order.
class StepWriter {
 public:
  explicit StepWriter(const OrderGraph& graph)
      : graph_{&graph}, passed_on_(graph.nodes.size()), owners_(graph.nodes.size()) {}

  void add(std::size_t node) {
    const OrderGraph::Node& current = graph_->nodes[node];
    if (current.entry == nullptr) return end_startup();
    std::vector<std::size_t> follows = gather(current.earlier, passed_on_);
    std::ranges::sort(follows);
    owners_[node] = gather(current.sets, owners_);
    owners_[node].push_back(node);
    if (graph_->is_bound(node)) {
      passed_on_[node] = std::move(follows);
      return;
    }
    const Entry& entry = *current.entry;
    if (entry.role == Role::exclusive) add_barrier();
    std::vector<std::size_t> conditions;
    if (entry.role != Role::barrier) conditions = conditions_of(node, follows);
    passed_on_[node] = {steps.size()};
    steps.push_back({entry.role, &entry, entry.body.get(), std::move(follows), std::move(conditions)});
  }

  std::vector<Step> steps;

 private:
  using Lists = std::vector<std::vector<std::size_t>>;

  /// The lists of these nodes, one after the other and without repeats.
  static std::vector<std::size_t> gather(const std::vector<std::size_t>& nodes, const Lists& lists) {
    std::vector<std::size_t> all;
    for (const std::size_t node : nodes) {
      for (const std::size_t each : lists[node]) {
        if (std::ranges::count(all, each) == 0) all.push_back(each);
      }
    }
    return all;
  }

  /// A condition gets its step just before the first system that needs it.
  std::vector<std::size_t> conditions_of(std::size_t node, const std::vector<std::size_t>& follows) {
    for (const std::size_t owner : owners_[node]) {
      const Entry& entry = *graph_->nodes[owner].entry;
      if (asked_.contains(owner)) continue;
      asked_[owner];
      for (const std::unique_ptr<SystemBody>& condition : entry.conditions) {
        steps.push_back({Role::condition, &entry, condition.get(), follows, asked_so_far(owner)});
        asked_[owner].push_back(steps.size() - 1);
      }
    }
    return asked_so_far(node);
  }

  std::vector<std::size_t> asked_so_far(std::size_t node) {
    std::vector<std::size_t> all;
    for (const std::size_t owner : owners_[node]) all.insert(all.end(), asked_[owner].begin(), asked_[owner].end());
    return all;
  }

  void add_barrier() {
    if (!steps.empty() && steps.back().role == Role::system) steps.push_back({Role::barrier, nullptr});
  }

  void end_startup() {
    add_barrier();
    asked_.clear();
  }

  const OrderGraph* graph_;
  Lists passed_on_;  ///< By node: the steps that those after it follow.
  Lists owners_;     ///< By node: those whose conditions hold for it, outermost first and itself last.
  std::map<std::size_t, std::vector<std::size_t>> asked_;  ///< By node: the steps of its conditions.
};

}  // namespace

Result<std::vector<Step>> put_in_order(Entries entries) {
  return OrderGraph::make(entries).and_then([](const OrderGraph& graph) {
    return graph.sorted().transform([&](const std::vector<std::size_t>& order) {
      StepWriter writer{graph};
      for (const std::size_t node : order) writer.add(node);
      return std::move(writer.steps);
    });
  });
}

}  // namespace tock::detail
