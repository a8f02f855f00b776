#include <tock/commands/rejection_handler.hpp>

#include "applier.hpp"
#include "core_support.hpp"

#include <cstdio>
#include <cstdlib>

namespace tock {

Result<void> detail::set_rejection_handler(World& world, Callback<const Error&> handler, bool prints_warnings) {
  if (Engine::of(world).locked()) return Error{.code = ErrorCode::world_locked};
  Applier::of(world).reports.set_handler(std::move(handler));
  Engine::of(world).warnings.prints = prints_warnings;
  return {};
}

void ignore_rejection(const Error& /*error*/) noexcept {}

void abort_on_rejection(const Error& error) noexcept {
  detail::print_line(error.message());
  std::abort();
}

void PrintRejections::operator()(const Error& error) {
  std::fputs(throttle_.text_for(error, detail::seconds(detail::Clock::now().time_since_epoch())).c_str(), stderr);
}

std::string detail::RejectionThrottle::text_for(const Error& error, double now_in_seconds) {
  if (printed == 0 || now_in_seconds - window_start >= 1) {
    window_start = now_in_seconds;
    printed = 0;
  }
  if (printed == most_per_second) {
    ++left_out;
    return {};
  }
  ++printed;
  const std::uint64_t unseen = std::exchange(left_out, 0);
  return "tock: " + printable(error.message()) +
         (unseen != 0 ? " [after " + std::to_string(unseen) + " not shown]\n" : "\n");
}

}  // namespace tock
