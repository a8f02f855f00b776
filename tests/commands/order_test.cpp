// The total order and the waves, which are found without comparing pairs of systems.
#include "order_reference.hpp"
#include "random_entries.hpp"
#include "schedule/waves.hpp"
#include "support/common.hpp"

#include <tuple>

namespace test {
namespace {

using tock::detail::SystemOrder;

/// Whether it exists, and what its edge in the graph says.
auto fields_of(const std::optional<reference::Dependency>& dependency) {
  const reference::Dependency edge = dependency.value_or(reference::Dependency{false});
  return std::tuple{dependency.has_value(), edge.waits, edge.earlier, edge.later};
}

bool is_same_step(const SystemOrder& order, const std::vector<reference::Step>& expected, std::size_t position) {
  const auto dependencies = tock::detail::dependencies_of(order, position);
  for (std::size_t earlier = 0; earlier < position; ++earlier) {
    if (fields_of(dependencies[earlier]) != fields_of(reference::dependency(expected, earlier, position))) return false;
  }
  const tock::detail::Step& step = order.steps[position];
  const reference::Step& wanted = expected[position];
  return step.role == wanted.role && step.entry == wanted.entry && step.body == wanted.body &&
         step.conditions == wanted.conditions;
}

}  // namespace

TEST_CASE("random schedules get the order, dependencies and waves that comparing all pairs gives") {
  int loops = 0;
  constexpr int schedules = 600;
  for (std::uint64_t seed = 0; seed < schedules; ++seed) {
    CAPTURE(seed);
    const RandomEntries random{seed};
    const auto graph = reference::OrderGraph::make(random.entries).value();
    const reference::Indexes nodes = reference::sorted_nodes(graph);
    const tock::Result<SystemOrder> order = tock::detail::put_in_order(random.entries);
    if (nodes.size() != graph.nodes.size()) {
      REQUIRE(code_of(order) == ErrorCode::invalid_schedule);
      ++loops;
      continue;
    }
    const std::vector<reference::Step> expected = reference::StepList{graph, nodes}.steps;
    REQUIRE(order->steps.size() == expected.size());
    for (std::size_t position = 0; position < expected.size(); ++position) {
      CAPTURE(position);
      REQUIRE(is_same_step(*order, expected, position));
    }
    REQUIRE(tock::detail::assign_waves(*order) == reference::waves_of(expected));
  }
  CHECK(loops > 0);
  CHECK(loops < schedules / 2);
}

TEST_CASE("two ordered sets need links for each member, and not for each pair") {
  using tock::detail::Entry;
  using tock::detail::Role;
  constexpr std::size_t count = 2000;
  std::vector<std::unique_ptr<Entry>> entries;
  entries.push_back(std::make_unique<Entry>(Entry{.role = Role::set, .name = "think"}));
  entries.push_back(std::make_unique<Entry>(Entry{.role = Role::set, .name = "act", .after = {"think"}}));
  using Idle = decltype([] {});
  for (std::size_t index = 0; index < count; ++index) {
    Entry& entry = *entries.emplace_back(std::make_unique<Entry>(Entry{Role::system, std::to_string(index)}));
    entry.body = std::make_unique<tock::detail::TypedSystemBody<Idle>>(Idle{}, false);
    entry.sets = {index % 2 == 0 ? "act" : "think"};
  }
  const SystemOrder order = tock::detail::put_in_order(entries).value();
  std::size_t links = 0;
  for (const tock::detail::Gate& gate : order.gates) links += gate.steps.size() + gate.gates.size();
  CHECK(links < 3 * count);

  std::vector<std::size_t> waves(count / 2, 0);
  waves.resize(count, 1);
  CHECK(tock::detail::assign_waves(order) == waves);
}

}  // namespace test
