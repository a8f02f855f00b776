#pragma once

#include <tock/commands/saved_value.hpp>
#include <tock/core/result.hpp>

#include "core_state.hpp"
#include "layout.hpp"

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace tock::detail {

[[nodiscard]] inline Error damaged(std::string cause) {
  return {.code = ErrorCode::damaged_file, .detail = std::move(cause)};
}

/// An image whose parts have been found to fit together. It holds as long as the image stays as it is.
class Contents {
 public:
  struct Clock {
    std::uint64_t tick;
    std::uint64_t seed;
    float time_step;
    std::uint32_t epoch;
    std::uint64_t cursor;
  };

  /// One component of one group. Each list of rows is as long as the group.
  struct Column {
    std::string_view name;
    const SavedType* type;
    const Rows* values;
    const Rows* next_sources;  ///< Null unless it has a mirror.
    const Rows* stamps;        ///< Null unless a system watches it.

    [[nodiscard]] SavedValue operator[](std::size_t row) const noexcept {
      return saved_value(type->layout, (*values)[row]);
    }
  };

  /// A table, or the storage of one sparse component.
  struct Group {
    bool sparse;
    const Rows* ids;
    std::vector<Column> columns;
  };

  /// One component of one entity.
  struct Field {
    const Column* column;
    std::size_t row;
  };

  using Types = std::map<std::string, SavedType, std::less<>>;

  /// `damaged_file` if they do not fit.
  [[nodiscard]] static Result<Contents> of(const Image& image);

  [[nodiscard]] const Image& image() const noexcept { return *image_; }
  [[nodiscard]] const Clock& clock() const noexcept { return clock_; }
  [[nodiscard]] const Types& types() const noexcept { return types_; }
  [[nodiscard]] const std::vector<Group>& groups() const noexcept { return groups_; }
  [[nodiscard]] std::size_t entity_count() const noexcept;

  /// Null if there is none.
  [[nodiscard]] const Rows* find(const PartKey& key) const noexcept;
  /// The first row of a part, or nothing.
  [[nodiscard]] std::string_view only_row(const PartKey& key) const noexcept;
  /// Empty if the type is unknown.
  [[nodiscard]] SavedValue value(std::string_view type, std::string_view bytes) const noexcept;

  /// Calls `visit(key, rows)` for the parts of one kind.
  template <class Visit>
  void each(PartKind kind, Visit visit) const {
    for (auto part = image_->lower_bound({kind}); part != image_->end() && part->first.kind == kind; ++part)
      visit(part->first, part->second);
  }

  /// An entity's components in name order, or null if it is dead. It searches all ids.
  [[nodiscard]] std::optional<std::vector<Field>> components_of(Entity entity) const;

  /// What `World::checksum` gave.
  [[nodiscard]] std::uint64_t checksum() const;

 private:
  explicit Contents(const Image& image) noexcept : image_{&image} {}

  [[nodiscard]] bool add_group(const PartKey& key, const Rows& ids);

  const Image* image_;
  Clock clock_{};
  Types types_;
  std::vector<Group> groups_;
};

/// Adds the components of one row, and keeps name order.
void add_fields(std::vector<Contents::Field>& fields, const Contents::Group& group, std::size_t row);

}  // namespace tock::detail
