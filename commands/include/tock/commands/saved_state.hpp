#pragma once

#include <tock/commands/saved_value.hpp>

#include <cstddef>
#include <map>  // Also for std::less, since <functional> takes long to compile.
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A world's types and state as a file holds them, read without the game's code. Several threads may read them at once.
namespace tock {

namespace detail {
struct Rows;

struct ColumnRows {
  const Rows* values;
  const Rows* next_sources;  ///< Null unless the component has a mirror.
  const Rows* stamps;        ///< Null unless a system watches the component.
};
}  // namespace detail

/// A component, a resource or an event, as a file describes it.
struct SavedType {
  /// A relation's mirror, an index, or a keeper that the game defines.
  struct KeeperInfo {
    std::string kind;
    std::string settings;
  };

  bool sparse = false;
  bool opaque = false;
  std::string mirror;  ///< The mirror's name. Empty unless the type is a relation.
  SavedLayout layout;
  // A file of format 1 lists neither of these.
  std::vector<std::string> required{};
  std::vector<KeeperInfo> keepers{};
};

/// A file's types, by name.
using SavedTypes = std::map<std::string, SavedType, std::less<>>;

/// One component's values in a `SavedGroup`. A row must be below the group's size.
class SavedColumn {
 public:
  std::string_view name;
  const SavedType* type;

  [[nodiscard]] SavedValue operator[](std::size_t row) const noexcept;
  /// The entity that follows this row's entity among the sources of its target. Null for the last source, and if the
  /// component is not a relation.
  [[nodiscard]] Entity next_source(std::size_t row) const noexcept;

 private:
  friend struct detail::Internals;

  SavedColumn(std::string_view type_name, const SavedType& saved_type, detail::ColumnRows rows) noexcept
      : name{type_name}, type{&saved_type}, rows_{rows} {}
  [[nodiscard]] const detail::ColumnRows& internals() const noexcept { return rows_; }

  detail::ColumnRows rows_;
};

/// The entities of a table, or those that have one sparse component. Every entity is in exactly one table.
class SavedGroup {
 public:
  bool sparse = false;
  std::vector<SavedColumn> columns;  ///< Sorted by name.

  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] Entity entity(std::size_t row) const noexcept;

 private:
  friend struct detail::Internals;

  explicit SavedGroup(const detail::Rows& ids) noexcept : ids_{&ids} {}
  [[nodiscard]] const detail::Rows& internals() const noexcept { return *ids_; }

  const detail::Rows* ids_;
};

/// The entities, resources and events of one state.
class SavedState {
 public:
  using Values = std::map<std::string_view, SavedValue>;  ///< Values by type name.

  /// The tables are in iteration order.
  [[nodiscard]] const std::vector<SavedGroup>& groups() const noexcept { return groups_; }
  [[nodiscard]] const Values& resources() const noexcept { return resources_; }
  /// A group with one column for each type of event that is kept. A row's entity is the event's target, or null.
  [[nodiscard]] const std::vector<SavedGroup>& events() const noexcept { return events_; }
  [[nodiscard]] std::size_t entity_count() const noexcept;
  /// Returns the entity's components, or `std::nullopt` if it is dead. Searches all ids.
  [[nodiscard]] std::optional<Values> components_of(Entity entity) const;
  /// The text of each entity's `Name`, for those that have one.
  [[nodiscard]] std::map<Entity, std::string_view> names() const;

 protected:
  /// @cond
  SavedState() = default;

  std::vector<SavedGroup> groups_;
  Values resources_;
  std::vector<SavedGroup> events_;
  /// @endcond
};

}  // namespace tock
