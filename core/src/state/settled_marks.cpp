#include "settled_marks.hpp"

#include <thread>

namespace tock::detail {
namespace {

void settle_all(const Engine& engine) noexcept {
  const Settling settling{new_version(), engine.tick_loan, engine.structure_loan()};
  if (engine.system_loan == no_loan) engine.system_loan = brief_loan;
  engine.directory.settle();
  for (const Table* table : engine.tables.in_order()) table->chunks().settle(table->size(), settling);
  for (const auto& component : engine.registry.components()) {
    if (component->type.local) continue;
    settling.settle(component->resource_mark);
    if (component->sparse) component->sparse->chunks().settle(component->sparse->size(), settling);
  }
}

}  // namespace

SettledMarks::SettledMarks(const Engine& engine, Need need) noexcept {
  if (engine.phase == Phase::systems) return;
  while (engine.marks_are_held.exchange(true, std::memory_order_acquire)) {
    if (need == Need::optional) return;
    std::this_thread::yield();
  }
  engine_ = &engine;
  settle_all(engine);
}

SettledMarks::~SettledMarks() {
  if (engine_ != nullptr) engine_->marks_are_held.store(false, std::memory_order_release);
}

}  // namespace tock::detail
