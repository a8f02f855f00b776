#pragma once

#include <tock/commands/saved_state.hpp>
#include "json_text.hpp"

#include <map>
#include <string>
#include <vector>

namespace tock::view {

/// The component types that a page shows, each as a flat list of fields such as `translation.x`.
class Schema {
 public:
  /// The type's number. The first value that it is shown becomes the one that others are written as changes from.
  [[nodiscard]] std::size_t number_of(const SavedColumn& column, std::size_t row);

  /// Appends `field, text` for each field in which `value` differs from `before`, or from that first value if it is
  /// null.
  void add_changes(std::size_t type, SavedValue value, const std::string* before, JsonList& changes) const;

  [[nodiscard]] std::string json() const { return json_.json(); }

 private:
  std::map<std::string, std::size_t> numbers_;  ///< By name and layout.
  std::vector<std::string> first_values_;
  JsonList json_;
};

/// What to call the entities of each table: by the component that the fewest tables have, and a relation last.
[[nodiscard]] std::map<const SavedGroup*, std::string_view> kinds_of_tables(const SavedState& state);

}  // namespace tock::view
