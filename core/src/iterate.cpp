#include <tock/core/detail/row_loop.hpp>

#include "engine.hpp"
#include "match.hpp"

#include <array>

namespace tock::detail {

Result<void> visit_chunks(const World& world, std::span<const Term> terms, ChunkVisitor visit, void* function) {
  const Engine& engine = Engine::of(world);
  if (engine.phase == Phase::applying)
    return Error{.code = ErrorCode::world_locked, .detail = "a hook may not run queries"};

  std::array<const Storage*, max_terms> storages;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const ComponentType* const type = terms[i].type;
    storages[i] = type != nullptr ? &engine.types.find(*type) : &engine.types.absent();
    if (type != nullptr && storages[i] == &engine.types.absent()) {
      if (Result<void> usable = engine.registry.check_usable(*type); !usable) return usable;
    }
  }

  const World::Lock lock{world};
  for_each_match(engine, terms, storages.data(), [&](const Table& table) {
    if (table.size() == 0) return;
    visit(function, {.world = &world,
                     .view = &engine,
                     .storages = storages.data(),
                     .entities = table.entities(),
                     .table = table.id(),
                     .end = table.size()});
  });
  return {};
}

}  // namespace tock::detail
