#pragma once

#include <tock/core/detail/parameters.hpp>

#include "engine.hpp"

#include <algorithm>
#include <span>

namespace tock::detail {

/// Whether the table has a component that hides its entities, and that no term names.
inline bool is_hidden(const Table& table, std::span<const Term> terms, const Storage* const* storages) noexcept {
  if (std::ranges::count(terms, Presence::hidden_too, &Term::presence) != 0) return false;
  return std::ranges::any_of(table.components(), [&](const Component* component) {
    return component->type.hides_entity && std::count(storages, storages + terms.size(), component) == 0;
  });
}

/// Calls `visit(table)` in iteration order for each table that the terms match, empty ones too. `storages` has the
/// storage of each term.
template <class Visit>
void for_each_match(const Engine& engine, std::span<const Term> terms, const Storage* const* storages, Visit visit) {
  std::span<Table* const> candidates = engine.tables.in_order();
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (terms[i].presence != Presence::required) continue;
    if (storages[i] == &engine.types.absent()) return;
    const std::vector<Table*>& tables = static_cast<const Component*>(storages[i])->tables;
    if (tables.size() < candidates.size()) candidates = tables;
  }
  for (const Table* table : candidates) {
    bool matches = true;
    for (std::size_t i = 0; matches && i < terms.size(); ++i) {
      const Presence found = storages[i]->column(table->id()) != nullptr ? Presence::required : Presence::excluded;
      matches =
          terms[i].presence == Presence::any || terms[i].presence == Presence::hidden_too || terms[i].presence == found;
    }
    if (matches && !is_hidden(*table, terms, storages)) visit(*table);
  }
}

}  // namespace tock::detail
