#pragma once

#include "../support/bytes.hpp"

#include <compare>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

namespace tock::detail {

/// The names in a part's key: the components of a table or a sparse storage, a system, or a kind of keeper. Copies
/// share them, so a table's names are held once and not for each of its columns.
class Owners {
 public:
  Owners() noexcept = default;
  Owners(std::initializer_list<std::string> names) : Owners{std::vector<std::string>{names}} {}
  explicit Owners(std::vector<std::string> names);

  [[nodiscard]] const std::vector<std::string>& names() const noexcept { return shared().names; }
  [[nodiscard]] std::size_t size() const noexcept { return names().size(); }
  [[nodiscard]] bool empty() const noexcept { return shared_ == nullptr; }
  [[nodiscard]] const std::string& operator[](std::size_t index) const noexcept { return names()[index]; }

  /// Their count as a varint, and a text for each.
  [[nodiscard]] std::string_view encoded() const noexcept { return shared().encoded; }
  /// The hash of `encoded`.
  [[nodiscard]] std::uint64_t hash() const noexcept { return shared().hash; }

  /// Like words in a dictionary.
  friend std::strong_ordering operator<=>(const Owners& left, const Owners& right) noexcept {
    if (left.shared_ == right.shared_) return std::strong_ordering::equal;
    return left.shared().sort_key.compare(right.shared().sort_key) <=> 0;
  }
  friend bool operator==(const Owners& left, const Owners& right) noexcept { return std::is_eq(left <=> right); }

 private:
  struct Shared {
    explicit Shared(std::vector<std::string> all);

    std::vector<std::string> names;
    Bytes encoded;
    Bytes sort_key;
    std::uint64_t hash;
  };

  [[nodiscard]] static const Shared& nobody() noexcept;
  [[nodiscard]] const Shared& shared() const noexcept { return shared_ ? *shared_ : nobody(); }

  std::shared_ptr<const Shared> shared_;
};

}  // namespace tock::detail
