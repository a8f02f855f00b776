#include <tock/commands/profiler.hpp>

#include "core_support.hpp"

#include <array>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

namespace tock {

struct ChromeTrace::State {
  struct Timed {
    Zone zone;
    std::uint64_t begun;
    std::uint64_t ended;
  };

  [[nodiscard]] std::uint64_t nanoseconds() const noexcept {
    return static_cast<std::uint64_t>(std::chrono::nanoseconds{detail::Clock::now() - start}.count());
  }

  std::size_t most_zones = 0;
  detail::Clock::time_point start = detail::Clock::now();
  std::mutex mutex;
  std::set<std::string, std::less<>> names;  ///< Copies, since a trace may outlive its schedule.
  std::map<std::thread::id, std::size_t>
      threads;  ///< Executors reuse their numbers, and rows of a trace must not overlap.
  std::vector<Timed> zones;
  std::uint64_t ended = 0;
};

ChromeTrace::ChromeTrace(std::size_t most_zones) : state_{std::make_unique<State>()} {
  state_->most_zones = most_zones;
}

ChromeTrace::~ChromeTrace() = default;

std::uint64_t ChromeTrace::begin(const Zone& /*zone*/) noexcept { return state_->nanoseconds(); }

void ChromeTrace::end(const Zone& zone, std::uint64_t begun) noexcept {
  State::Timed timed{zone, begun, state_->nanoseconds()};
  const std::scoped_lock lock{state_->mutex};
  ++state_->ended;
  if (state_->zones.size() == state_->most_zones) return;
  // A zone for which there is no memory counts as left out.
  detail::ignore_exceptions([&] {
    const auto known = state_->names.find(zone.name);
    timed.zone.name = known != state_->names.end() ? *known : *state_->names.emplace(zone.name).first;
    timed.zone.thread = state_->threads.try_emplace(std::this_thread::get_id(), state_->threads.size()).first->second;
    state_->zones.push_back(timed);
  });
}

std::string ChromeTrace::json() const {
  // Integers only, since the C locale may write a decimal comma.
  const auto microseconds = [](std::uint64_t nanoseconds) {
    return std::to_string(nanoseconds / 1000) + '.' + std::to_string(1000 + nanoseconds % 1000).substr(1);
  };
  constexpr std::array categories{"system", "apply", "passes"};
  const std::scoped_lock lock{state_->mutex};
  std::string text = R"({"traceEvents":[)";
  const char* separator = "\n";
  for (const auto& [zone, begun, ended] : state_->zones) {
    text += separator;
    text += R"({"ph":"X","pid":0,"name":)" + detail::string_literal(zone.name) + R"(,"cat":")" +
            categories[static_cast<std::size_t>(zone.work)] + R"(","tid":)" + std::to_string(zone.thread) +
            R"(,"ts":)" + microseconds(begun) + R"(,"dur":)" + microseconds(ended - begun) + R"(,"args":{"tick":)" +
            std::to_string(zone.tick) + R"(,"lane":)" + std::to_string(zone.lane) + "}}";
    separator = ",\n";
  }
  return text + "\n" + R"(],"zonesLeftOut":)" + std::to_string(state_->ended - state_->zones.size()) + "}\n";
}

}  // namespace tock
