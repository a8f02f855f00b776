#pragma once

#include <tock/core/detail/directory.hpp>

#include <cstdint>

namespace tock::detail {

/// A directory as a snapshot holds it, with the same cells. It lists only the streams that are in use, and copying
/// either way leaves out the pages whose versions agree.
class DirectoryCopy {
 public:
  explicit DirectoryCopy(Allocator& allocator) noexcept;

  /// After a throw, it can only be destroyed.
  void copy_from(const Directory& directory);
  /// Reserves what `restore` will need, and changes nothing that can be seen.
  void make_room_in(Directory& directory) const;
  void restore(Directory& directory) const noexcept;

  // These are as in a directory.
  [[nodiscard]] std::size_t cell_count() const noexcept { return records_.size(); }
  [[nodiscard]] Record record(Cell cell) const noexcept { return records_[Directory::index(cell)]; }
  [[nodiscard]] Entity entity_at(Cell cell) const noexcept {
    Place place = page_places_[Directory::index(cell) / page_size] + Directory::index(cell) % page_size;
    if (place >= Directory::mixed) place = mixed_places_[static_cast<std::size_t>(place - Directory::mixed)];
    return make_entity(place, record(cell).epoch());
  }
  [[nodiscard]] Cell find(Entity entity) const noexcept;

 private:
  static constexpr std::size_t page_size = Directory::page_size;
  static constexpr std::size_t words_per_page = Directory::words_per_page;

  struct Stream {
    std::uint32_t number;
    std::uint32_t page_count;
    std::size_t first_page;  ///< In `stream_pages_`.
    std::uint32_t mapped_pages;
    std::uint32_t scattered;
    std::uint32_t full_words = 0;
  };

  [[nodiscard]] bool has_layout_of(const Directory& directory) const noexcept;
  void copy_layout(const Directory& directory);
  void restore_layout(Directory& directory) const noexcept;

  Vector<Version> versions_;
  Vector<Record> records_;
  Vector<std::uint64_t> occupied_;
  std::size_t size_ = 0;

  Vector<Stream> streams_;  ///< By ascending number.
  Vector<std::uint32_t> stream_pages_;
  Vector<Place> page_places_;
  Vector<std::uint32_t> spare_pages_;
  std::size_t outside_pages_ = 0;
  IdMap scattered_;
  Vector<Place> mixed_places_;
  Vector<std::uint32_t> vacant_mixed_cells_;
};

}  // namespace tock::detail
