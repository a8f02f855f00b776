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
  const Context outside_systems{.now = engine.clock};
  const auto visit = [&](const Chunk& chunk) {
    loop.run(loop.function, chunk, context != nullptr ? *context : outside_systems);
  };
  if (match.leader() != nullptr) {
    match.for_each_led(0, match.leader()->cells().size(), visit);
  } else {
    match.for_each_table([&](const Table& table) {
      if (table.size() != 0) visit(match.chunk_of(table));
    });
  }
  return {};
}

}  // namespace tock::detail
