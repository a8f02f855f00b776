#include "owners.hpp"

#include <tock/core/hash.hpp>

#include <utility>

namespace tock::detail {

Owners::Owners(std::vector<std::string> names)
    : shared_{names.empty() ? nullptr : std::make_shared<const Shared>(std::move(names))} {}

Owners::Shared::Shared(std::vector<std::string> all) : names{std::move(all)} {
  std::size_t room = 2;
  for (const std::string& name : names) room += name.size() + 2;
  encoded.reserve(room);
  sort_key.reserve(room);
  put_varint(encoded, names.size());
  for (const std::string& name : names) {
    put_text(encoded, name);
    // Two zeros end a name. A zero within a name is followed by a one, so that the end sorts before it.
    for (const char letter : name) {
      sort_key += letter;
      if (letter == '\0') sort_key += '\1';
    }
    sort_key.append(2, '\0');
  }
  hash = stable_hash(encoded);
}

const Owners::Shared& Owners::nobody() noexcept {
  static const Shared none{{}};
  return none;
}

}  // namespace tock::detail
