// The index folder finds entities by the value of a component. It uses only public headers.
#pragma once

#include <tock/core/keeper.hpp>
#include <tock/core/value_type.hpp>

#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace tock::detail {

/// The order within a value follows from the ids, so an index adds nothing to the world's state.
class IndexKeeper final : public Keeper {
 public:
  static constexpr std::string_view kind = "tock.index";

  IndexKeeper(Cells cells, const ValueType& type)
      : Keeper{{.kind = kind}}, cells_{cells}, type_{&type}, contents_{cells.allocator()} {}

  [[nodiscard]] const std::set<Entity>& find(const void* value) const;

  Verdict check_write(const Write& write) override;
  void link(const Write& write) noexcept override;
  void unlink(std::span<const Cell> cells) noexcept override;
  void forget(std::span<const Cell> doomed) noexcept override { unlink(doomed); }
  void clear() noexcept override;
  void shrink() override;
  [[nodiscard]] Flaw audit(std::span<const Write> holders) const override;

  // These are in `index_copy.cpp`.
  [[nodiscard]] bool copy_to(RawCopy& copy) const override;
  void make_room_for(const RawCopy& copy) override;
  void copy_from(const RawCopy& copy) noexcept override;

 private:
  static constexpr std::size_t page_size = Cells::page_size;

  using Groups = std::unordered_map<std::string, std::set<Entity>>;
  using Group = Groups::value_type;

  struct Entry {
    Group* group = nullptr;
    Entity entity{};
  };

  struct Contents {
    explicit Contents(Allocator& allocator) : entries{allocator}, versions{allocator} {}

    Groups groups;
    Vector<Entry> entries;          ///< By cell, in whole pages.
    mutable PageVersions versions;  ///< It has at least the pages of `entries`.
  };

  /// What `copy_from` is to do.
  struct Changes {
    std::vector<std::pair<Cell, Entry>> entries;  ///< Each group is null, or one of `groups`.
    Groups groups;                                ///< With only the entities that join them.
    std::vector<std::pair<std::size_t, Version>> pages;
    std::optional<Contents> cleared;  ///< What the changes apply to, if `clear` has come between.
  };

  static std::size_t index_of(Cell cell) noexcept { return static_cast<std::size_t>(cell); }
  void cover(std::size_t cell_count);
  void drop_if_empty(const Group& group) noexcept;
  void drop_next_group() noexcept;
  void append_page(std::size_t page, std::string& bytes) const;
  void stage_page(std::size_t page, std::span<const std::byte> saved, Changes& changes) const;

  Cells cells_;
  const ValueType* type_;
  Contents contents_;
  std::optional<Changes> changes_;
  Group* next_group_ = nullptr;
  std::set<Entity> spare_;  ///< One node, so that `link` need not allocate.
  std::set<Entity> nobody_;
};

}  // namespace tock::detail
