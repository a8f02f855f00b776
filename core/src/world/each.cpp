#include "../query/match.hpp"
#include "../state/engine.hpp"

namespace tock::detail {

Result<void> run_loop(const World& world, const ErasedLoop& loop, const Context* context) {
  const Engine& engine = Engine::of(world);
  if (engine.phase == Phase::applying) return engine.refuse_query();
  const Match match{engine, loop.terms};
  if (Result<void> usable = match.check_types(); !usable) return usable;

  if (loop.written != nullptr) note_write(engine, *loop.written);
  const StructureLock lock{world};
  Context outside_systems{.now = engine.clock};
  // A game may keep a pointer that it was handed. Among few rows, allowing for that costs nothing.
  const auto lend_for = [&](std::size_t rows) {
    outside_systems.loan = rows <= chunk_rows ? engine.structure_loan() : engine.tick_loan;
  };
  const auto visit = [&](const Chunk& chunk) {
    loop.run(loop.function, chunk, context != nullptr ? *context : outside_systems);
  };
  if (match.leader() != nullptr) {
    lend_for(match.leader()->size());
    match.for_each_led(0, match.leader()->size(), {}, visit);
  } else {
    match.for_each_table([&](const Table& table) {
      lend_for(table.size());
      if (table.size() != 0) visit(match.chunk_of(table));
    });
  }
  return {};
}

}  // namespace tock::detail
