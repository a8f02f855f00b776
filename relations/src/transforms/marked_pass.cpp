// Propagation when few entities have moved.
#include <tock/relations/detail/parent_first.hpp>
#include <tock/relations/hierarchy.hpp>

#include "passes.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

namespace tock::detail {
namespace {

bool is_marked(std::span<const WriteMark> marks, Cell cell) noexcept {
  const auto index = static_cast<std::size_t>(cell);
  return index < marks.size() && marks[index] == WriteMark::written;
}

/// Counts the marks and lists their pages in one scan, so that no later step has to look at the pages that stood still.
class MarkedPages {
 public:
  /// Stops counting once there are more than `most` marks.
  MarkedPages(std::span<const WriteMark> marks, std::size_t most) noexcept
      : all_pages_{marks.size() / Cells::page_size} {
    for (std::size_t page = 0; page < all_pages_ && mark_count_ <= most; ++page) {
      // No byte of this sum can overflow.
      std::uint64_t sums = 0;
      for (std::size_t word = 0; word < Cells::page_size; word += 8)
        sums += eight_marks_at(marks, page * Cells::page_size + word);
      if (sums == 0) continue;
      if (marked_pages_ < listed_.size()) listed_[marked_pages_] = static_cast<std::uint32_t>(page);
      ++marked_pages_;
      for (; sums != 0; sums >>= 8U) mark_count_ += sums & 0xffU;
    }
  }

  [[nodiscard]] std::size_t mark_count() const noexcept { return mark_count_; }

  /// The number of pages to look at. That is all of them if the list has overflowed.
  [[nodiscard]] std::size_t size() const noexcept { return has_overflowed() ? all_pages_ : marked_pages_; }

  [[nodiscard]] std::size_t first_cell(std::size_t index) const noexcept {
    return (has_overflowed() ? index : listed_[index]) * Cells::page_size;
  }

 private:
  [[nodiscard]] bool has_overflowed() const noexcept { return marked_pages_ > listed_.size(); }

  std::size_t all_pages_;
  std::size_t marked_pages_ = 0;
  std::size_t mark_count_ = 0;
  std::array<std::uint32_t, 1024> listed_;
};

/// Finds the marked entities that have no marked ancestor. Their subtrees are all that can be out of date.
struct MarkedTops {
  static constexpr std::size_t deepest = 64;

  std::size_t find(std::size_t page, std::span<Descent, LinkTable::page_size> tops) const {
    const std::size_t first = pages->first_cell(page);
    std::size_t count = 0;
    for (std::size_t word = first; word < first + LinkTable::page_size; word += 8) {
      if (eight_marks_at(marks, word) == 0) continue;
      for (std::size_t index = word; index < word + 8; ++index) {
        if (marks[index] == WriteMark::written && take(static_cast<Cell>(index), tops[count])) ++count;
      }
    }
    return count;
  }

  /// False if it is no top, or has been dealt with here.
  bool take(Cell cell, Descent& top) const {
    const Links* const own = links->find(cell);
    top = {cell, false, nullptr};
    if (own == nullptr) {
      composer->visit(cell, composer->locate(cell), top.inherited);
      return false;
    }
    std::size_t depth = 0;
    for (Cell above = own->target; above != Cell::none; above = (*links)[above].target) {
      if (is_marked(marks, above)) return false;
      // Many walks up a long chain would cost more than a look at everything.
      if (++depth == deepest) {
        gave_up = true;
        return false;
      }
      if (top.inherited == nullptr) top.inherited = composer->globals.find(above);
    }
    return true;
  }

  const Composer* composer;
  const LinkTable* links;
  std::span<const WriteMark> marks;
  const MarkedPages* pages;
  mutable std::atomic<bool> gave_up{false};
};

/// Whether the entity or one of its nearest ancestors is marked.
bool is_near_mark(const LinkTable& links, std::span<const WriteMark> marks, Cell cell) noexcept {
  for (int step = 0; step < 8 && cell != Cell::none; ++step) {
    if (is_marked(marks, cell)) return true;
    const Links* const own = links.find(cell);
    cell = own != nullptr ? own->target : Cell::none;
  }
  return false;
}

/// Guesses from a sample whether over half of the entities are out of date. The number of marks cannot tell: one
/// mark may stand for a whole tree, and most cells may be vacant. A wrong guess costs only time.
bool seem_many_out_of_date(const Composer& composer, const LinkTable& links, std::span<const WriteMark> marks,
                           std::size_t mark_count) noexcept {
  // With so few marks, the sample would be a large part of the cost.
  if (mark_count <= marks.size() / 128) return false;
  const std::size_t samples = std::min<std::size_t>(mark_count / 8, 128);
  std::size_t seen = 0;
  std::size_t out_of_date = 0;
  for (std::uint32_t sample = 1; sample <= samples; ++sample) {
    // Multiples of the golden ratio spread evenly, and keep in step with no size of tree.
    const std::uint32_t fraction = sample * 0x9e3779b9U;
    const auto cell = static_cast<Cell>(std::uint64_t{fraction} * marks.size() >> 32U);
    if (composer.globals.find(cell) == nullptr) continue;
    ++seen;
    if (is_near_mark(links, marks, cell)) ++out_of_date;
  }
  return 2 * out_of_date > seen;
}

}  // namespace

bool propagate_marked(World& world, Executor& executor, const Composer& composer, std::span<WriteMark> marks) {
  const std::size_t most_marks = marks.size() / 8;
  const MarkedPages pages{marks, most_marks};
  if (marks.empty() || pages.mark_count() > most_marks || may_be_broken(world)) return false;
  const Descender descender = descender_for(composer, *world.keeper<ChildOf>());
  if (seem_many_out_of_date(composer, *descender.links, marks, pages.mark_count())) return false;

  const MarkedTops tops{&composer, descender.links, marks, &pages};
  run_descents(descender, executor, pages.size(), &find_tops_with<MarkedTops>, &tops);
  if (tops.gave_up) return false;
  for (std::size_t page = 0; page < pages.size(); ++page)
    std::ranges::fill(marks.subspan(pages.first_cell(page), Cells::page_size), WriteMark::clean);
  return true;
}

}  // namespace tock::detail
