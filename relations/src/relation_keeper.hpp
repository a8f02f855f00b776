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
  RelationKeeper(Cells cells, const Relation& options, std::size_t target_offset);

  /// Null if the type is no relation, or the world has not met it.
  [[nodiscard]] static const RelationKeeper* of(Structure world, const ComponentType& relation) noexcept {
    return static_cast<const RelationKeeper*>(world.keeper(relation, kind));
  }

  [[nodiscard]] Verdict check(const Write& write) override;
  [[nodiscard]] Cell displaced(const Write& write) const noexcept override;
  void link(const Write& write) noexcept override;
  void unlink(std::span<const Cell> cells) noexcept override;
  void forget(std::span<const Cell> doomed) noexcept override;
  void append_sources(Cell target, std::vector<Cell>& sources) const override;
  [[nodiscard]] const void* kept_value(Cell cell) const noexcept override;
  void next_sources(std::span<const Entity> sources, std::span<Entity> next) const noexcept override;
  [[nodiscard]] bool move_before(Cell cell, Cell sibling) noexcept override;
  void clear() noexcept override { links_.clear(); }
  [[nodiscard]] bool copy_to(RawCopy& copy) const override { return links_.copy_to(copy), true; }
  void make_room_for(const RawCopy& copy) override { links_.make_room_for(copy); }
  void copy_from(const RawCopy& copy) noexcept override { links_.copy_from(copy); }
  void shrink() override { links_.shrink(); }
  [[nodiscard]] Flaw audit(std::span<const Write> holders) const override;

 private:
  static constexpr std::string_view kind = "tock.relation";

  /// What `check` found out, for `displaced` and `link`.
  struct Checked {
    Links* source = nullptr;
    Links* target = nullptr;
    Cell target_cell = Cell::none;
  };

  [[nodiscard]] Entity target_in(const Write& write) const noexcept {
    return *reinterpret_cast<const Entity*>(static_cast<const std::byte*>(write.value) + target_offset_);
  }
  [[nodiscard]] bool is_below(Cell cell, Cell top) const noexcept;
  inline void append(Cell cell, Links& source, Links& target) noexcept;
  void detach(Cell cell, Links& links) noexcept;

  Checked checked_;
  std::size_t target_offset_;
  bool exclusive_;
  bool acyclic_;
};

}  // namespace tock::detail
