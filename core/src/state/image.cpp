#include "image.hpp"

#include <tock/core/hash.hpp>

namespace tock::detail {

void put_key(Bytes& out, const PartKey& key) {
  put(out, static_cast<std::uint8_t>(key.kind));
  put_varint(out, key.owner.size());
  for (const std::string& name : key.owner) put_text(out, name);
  put_text(out, key.type);
}

std::uint64_t strict_hash_of(const Image& image) {
  Bytes summary;
  for (const auto& [key, rows] : image) {
    if (key.kind >= PartKind::type) break;
    put_key(summary, key);
    put(summary, rows.count);
    put(summary, stable_hash(rows.bytes));
  }
  return stable_hash(summary);
}

}  // namespace tock::detail
