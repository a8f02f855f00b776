#pragma once

#include "scenario.hpp"

#include <cstddef>
#include <map>
#include <vector>

namespace tock::stress {

/// The entities of each table in the order of its rows, by the table's types. A sparse type counts as a table of that
/// one type. There are no empty lists.
using Rows = std::map<TypeSet, std::vector<Name>>;

/// Stands for `Transform` and `GlobalTransform`, which are no types of a scenario and yet split its tables.
inline constexpr TypeSet transform_types = set_of(31);

/// The model's rule for rows: an entity that enters goes last, and one that leaves has its row filled from the last.
class RowOrder {
 public:
  explicit RowOrder(const Scenario& scenario);

  /// Notes that an entity now has exactly these types. It may be new.
  void place(Name entity, TypeSet types);
  void erase(Name entity);

  [[nodiscard]] const Rows& rows() const noexcept { return rows_; }

 private:
  /// The row of an entity in each list that it is in.
  using Places = std::map<TypeSet, std::size_t>;

  void leave(TypeSet list, std::size_t row);

  TypeSet sparse_ = 0;
  TypeSet requires_transforms_;
  Rows rows_;
  std::map<Name, Places> places_;
};

}  // namespace tock::stress
