// An index's way through a snapshot. Its raw copy has a block for each page of cells, which is a `PageHead` and then,
// for each entity, an `EntryHead` and its value's bytes. A block has room to spare, so that the later ones seldom move.
#include "index_keeper.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace tock::detail {
namespace {

struct PageHead {
  Version version = 0;
  std::size_t size = 0;
  std::size_t room = 0;
};

struct EntryHead {
  Entity entity{};
  std::uint32_t index_in_page = 0;
  std::uint32_t size = 0;
};

template <class Head>
Head head_at(const std::byte* bytes) noexcept {
  Head head;
  std::memcpy(&head, bytes, sizeof head);
  return head;
}

}  // namespace

void IndexKeeper::append_page(std::size_t page, std::string& bytes) const {
  for (std::uint32_t i = 0; i < page_size; ++i) {
    const auto [group, entity] = contents_.entries[page * page_size + i];
    if (group == nullptr) continue;
    const EntryHead head{entity, i, static_cast<std::uint32_t>(group->first.size())};
    bytes.append(reinterpret_cast<const char*>(&head), sizeof head).append(group->first);
  }
}

bool IndexKeeper::copy_to(RawCopy& copy) const {
  contents_.versions.settle();
  std::string bytes;
  std::size_t at = 0;
  for (std::size_t page = 0; page < contents_.entries.size() / page_size; ++page) {
    PageHead head = at < copy.size() ? head_at<PageHead>(&copy[at]) : PageHead{};
    if (!contents_.versions.is_at(page, head.version)) {
      bytes.clear();
      append_page(page, bytes);
      if (at == copy.size() || bytes.size() > head.room) {
        // The blocks after this one are written anew.
        head.room = bytes.size() + bytes.size() / 4;
        copy.resize(at);
        copy.resize(at + sizeof head + head.room);
      }
      head = {contents_.versions[page], bytes.size(), head.room};
      std::memcpy(&copy[at], &head, sizeof head);
      std::memcpy(copy.data() + at + sizeof head, bytes.data(), bytes.size());
    }
    at += sizeof head + head.room;
  }
  copy.resize(at);
  return true;
}

void IndexKeeper::stage_page(std::size_t page, std::span<const std::byte> saved, Changes& changes) const {
  std::array<bool, page_size> is_saved{};
  while (!saved.empty()) {
    const auto head = head_at<EntryHead>(saved.data());
    const std::string_view value{reinterpret_cast<const char*>(saved.data()) + sizeof head, head.size};
    saved = saved.subspan(sizeof head + head.size);
    is_saved[head.index_in_page] = true;
    const std::size_t cell = page * page_size + head.index_in_page;
    const Entry& now = contents_.entries[cell];
    if (now.group != nullptr && now.entity == head.entity && now.group->first == value) continue;
    Group& group = *changes.groups.try_emplace(std::string{value}).first;
    group.second.insert(head.entity);
    changes.entries.emplace_back(static_cast<Cell>(cell), Entry{&group, head.entity});
  }
  for (std::size_t i = 0; i < page_size; ++i) {
    if (!is_saved[i] && contents_.entries[page * page_size + i].group != nullptr)
      changes.entries.emplace_back(static_cast<Cell>(page * page_size + i), Entry{});
  }
}

void IndexKeeper::make_room_for(const RawCopy& copy) {
  changes_.reset();
  Changes changes;
  std::size_t at = 0;
  for (std::size_t page = 0; at < copy.size() || page < contents_.entries.size() / page_size; ++page) {
    const bool is_saved = at < copy.size();
    const PageHead head = is_saved ? head_at<PageHead>(&copy[at]) : PageHead{};
    const std::byte* const block = is_saved ? copy.data() + at + sizeof head : nullptr;
    if (is_saved) at += sizeof head + head.room;
    if (contents_.versions.is_at(page, head.version)) continue;
    cover((page + 1) * page_size);
    stage_page(page, {block, head.size}, changes);
    changes.pages.emplace_back(page, head.version);
  }
  Groups& groups = contents_.groups;
  if (const std::size_t most = groups.size() + changes.groups.size(); most >= groups.bucket_count())
    groups.reserve(2 * most);
  changes_ = std::move(changes);
}

void IndexKeeper::copy_from(const RawCopy& /*copy*/) noexcept {
  drop_next_group();
  if (!changes_) return;
  if (changes_->cleared) contents_ = std::move(*changes_->cleared);
  Groups& groups = contents_.groups;
  for (const auto& [cell, entry] : changes_->entries) unlink({&cell, 1});
  for (const auto& [cell, entry] : changes_->entries) {
    if (entry.group == nullptr) continue;
    // A group that is new keeps its address when it is merged.
    const auto known = groups.find(entry.group->first);
    if (known != groups.end()) known->second.merge(entry.group->second);
    contents_.entries[index_of(cell)] = {known != groups.end() ? &*known : entry.group, entry.entity};
  }
  groups.merge(changes_->groups);
  for (const auto& [page, version] : changes_->pages) contents_.versions.adopt(page, version);
  changes_.reset();
}

}  // namespace tock::detail
