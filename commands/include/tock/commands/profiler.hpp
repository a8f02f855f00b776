#pragma once

#include <tock/core/detail/box.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tock {

/// Is notified when each part of a tick begins and ends. Implement it to feed Tracy or another profiler, and pass it to
/// `Schedule::profile`. It is called on the thread that does the work, so from several at once.
class Profiler {
 public:
  enum class Work : std::uint8_t { system, apply, passes };

  struct Zone {
    Work work;
    std::string_view
        name;  ///< The system's name, "apply" or "passes". Null-terminated, and valid as long as the schedule.
    std::uint64_t tick;
    std::size_t lane;
    std::size_t thread;  ///< The executor's thread index. Zero for work that only the calling thread may do.
  };

  Profiler() = default;
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;
  virtual ~Profiler() = default;

  /// The return value is passed to `end`. On each thread, zones nest.
  virtual std::uint64_t begin(const Zone& zone) noexcept = 0;
  virtual void end(const Zone& zone, std::uint64_t begun) noexcept = 0;
};

/// Collects timings by system, lane and thread, for chrome://tracing or Perfetto. Safe on any thread.
class ChromeTrace final : public Profiler {
 public:
  /// Keeps the first `most_zones` zones, and only counts the rest.
  explicit ChromeTrace(std::size_t most_zones = 1'000'000);
  ~ChromeTrace() override;

  /// Returns the trace in the Trace Event Format.
  [[nodiscard]] std::string json() const;

  std::uint64_t begin(const Zone& zone) noexcept override;
  void end(const Zone& zone, std::uint64_t begun) noexcept override;

 private:
  struct State;
  detail::Box<State> state_;
};

}  // namespace tock
