#include <tock/relations/detail/link_table.hpp>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace tock::detail {

namespace {

/// In a raw copy, each page's links follow one of these.
struct CopiedPage {
  std::size_t number;
  Version version;
};

constexpr std::size_t copied_page_size = sizeof(CopiedPage) + sizeof(Links) * LinkTable::page_size;

CopiedPage page_at(const Keeper::RawCopy& copy, std::size_t offset) noexcept {
  CopiedPage page{};
  std::memcpy(&page, &copy[offset], sizeof page);
  return page;
}

}  // namespace

LinkTable::LinkTable(Cells cells) noexcept : cells_{cells}, pages_{cells.allocator()}, versions_{cells.allocator()} {}

LinkTable::~LinkTable() {
  for (LinkPage*& page : pages_) free_page(page);
}

void LinkTable::free_page(LinkPage*& page) noexcept {
  if (page != nullptr) cells_.allocator().deallocate(std::exchange(page, nullptr), sizeof(LinkPage), alignof(LinkPage));
}

void LinkTable::shrink() {
  const auto takes_part = [](const Links& links) {
    return links.target != Cell::none || links.first_source != Cell::none;
  };
  for (LinkPage*& page : pages_) {
    if (page != nullptr && std::ranges::none_of(page->links, takes_part)) free_page(page);
  }
  while (!pages_.empty() && pages_.back() == nullptr) pages_.pop_back();
  pages_.shrink_to_fit();
  versions_.shrink(pages_.size());
}

Links& LinkTable::add_page(Cell cell) {
  static_assert(page_size <= 256, "index_in_page has eight bits");
  if (page_of(cell) >= versions_.size()) versions_.resize(page_of(cell) + 1);
  if (page_of(cell) >= pages_.size()) pages_.resize(page_of(cell) + 1);
  mark(cell);
  LinkPage& page =
      *(pages_[page_of(cell)] = ::new (cells_.allocator().allocate(sizeof(LinkPage), alignof(LinkPage))) LinkPage);
  page.owner = this;
  clear_page(&page);
  return page.links[index_of(cell)];
}

void LinkTable::clear_page(LinkPage* page) noexcept {
  for (std::size_t i = 0; page != nullptr && i < page_size; ++i)
    page->links[i] = {.index_in_page = static_cast<std::uint8_t>(i)};
}

void LinkTable::clear() noexcept {
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    clear_page(pages_[page]);
    versions_.mark(page);
  }
}

void LinkTable::copy_to(Keeper::RawCopy& copy) const {
  versions_.settle();
  copy.resize(copied_page_size * (pages_.size() - static_cast<std::size_t>(std::ranges::count(pages_, nullptr))));
  std::size_t at = 0;
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    if (pages_[page] == nullptr) continue;
    if (const CopiedPage earlier = page_at(copy, at);
        earlier.number != page || !versions_.is_at(page, earlier.version)) {
      const CopiedPage head{page, versions_[page]};
      std::memcpy(&copy[at], &head, sizeof head);
      std::memcpy(&copy[at + sizeof head], pages_[page]->links.data(), sizeof(LinkPage::links));
    }
    at += copied_page_size;
  }
}

void LinkTable::make_room_for(const Keeper::RawCopy& copy) {
  for (std::size_t at = 0; at < copy.size(); at += copied_page_size)
    obtain(static_cast<Cell>(page_at(copy, at).number * page_size));
}

void LinkTable::copy_from(const Keeper::RawCopy& copy) noexcept {
  std::size_t at = 0;
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    if (pages_[page] == nullptr) continue;
    if (at == copy.size() || page_at(copy, at).number != page) {
      clear_page(pages_[page]);
      versions_.mark(page);
      continue;
    }
    if (const Version version = page_at(copy, at).version; !versions_.is_at(page, version)) {
      std::memcpy(pages_[page]->links.data(), &copy[at + sizeof(CopiedPage)], sizeof(LinkPage::links));
      versions_.adopt(page, version);
    }
    at += copied_page_size;
  }
}

void LinkTable::list_pages(const Keeper::RawCopy* copy, std::vector<Page>& pages) const {
  if (copy != nullptr) {
    for (std::size_t at = 0; at < copy->size(); at += copied_page_size)
      pages.push_back({page_at(*copy, at).number, page_at(*copy, at).version, &(*copy)[at + sizeof(CopiedPage)]});
    return;
  }
  versions_.settle();
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    if (pages_[page] != nullptr) pages.push_back({page, versions_[page], pages_[page]->links.data()});
  }
}

void LinkTable::read_page(const Page& page, Order& order) const noexcept {
  std::size_t count = 0;
  for (std::size_t i = 0; i < page_size; ++i) {
    // A raw copy need not be aligned.
    Links links;
    std::memcpy(&links, static_cast<const std::byte*>(page.contents) + i * sizeof links, sizeof links);
    order.sources[count] = static_cast<Cell>(page.number * page_size + i);
    order.next[count] = links.next;
    count += links.target != Cell::none ? 1 : 0;
  }
  order.count = count;
}

}  // namespace tock::detail
