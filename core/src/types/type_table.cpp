#include <tock/core/detail/world_view.hpp>

#include <utility>

namespace tock::detail {

namespace {

constexpr std::size_t initial_entries = 64;

bool is_private_to_its_file(std::string_view spelling) noexcept {
  for (const std::string_view marker : {"{anonymous}", "(anonymous namespace)", "`anonymous"}) {
    if (spelling.find(marker) != std::string_view::npos) return true;
  }
  return false;
}

bool same_scope(const Identity& left, const Identity& right) noexcept {
  // Names, since each library has its own type_info.
  return left.info == nullptr || right.info == nullptr || std::string_view{left.info->name()} == right.info->name();
}

bool same_fields(const ValueType* left, const ValueType* right) noexcept {
  if (left == nullptr || right == nullptr) return left == right;
  if (left->fields.size() != right->fields.size()) return false;
  for (std::size_t i = 0; i < left->fields.size(); ++i) {
    const Field& a = left->fields[i];
    const Field& b = right->fields[i];
    if (a.name != b.name || a.offset != b.offset || a.type->kind != b.type->kind) return false;
  }
  return true;
}

}  // namespace

bool same_type(const ComponentType& left, const ComponentType& right) noexcept {
  if (&left == &right) return true;
  return left.identity.module != right.identity.module && left.identity.module != nullptr &&
         right.identity.module != nullptr && left.name == right.name &&
         left.identity.spelling == right.identity.spelling && !is_private_to_its_file(left.identity.spelling) &&
         same_scope(left.identity, right.identity) && left.lifetime.size == right.lifetime.size &&
         left.lifetime.alignment == right.lifetime.alignment && same_fields(left.value, right.value);
}

TypeTable::TypeTable() : entries_(initial_entries), mask_{entries_.size() - 1} {}

const Storage& TypeTable::search(const ComponentType& type) const noexcept {
  const Storage* copy = nullptr;
  for (std::size_t i = type.identity.name_hash & mask_; entries_[i].type != nullptr; i = (i + 1) & mask_) {
    if (entries_[i].type == &type) return *entries_[i].storage;
    if (copy == nullptr && same_type(*entries_[i].type, type)) copy = entries_[i].storage;
  }
  return copy != nullptr ? *copy : absent_;
}

void TypeTable::add(const ComponentType& type, const Storage& storage) {
  // A quarter full at most, so that the inline first probe nearly always hits.
  if (4 * (count_ + 1) > entries_.size()) {
    const std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(2 * entries_.size()));
    mask_ = entries_.size() - 1;
    for (const Entry& entry : old) {
      if (entry.type != nullptr) place(entry);
    }
  }
  place({&type, &storage});
  ++count_;
}

void TypeTable::place(Entry entry) noexcept {
  std::size_t i = entry.type->identity.name_hash & mask_;
  while (entries_[i].type != nullptr) i = (i + 1) & mask_;
  entries_[i] = entry;
}

}  // namespace tock::detail
