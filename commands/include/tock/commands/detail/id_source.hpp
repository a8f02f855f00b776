#pragma once

#include <tock/core/detail/directory.hpp>
#include <tock/core/entity.hpp>

#include <bit>
#include <cstdint>

namespace tock::detail {

/// Deals the ids that one recorder may spawn, 64 places at a time. It shares no counter with any other.
class IdSource {
 public:
  IdSource() noexcept = default;
  IdSource(const IdSource&) = delete;
  IdSource& operator=(const IdSource&) = delete;

  /// The null entity if there are none left. Apply rejects that spawn.
  [[nodiscard]] Entity next() noexcept {
    if (word_.vacant == 0) [[unlikely]] {
      word_ = next_word();
    }
    const auto offset = static_cast<std::uint64_t>(std::countr_zero(word_.vacant));
    word_.vacant &= word_.vacant - 1;
    return Entity::from_bits(word_.first.to_bits() + (offset << epoch_bits));
  }

 protected:
  struct Word {
    Entity first{};
    std::uint64_t vacant = 0;  ///< One bit for each place from that of `first`.
  };

  static constexpr Word exhausted{Entity{}, 1};

  ~IdSource() = default;

  /// Has at least one bit set.
  [[nodiscard]] virtual Word next_word() noexcept = 0;
  [[nodiscard]] Word current_word() const noexcept { return word_; }
  void forget_word() noexcept { word_ = {}; }

 private:
  Word word_;
};

}  // namespace tock::detail
