#include "match.hpp"

#include "support/refusals.hpp"

#include <algorithm>

namespace tock::detail {

Match::Match(const Engine& engine, std::span<const Term> terms) noexcept : engine_{&engine}, terms_{terms} {
  const Component* leading = nullptr;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Component* const component = terms[i].type != nullptr ? engine.registry.find(*terms[i].type) : nullptr;
    storages_[i] = component != nullptr ? component : &engine.types.absent();
    hidden_too_ = hidden_too_ || terms[i].presence == Presence::hidden_too;
    if (component == nullptr || !component->sparse || terms[i].presence != Presence::required) continue;
    if (leading == nullptr || NameOrder{}(component, leading)) leading = component;
  }
  if (leading == nullptr) return;
  leader_ = leading->sparse.get();
  is_led_by_local_ = leading->type.local;
}

Result<void> Match::check_types() const {
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (terms_[i].type == nullptr || storages_[i] != &engine_->types.absent()) continue;
    if (Result<void> usable = engine_->registry.check_usable(*terms_[i].type); !usable) return usable;
  }
  return {};
}

std::span<Table* const> Match::candidates() const noexcept {
  std::span<Table* const> fewest = engine_->tables.in_order();
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (terms_[i].type == nullptr || terms_[i].presence != Presence::required) continue;
    if (storages_[i] == &engine_->types.absent()) return {};
    const std::span<Table* const> tables = static_cast<const Component*>(storages_[i])->tables;
    if (tables.size() < fewest.size()) fewest = tables;
  }
  return fewest;
}

bool Match::accepts(const Table& table) const noexcept {
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (!meets(table, i)) return false;
  }
  return hidden_too_ || std::ranges::none_of(table.components(), [this](const Component* component) {
           return component->type.hides_entity && !names(*component);
         });
}

bool Match::meets(const Table& table, std::size_t term) const noexcept {
  const auto& [type, presence, alternatives] = terms_[term];
  if (presence != Presence::required && presence != Presence::excluded) return true;
  if (type == nullptr) {
    return std::ranges::any_of(alternatives, [&](const ComponentType* alternative) {
      return engine_->types.find(*alternative).column(table.id()) != nullptr;
    });
  }
  return type->sparse || (storages_[term]->column(table.id()) != nullptr) == (presence == Presence::required);
}

bool Match::names(const Component& component) const noexcept {
  const auto is_it = [&](const ComponentType* type) { return type != nullptr && same_type(*type, component.type); };
  return std::ranges::any_of(
      terms_, [&](const Term& term) { return is_it(term.type) || std::ranges::any_of(term.alternatives, is_it); });
}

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
