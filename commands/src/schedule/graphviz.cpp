#include "core_support.hpp"
#include "dependencies.hpp"

#include <algorithm>
#include <vector>

namespace tock::detail {

namespace {

std::string describe(const Access& access) {
  if (access.type == nullptr) return "reads the world";
  const char* const verb = access.reach == Reach::events_sent ? "sends " : (access.writes ? "writes " : "reads ");
  return verb + std::string{access.type->name};
}

std::string reason_for(const Dependency& dependency) {
  if (dependency.earlier != nullptr) return describe(*dependency.earlier) + ", then " + describe(*dependency.later);
  return dependency.waits ? "before/after" : "run condition";
}

std::string node_line(const Step& step, std::size_t position) {
  std::string label = step.entry != nullptr ? step.entry->name : "apply";
  if (step.role == Role::condition) label = "run " + label + '?';
  const char* const shape = step.role == Role::condition ? "diamond" : (ends_stage(step) ? "box" : "ellipse");
  // Graphviz reads HTML entities in a label.
  for (std::size_t at = 0; (at = label.find('&', at)) != std::string::npos; ++at) label.insert(at + 1, "amp;");
  return "  n" + std::to_string(position) + " [label=" + string_literal(label) + ", shape=" + shape + "];\n";
}

}  // namespace

std::string to_graphviz(const SystemOrder& order) {
  const std::vector<Step>& steps = order.steps;
  std::string text = "digraph schedule {\n";
  std::vector<std::vector<bool>> waits_for(steps.size(), std::vector<bool>(steps.size()));
  for (std::size_t later = 0; later < steps.size(); ++later) {
    text += node_line(steps[later], later);
    const std::vector<std::optional<Dependency>> dependencies = dependencies_of(order, later);
    for (std::size_t earlier = later; earlier-- != 0;) {
      const Step* const fence = ends_stage(steps[later]) ? &steps[later] : &steps[earlier];
      const std::optional<Dependency> dependency = ends_stage(*fence) ? Dependency{true} : dependencies[earlier];
      if (!dependency || waits_for[later][earlier]) continue;
      const std::string reason =
          !ends_stage(*fence) ? reason_for(*dependency) : (fence->role == Role::barrier ? "barrier" : "exclusive");
      text += "  n" + std::to_string(earlier) + " -> n" + std::to_string(later) + " [label=" + string_literal(reason) +
              (dependency->waits ? "];\n" : ", style=dashed];\n");
      for (std::size_t other = 0; other < earlier; ++other) {
        if (waits_for[earlier][other]) waits_for[later][other] = true;
      }
      waits_for[later][earlier] = dependency->waits;
    }
  }
  return text + "}\n";
}

}  // namespace tock::detail
