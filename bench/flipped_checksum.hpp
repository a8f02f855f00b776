#pragma once

#include <tock/tock.hpp>

#include "contender.hpp"

#include <array>
#include <functional>
#include <utility>

namespace bench {

/// Times the checksum of a world in which everything has just changed, so that no cached sum can help.
class FlippedChecksum {
 public:
  /// `flip` writes every component, and calling it a second time brings the old values back.
  FlippedChecksum(const tock::World& world, std::function<void()> flip) : world_{&world}, flip_{std::move(flip)} {
    for (u64& checksum : expected_) {
      flip_();
      checksum = world.checksum().value();
    }
    check(expected_[0] != expected_[1], "the checksum follows the values");
  }

  void round(Stopwatch& timed) {
    round(timed, [this] { return world_->checksum(); });
  }

  template <class Checksum>
  void round(Stopwatch& timed, const Checksum& checksum) {
    flip_();
    u64 value = 0;
    timed([&] { value = checksum().value(); });
    check(value == expected_[rounds_++ % 2], "checksum");
  }

 private:
  const tock::World* world_;
  std::function<void()> flip_;
  std::array<u64, 2> expected_{};
  std::size_t rounds_ = 0;
};

}  // namespace bench
