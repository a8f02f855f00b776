#pragma once

#include <tock/relations/detail/link_table.hpp>
#include <tock/relations/relation.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tock::detail {

/// Keeps one relation's mirrors in step with it, and enforces its options.
class RelationKeeper final : public LinkKeeper {
 public:
  static constexpr std::string_view kind = "tock.relation";

  RelationKeeper(Cells cells, const Relation& options, std::size_t target_offset);

  /// Null if the type is no relation, or the world has not met it.
  [[nodiscard]] static const RelationKeeper* of(Structure world, const ComponentType& relation) noexcept {
    return static_cast<const RelationKeeper*>(world.keeper(relation, kind));
  }

  /// The same for an operation.
  [[nodiscard]] static RelationKeeper* edit(World& world, const ComponentType& relation) noexcept {
    return world.edit_keeper<RelationKeeper>(relation);
  }

  /// Where the target is in the relation's value.
  [[nodiscard]] std::size_t target_offset() const noexcept { return target_offset_; }

  /// Moves a source to just before a sibling, or to the end if that is none.
  void move_before(Cell cell, Cell sibling) noexcept;

  [[nodiscard]] Verdict check(const Write& write) override;
  [[nodiscard]] Cell displaced(const Write& write) const noexcept override;
  void link(const Write& write) noexcept override;
  void unlink(std::span<const Cell> cells) noexcept override;
  void forget(std::span<const Cell> doomed) noexcept override;
  void append_sources(Cell target, std::vector<Cell>& sources) const override;
  [[nodiscard]] const void* kept_value(Cell cell) const noexcept override;
  [[nodiscard]] std::uint64_t checksum() const override;
  void shrink() override { links_.shrink(); }

 private:
  /// What `check` found out, for `displaced` and `link`.
  struct Checked {
    Links* source = nullptr;
    Links* target = nullptr;
    Cell target_cell = Cell::none;
  };

  [[nodiscard]] bool is_below(Cell cell, Cell top) const noexcept;
  inline void append(Cell cell, Links& source, Links& target) noexcept;
  void detach(Cell cell, Links& links) noexcept;

  Checked checked_;
  std::size_t target_offset_;
  std::uint64_t seed_;
  bool exclusive_;
  bool acyclic_;
};

}  // namespace tock::detail
