#pragma once

#include <tock/core/detail/parameters.hpp>

#include "engine.hpp"

#include <span>

namespace tock::detail {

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
      matches = terms[i].presence == Presence::any || terms[i].presence == found;
    }
    if (matches) visit(*table);
  }
}

}  // namespace tock::detail
