#pragma once

#include <tock/commands/profiler.hpp>

namespace tock::detail {

/// One zone of a profiler, which may be null.
class ProfileScope {
 public:
  ProfileScope(Profiler* profiler, const Profiler::Zone& zone) noexcept
      : profiler_{profiler}, zone_{zone}, begun_{profiler != nullptr ? profiler->begin(zone_) : 0} {}
  ProfileScope(const ProfileScope&) = delete;
  ProfileScope& operator=(const ProfileScope&) = delete;
  ~ProfileScope() {
    if (profiler_ != nullptr) profiler_->end(zone_, begun_);
  }

 private:
  Profiler* profiler_;
  Profiler::Zone zone_;
  std::uint64_t begun_;
};

}  // namespace tock::detail
