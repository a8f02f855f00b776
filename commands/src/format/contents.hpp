#pragma once

#include <tock/commands/saved_state.hpp>
#include <tock/core/result.hpp>

#include "core_state.hpp"
#include "layout.hpp"

#include <memory>
#include <string>
#include <vector>

namespace tock::detail {

[[nodiscard]] inline const Rows& ids_of(const SavedGroup& group) noexcept { return Internals::of(group); }
[[nodiscard]] inline const ColumnRows& rows_of(const SavedColumn& column) noexcept { return Internals::of(column); }

[[nodiscard]] inline Error damaged(std::string cause) {
  return {.code = ErrorCode::damaged_file, .detail = std::move(cause)};
}

/// An image whose parts have been found to fit together. It holds as long as the image stays as it is.
class Contents : public SavedState {
 public:
  struct Clock {
    std::uint64_t tick;
    std::uint64_t seed;
    float time_step;
    std::uint32_t epoch;
    std::uint64_t cursor;
  };

  /// `damaged_file` if they do not fit.
  [[nodiscard]] static Result<Contents> of(const Image& image);

  [[nodiscard]] const Image& image() const noexcept { return *image_; }
  [[nodiscard]] const Clock& clock() const noexcept { return clock_; }
  [[nodiscard]] const SavedTypes& types() const noexcept { return *types_; }
  [[nodiscard]] std::shared_ptr<const SavedTypes> shared_types() const noexcept { return types_; }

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

  /// What `World::checksum` gave.
  [[nodiscard]] std::uint64_t checksum() const;

 private:
  class Cursor;
  struct ColumnCursors;

  explicit Contents(const Image& image) : image_{&image} {}

  [[nodiscard]] bool add_group(const PartKey& key, const Rows& ids, ColumnCursors& cursors);
  void add_events(const PartKey& key, const Rows& values);

  const Image* image_;
  Clock clock_{};
  std::shared_ptr<SavedTypes> types_ = std::make_shared<SavedTypes>();
};

}  // namespace tock::detail
