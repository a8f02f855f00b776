#include <tock/core/detail/directory.hpp>

#include "support/reserve.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace tock::detail {

namespace {
constexpr std::size_t words_per_page = Directory::page_size / 64;
}

Directory::Directory(Allocator& allocator)
    : records_(page_size, allocator),
      occupied_(words_per_page, allocator),
      doomed_(words_per_page, allocator),
      page_places_(1, allocator) {}

void Directory::shrink() {
  // The lowest go last, so that they are used first and the next shrink finds the end vacant.
  std::ranges::sort(spare_pages_, std::greater{});
  auto kept = spare_pages_.begin();
  std::size_t pages = page_places_.size();
  for (; kept != spare_pages_.end() && *kept == (pages - 1) * page_size; ++kept) --pages;
  spare_pages_.erase(spare_pages_.begin(), kept);
  spare_lists_.clear();
  page_places_.resize(pages);
  records_.resize(pages * page_size);
  shrink_to(records_, pages * page_size);
  shrink_to(occupied_, pages * words_per_page);
  shrink_to(doomed_, pages * words_per_page);
  shrink_to(page_places_, pages);
}

void Directory::make_room_for(const Directory& other) {
  reserve_pages(other.page_places_.size());
  reserve_for(spare_lists_, other.streams_.size());
  streams_.resize(std::max(streams_.size(), other.streams_.size()));
  for (std::size_t i = 0; i < other.streams_.size(); ++i) streams_[i].pages.reserve(other.streams_[i].pages.size());
}

void Directory::assign(const Directory& other) noexcept {
  streams_.resize(other.streams_.size());
  std::ranges::copy(other.streams_, streams_.begin());
  stream_count_ = streams_.size();
  records_ = other.records_;
  occupied_ = other.occupied_;
  doomed_ = other.doomed_;
  page_places_ = other.page_places_;
  spare_pages_ = other.spare_pages_;
  spare_lists_.clear();
  size_ = other.size_;
}

const char* Directory::audit() const noexcept {
  std::size_t living = 0;
  std::size_t pages_in_use = 0;
  for (std::uint32_t first = 0; first < records_.size(); first += page_size) {
    const std::size_t before = living;
    for (std::uint32_t cell = first; cell < first + page_size; ++cell) {
      const bool is_occupied = (occupied_[cell / 64] & bit(Cell{cell})) != 0;
      if (is_occupied != (records_[cell].epoch() != 0)) return "a record and its occupancy bit disagree";
      if (doomed(Cell{cell})) return "a despawn has left a mark";
      living += is_occupied ? 1 : 0;
    }
    if (living == before) continue;
    if (first == 0 || cell_at(page_places_[first / page_size]) != first)
      return "no stream leads to a page that is in use";
    ++pages_in_use;
  }
  if (living != size_) return "the number of entities is not that of the records";
  if (1 + pages_in_use + spare_pages_.size() != page_places_.size())
    return "a page of records is neither in use nor spare";
  for (std::size_t stream = 0; stream < streams_.size(); ++stream) {
    for (Place word = 0; word < streams_[stream].full_words; ++word) {
      if (occupancy(start_of_stream(stream) + 64 * word) != all_bits) return "a stream would pass over a vacant slot";
    }
  }
  return nullptr;
}

void Directory::reserve_pages(std::size_t pages) {
  reserve_for(records_, pages * page_size);
  reserve_for(occupied_, pages * words_per_page);
  reserve_for(doomed_, pages * words_per_page);
  reserve_for(page_places_, pages);
  reserve_for(spare_pages_, pages);
}

void Directory::add_page() {
  const std::size_t pages = page_places_.size() + 1;
  reserve_pages(pages);
  spare_pages_.push_back(static_cast<std::uint32_t>(records_.size()));
  records_.resize(pages * page_size);
  occupied_.resize(pages * words_per_page);
  doomed_.resize(pages * words_per_page);
  page_places_.resize(pages);
}

std::uint32_t Directory::map_page(Place place) {
  if (spare_pages_.empty()) {
    if (records_.size() == max_cells) return 0;
    add_page();
  }
  const std::size_t stream_index = place >> slot_bits;
  if (stream_index >= streams_.size()) {
    reserve_for(spare_lists_, stream_index + 1);
    streams_.resize(stream_index + 1);
  }
  stream_count_ = streams_.size();
  Stream& stream = streams_[stream_index];
  if (stream.pages.empty() && !spare_lists_.empty()) {
    stream.pages = std::move(spare_lists_.back());
    spare_lists_.pop_back();
  }
  if (page_in_stream(place) >= stream.pages.size()) stream.pages.resize(page_in_stream(place) + 1);

  stream.page_count = stream.pages.size();
  const std::uint32_t first = spare_pages_.back();
  spare_pages_.pop_back();
  stream.pages[page_in_stream(place)] = first;
  ++stream.mapped_pages;
  page_places_[first / page_size] = place - place % page_size;
  return first + static_cast<std::uint32_t>(place % page_size);
}

Place Directory::end_of_use(std::uint32_t stream) const noexcept {
  std::size_t pages = stream < streams_.size() ? streams_[stream].pages.size() : 0;
  while (pages != 0 && streams_[stream].pages[pages - 1] == 0) --pages;
  return start_of_stream(stream) + pages * page_size;
}

void Directory::note_full(Cell cell) noexcept {
  const Place stream = page_places_[index(cell) / page_size] >> slot_bits;
  std::uint32_t& words = streams_[stream].full_words;
  while (words + 1 < slots_per_stream / 64 && occupancy(start_of_stream(stream) + 64 * Place{words}) == all_bits)
    ++words;
}

void Directory::note_vacancy(Cell cell) noexcept {
  const Place place = page_places_[index(cell) / page_size] + index(cell) % page_size;
  std::uint32_t& words = streams_[place >> slot_bits].full_words;
  words = std::min(words, static_cast<std::uint32_t>(place % slots_per_stream / 64));
}

void Directory::unclaim(Cell cell) noexcept {
  const std::uint32_t page = index(cell) / page_size;
  const std::uint64_t* const words = &occupied_[page * words_per_page];
  if (std::any_of(words, words + words_per_page, [](std::uint64_t word) { return word != 0; })) return;

  const Place place = page_places_[page];
  Stream& stream = streams_[place >> slot_bits];
  stream.pages[page_in_stream(place)] = 0;
  spare_pages_.push_back(page * page_size);
  // The list is all zeros now. Passing it on keeps a burst that wanders between streams from leaving one in each.
  if (--stream.mapped_pages != 0) return;
  spare_lists_.push_back(std::exchange(stream.pages, {}));
  stream.page_count = 0;
}

}  // namespace tock::detail
