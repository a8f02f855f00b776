#pragma once

#include <tock/core/cells.hpp>

#include <array>
#include <cstddef>
#include <vector>

namespace tock::detail {

using KeeperCopy = std::vector<std::byte, StdAllocator<std::byte>>;

/// A mirror that tells its order by pages of cells, each with a version. So a checksum looks only at the pages that
/// changed, and can be taken of a snapshot. One thread at a time lists pages.
class PagedMirror {
 public:
  struct Page {
    std::size_t number;
    Version version;
    const void* contents;
  };

  /// Sources, each with the one after it in its mirror or none.
  struct Order {
    std::size_t count = 0;
    std::array<Cell, Cells::page_size> sources;
    std::array<Cell, Cells::page_size> next;
  };

  /// Appends the pages of a raw copy, or the keeper's own if that is null, by ascending number.
  virtual void list_pages(const KeeperCopy* copy, std::vector<Page>& pages) const = 0;
  /// Any thread may call it.
  virtual void read_page(const Page& page, Order& order) const noexcept = 0;

 protected:
  ~PagedMirror() = default;
};

}  // namespace tock::detail
