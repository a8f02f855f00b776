#pragma once

#include <tock/core/keeper.hpp>
#include <tock/core/structure.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tock::detail {

/// One entity's place in one relation. Its sources form a list in which the first one's `previous` is the last.
struct Links {
  Cell target = Cell::none;
  Cell previous = Cell::none;
  Cell next = Cell::none;
  Cell first_source = Cell::none;
  std::uint32_t index_in_page : 8 = 0;  ///< Leads from a mirror, which is these links, back to their table.
  std::uint32_t source_count : 24 = 0;  ///< In the top bits, where counting needs no mask.
};

/// The links of one relation, by cell. Pages exist only where some entity takes part.
class LinkTable final : public PagedMirror {
 public:
  static constexpr std::size_t page_size = Cells::page_size;
  static constexpr std::uint32_t max_sources = (1U << 24U) - 1;

  explicit LinkTable(Cells cells) noexcept;
  LinkTable(const LinkTable&) = delete;
  LinkTable& operator=(const LinkTable&) = delete;
  ~LinkTable();

  [[nodiscard]] static const LinkTable& owner_of(const Links& links) noexcept {
    return *reinterpret_cast<const LinkPage*>(&links - links.index_in_page)->owner;
  }

  [[nodiscard]] Cells cells() const noexcept { return cells_; }
  [[nodiscard]] std::size_t page_count() const noexcept { return pages_.size(); }

  /// Requires that the cell has a page, as every cell that links name does.
  [[nodiscard]] Links& operator[](Cell cell) const noexcept { return pages_[page_of(cell)]->links[index_of(cell)]; }

  /// Null if the cell has no page.
  [[nodiscard]] Links* find(Cell cell) const noexcept {
    return page_of(cell) < pages_.size() && pages_[page_of(cell)] != nullptr ? &(*this)[cell] : nullptr;
  }

  /// The entity after `cell` in a depth-first walk below `top`, or none.
  [[nodiscard]] Cell next_below(Cell cell, Cell top) const noexcept {
    if ((*this)[cell].first_source != Cell::none) return (*this)[cell].first_source;
    while (cell != top && (*this)[cell].next == Cell::none) cell = (*this)[cell].target;
    return cell != top ? (*this)[cell].next : Cell::none;
  }

  Links& obtain(Cell cell) {
    Links* const links = find(cell);
    return links != nullptr ? *links : add_page(cell);
  }

  /// Whoever changes a cell's links must call it. Requires that the cell has a page.
  void mark(Cell cell) noexcept { versions_.mark(page_of(cell)); }
  /// The links, for changing them.
  [[nodiscard]] Links& edit(Cell cell) noexcept {
    mark(cell);
    return (*this)[cell];
  }

  void list_pages(const Keeper::RawCopy* copy, std::vector<Page>& pages) const override;
  void read_page(const Page& page, Order& order) const noexcept override;

  /// Frees the pages in which no entity takes part.
  void shrink();

  // These are the keeper's functions of the same names.
  void clear() noexcept;
  void copy_to(Keeper::RawCopy& copy) const;
  void make_room_for(const Keeper::RawCopy& copy);
  void copy_from(const Keeper::RawCopy& copy) noexcept;

  /// Calls `visit(cell, links)` for each cell of a page, if the page exists.
  template <class Visit>
  void for_each_in_page(std::size_t page, Visit visit) const {
    if (pages_[page] == nullptr) return;
    for (std::size_t i = 0; i < page_size; ++i) visit(static_cast<Cell>(page * page_size + i), pages_[page]->links[i]);
  }

 private:
  struct LinkPage {
    std::array<Links, page_size> links;
    const LinkTable* owner = nullptr;
  };

  static constexpr std::size_t page_of(Cell cell) noexcept { return static_cast<std::size_t>(cell) / page_size; }
  static constexpr std::size_t index_of(Cell cell) noexcept { return static_cast<std::size_t>(cell) % page_size; }

  Links& add_page(Cell cell);
  void free_page(LinkPage*& page) noexcept;
  static void clear_page(LinkPage* page) noexcept;

  Cells cells_;
  std::vector<LinkPage*, StdAllocator<LinkPage*>> pages_;
  mutable PageVersions versions_;
};

/// The part of a relation's keeper that reading needs.
class LinkKeeper : public Keeper {
 public:
  LinkKeeper(Options options, Cells cells) noexcept : Keeper{std::move(options)}, links_{cells} {}
  [[nodiscard]] const LinkTable& links() const noexcept { return links_; }
  [[nodiscard]] const PagedMirror* paged_mirror() const noexcept final { return &links_; }

 protected:
  LinkTable links_;
};

/// One entity in one relation. `links` is null if it is dead, and may be if it takes no part.
struct Position {
  const LinkTable* table = nullptr;
  Cell cell = Cell::none;
  const Links* links = nullptr;

  [[nodiscard]] static Position of(const Keeper* keeper, Entity entity) noexcept {
    if (keeper == nullptr) return {};
    const LinkTable& table = static_cast<const LinkKeeper*>(keeper)->links();
    const Cell cell = table.cells().find(entity);
    return {&table, cell, cell != Cell::none ? table.find(cell) : nullptr};
  }
};

}  // namespace tock::detail
