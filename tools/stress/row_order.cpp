#include "row_order.hpp"

#include <set>

namespace tock::stress {

RowOrder::RowOrder(const Scenario& scenario)
    : requires_transforms_{scenario.transforms ? set_of(scenario.type_named("ChildOf")) : 0} {
  for (Type type = 0; type < scenario.types.size(); ++type) {
    if (scenario.types[type].sparse) sparse_ |= set_of(type);
  }
}

void RowOrder::place(Name entity, TypeSet types) {
  Places& places = places_[entity];
  const bool had_transforms = !places.empty() && (places.rbegin()->first & transform_types) != 0;
  if (had_transforms || (types & requires_transforms_) != 0) types |= transform_types;

  std::set<TypeSet> lists{types & ~sparse_};
  for (TypeSet rest = types & sparse_; rest != 0; rest &= rest - 1) lists.insert(rest & ~(rest - 1));

  for (const auto& [list, row] : Places{places}) {
    if (lists.contains(list)) continue;
    leave(list, row);
    places.erase(list);
  }
  for (const TypeSet list : lists) {
    if (places.emplace(list, rows_[list].size()).second) rows_[list].push_back(entity);
  }
}

void RowOrder::erase(Name entity) {
  for (const auto& [list, row] : places_.at(entity)) leave(list, row);
  places_.erase(entity);
}

void RowOrder::leave(TypeSet list, std::size_t row) {
  std::vector<Name>& names = rows_.at(list);
  names[row] = names.back();
  places_.at(names[row]).at(list) = row;
  names.pop_back();
  if (names.empty()) rows_.erase(list);
}

}  // namespace tock::stress
