#include "directory_copy.hpp"

#include "../support/reserve.hpp"

#include <algorithm>
#include <bit>

namespace tock::detail {
namespace {

template <class T>
void copy_page(const Vector<T>& from, Vector<T>& to, std::size_t page, std::size_t size) noexcept {
  std::copy_n(&from[page * size], size, &to[page * size]);
}

template <class Visit>
void for_each_bit(const Vector<std::uint64_t>& words, const Visit& visit) {
  for (std::uint32_t word = 0; word < words.size(); ++word) {
    for (std::uint64_t bits = words[word]; bits != 0; bits &= bits - 1)
      visit(64 * word + static_cast<std::uint32_t>(std::countr_zero(bits)));
  }
}

}  // namespace

DirectoryCopy::DirectoryCopy(Allocator& allocator) noexcept
    : versions_{allocator},
      records_{allocator},
      occupied_{allocator},
      streams_{allocator},
      stream_pages_{allocator},
      page_places_{allocator},
      spare_pages_{allocator},
      scattered_{allocator},
      mixed_places_{allocator},
      vacant_mixed_cells_{allocator} {}

bool DirectoryCopy::has_layout_of(const Directory& directory) const noexcept {
  return !versions_.empty() && directory.versions_.is_at(Directory::layout_page, versions_[Directory::layout_page]);
}

void DirectoryCopy::copy_from(const Directory& directory) {
  if (!has_layout_of(directory)) copy_layout(directory);
  const std::size_t pages = page_places_.size();
  versions_.resize(pages);
  records_.resize(pages * page_size);
  occupied_.resize(pages * words_per_page);
  for (std::size_t page = 0; page < pages; ++page) {
    if (directory.versions_.is_at(page, versions_[page])) continue;
    copy_page(directory.records_, records_, page, page_size);
    copy_page(directory.occupied_, occupied_, page, words_per_page);
    versions_[page] = directory.versions_[page];
  }
  for (Stream& stream : streams_) stream.full_words = directory.streams_[stream.number].full_words;
  size_ = directory.size_;
}

void DirectoryCopy::copy_layout(const Directory& directory) {
  streams_.clear();
  stream_pages_.clear();
  for_each_bit(directory.used_streams_, [&](std::uint32_t number) {
    const Directory::Stream& stream = directory.streams_[number];
    if (stream.mapped_pages == 0 && stream.scattered == 0) return;
    streams_.push_back({number, stream.page_count, stream_pages_.size(), stream.mapped_pages, stream.scattered});
    stream_pages_.insert(stream_pages_.end(), stream.pages.begin(), stream.pages.end());
  });
  reserve_for(page_places_, directory.page_places_.size());
  reserve_for(spare_pages_, directory.page_places_.size());
  page_places_ = directory.page_places_;
  spare_pages_ = directory.spare_pages_;
  outside_pages_ = directory.outside_pages_;
  scattered_ = directory.scattered_;
  mixed_places_ = directory.mixed_places_;
  vacant_mixed_cells_ = directory.vacant_mixed_cells_;
}

void DirectoryCopy::make_room_in(Directory& directory) const {
  if (has_layout_of(directory)) return;
  if (!streams_.empty()) directory.cover_streams(streams_.back().number + 1);
  directory.reserve_pages(page_places_.size());
  directory.scattered_.make_room_for(scattered_);
  reserve_for(directory.mixed_places_, mixed_places_.size());
  reserve_for(directory.vacant_mixed_cells_, mixed_places_.size());
  for (const Stream& stream : streams_) {
    Directory::PageList& pages = directory.streams_[stream.number].pages;
    if (pages.capacity() == 0 && !directory.spare_lists_.empty()) {
      pages = std::move(directory.spare_lists_.back());
      directory.spare_lists_.pop_back();
    }
    pages.reserve(stream.page_count);
  }
}

void DirectoryCopy::restore(Directory& directory) const noexcept {
  if (!has_layout_of(directory)) restore_layout(directory);
  for (std::size_t page = 0; page < versions_.size(); ++page) {
    if (directory.versions_.is_at(page, versions_[page])) continue;
    copy_page(records_, directory.records_, page, page_size);
    copy_page(occupied_, directory.occupied_, page, words_per_page);
    directory.versions_.adopt(page, versions_[page]);
  }
  for (const Stream& stream : streams_) directory.streams_[stream.number].full_words = stream.full_words;
  directory.size_ = size_;
  directory.follows_deaths_ = !scattered_.empty();
  // Those that are remembered are not the ones that led to this state.
  directory.deaths_ += directory.recent_deaths_.size() + 1;
}

void DirectoryCopy::restore_layout(Directory& directory) const noexcept {
  for_each_bit(directory.used_streams_, [&](std::uint32_t number) {
    if (std::ranges::binary_search(streams_, number, {}, &Stream::number)) return;
    Directory::Stream& stream = directory.streams_[number];
    directory.release_list(stream);
    stream.mapped_pages = stream.scattered = stream.full_words = 0;
  });
  std::ranges::fill(directory.used_streams_, 0);
  for (const Stream& saved : streams_) {
    Directory::Stream& stream = directory.streams_[saved.number];
    const std::uint32_t* const pages = stream_pages_.data() + saved.first_page;
    stream.pages.assign(pages, pages + saved.page_count);
    stream.page_count = saved.page_count;
    stream.mapped_pages = saved.mapped_pages;
    stream.scattered = saved.scattered;
    directory.used_streams_[saved.number / 64] |= std::uint64_t{1} << saved.number % 64;
  }
  directory.resize_pages(page_places_.size());
  directory.page_places_ = page_places_;
  directory.spare_pages_ = spare_pages_;
  directory.outside_pages_ = outside_pages_;
  directory.scattered_ = scattered_;
  directory.mixed_places_ = mixed_places_;
  directory.vacant_mixed_cells_ = vacant_mixed_cells_;
}

Cell DirectoryCopy::find(Entity entity) const noexcept {
  const Place place = place_of(entity);
  const auto stream = std::ranges::lower_bound(streams_, place >> slot_bits, {}, &Stream::number);
  if (stream == streams_.end() || stream->number != place >> slot_bits || epoch_of(entity) == 0) return Cell::none;
  const std::uint32_t page = Directory::page_in_stream(place);
  const std::uint32_t first = page < stream->page_count ? stream_pages_[stream->first_page + page] : 0;
  const Cell cell{first != 0 ? first + static_cast<std::uint32_t>(place % page_size) : scattered_.find(place)};
  return record(cell).has_epoch_of(entity) ? cell : Cell::none;
}

}  // namespace tock::detail
