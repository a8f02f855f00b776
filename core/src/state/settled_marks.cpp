#include "settled_marks.hpp"

#include <thread>

namespace tock::detail {
namespace {

void settle_sparse(const Engine& engine, SparseSet& set, const Settling& settling) noexcept {
  RowChunks& chunks = set.chunks();
  const bool has_writes = chunks.has_writes();
  chunks.settle(set.size(), settling);
  if (!has_writes) return;
  // A sparse value is hashed with the rest of its entity, in the chunk of its table.
  for (Row chunk = 0; chunk < chunks_for(set.size()); ++chunk) {
    if (chunks.latest(chunk) != settling.version) continue;
    const Row first = chunk * chunk_rows;
    for (const Cell cell : set.cells().subspan(first, std::min(chunk_rows, set.size() - first))) {
      const Record record = engine.directory.record(cell);
      engine.tables[record.table()].chunks().renew(record.row(), settling.version);
    }
  }
}

void settle_all(const Engine& engine) noexcept {
  const Settling settling{new_version(), engine.tick_loan, engine.structure_loan()};
  if (engine.system_loan == no_loan) engine.system_loan = brief_loan;
  engine.directory.settle();
  for (const Table* table : engine.tables.in_order()) table->chunks().settle(table->size(), settling);
  for (const auto& component : engine.registry.components()) {
    if (component->type.local) continue;
    settling.settle(component->resource_mark);
    if (component->sparse) settle_sparse(engine, *component->sparse, settling);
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
