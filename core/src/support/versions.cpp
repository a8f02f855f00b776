#include <tock/core/detail/versions.hpp>

#include "reserve.hpp"

#include <atomic>

namespace tock::detail {

Version new_version() noexcept {
  static std::atomic<Version> last{0};
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

void PageVersions::reserve(std::size_t pages) {
  reserve_for(marks_, pages);
  reserve_for(versions_, pages);
}

void PageVersions::resize(std::size_t pages) {
  reserve(pages);
  marks_.resize(pages, WriteMark::written);
  versions_.resize(pages);
}

void PageVersions::shrink(std::size_t pages) {
  resize(std::min(pages, size()));
  shrink_to(marks_, pages);
  shrink_to(versions_, pages);
}

void PageVersions::settle() noexcept {
  const Version version = new_version();
  for (std::size_t page = 0; page < size(); ++page) {
    if (marks_[page] == WriteMark::written) adopt(page, version);
  }
}

}  // namespace tock::detail
