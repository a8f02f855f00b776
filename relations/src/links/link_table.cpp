#include <tock/relations/detail/link_table.hpp>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace tock::detail {

namespace {

/// A raw copy is each page's number and then its links.
constexpr std::size_t copied_page_size = sizeof(std::size_t) + sizeof(Links) * LinkTable::page_size;

std::size_t page_at(const Keeper::RawCopy& copy, std::size_t offset) noexcept {
  std::size_t page = 0;
  std::memcpy(&page, &copy[offset], sizeof page);
  return page;
}

}  // namespace

LinkTable::LinkTable(Cells cells) noexcept : cells_{cells}, pages_{cells.allocator()} {}

LinkTable::~LinkTable() {
  for (Page*& page : pages_) free_page(page);
}

void LinkTable::free_page(Page*& page) noexcept {
  if (page != nullptr) cells_.allocator().deallocate(std::exchange(page, nullptr), sizeof(Page), alignof(Page));
}

void LinkTable::shrink() {
  const auto takes_part = [](const Links& links) {
    return links.target != Cell::none || links.first_source != Cell::none;
  };
  for (Page*& page : pages_) {
    if (page != nullptr && std::ranges::none_of(page->links, takes_part)) free_page(page);
  }
  while (!pages_.empty() && pages_.back() == nullptr) pages_.pop_back();
  pages_.shrink_to_fit();
}

Links& LinkTable::add_page(Cell cell) {
  static_assert(page_size <= 256, "index_in_page has eight bits");
  if (page_of(cell) >= pages_.size()) pages_.resize(page_of(cell) + 1);
  Page& page = *(pages_[page_of(cell)] = ::new (cells_.allocator().allocate(sizeof(Page), alignof(Page))) Page);
  page.owner = this;
  clear_page(&page);
  return page.links[index_of(cell)];
}

void LinkTable::clear_page(Page* page) noexcept {
  for (std::size_t i = 0; page != nullptr && i < page_size; ++i)
    page->links[i] = {.index_in_page = static_cast<std::uint8_t>(i)};
}

void LinkTable::clear() noexcept {
  for (Page* page : pages_) clear_page(page);
}

void LinkTable::copy_to(Keeper::RawCopy& copy) const {
  copy.resize(copied_page_size * (pages_.size() - static_cast<std::size_t>(std::ranges::count(pages_, nullptr))));
  std::byte* to = copy.data();
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    if (pages_[page] == nullptr) continue;
    std::memcpy(to, &page, sizeof page);
    std::memcpy(to + sizeof page, pages_[page]->links.data(), sizeof(Page::links));
    to += copied_page_size;
  }
}

void LinkTable::make_room_for(const Keeper::RawCopy& copy) {
  for (std::size_t at = 0; at < copy.size(); at += copied_page_size)
    obtain(static_cast<Cell>(page_at(copy, at) * page_size));
}

void LinkTable::copy_from(const Keeper::RawCopy& copy) noexcept {
  std::size_t at = 0;
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    if (at < copy.size() && page_at(copy, at) == page) {
      std::memcpy(pages_[page]->links.data(), &copy[at + sizeof page], sizeof(Page::links));
      at += copied_page_size;
    } else {
      clear_page(pages_[page]);
    }
  }
}

}  // namespace tock::detail
