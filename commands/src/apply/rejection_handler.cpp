#include <tock/commands/rejection_handler.hpp>

#include "applier.hpp"

#include <cstdio>
#include <cstdlib>

namespace tock {

Result<void> detail::set_rejection_handler(World& world, Callback<const Error&> handler) {
  if (Engine::of(world).locked()) return Error{.code = ErrorCode::world_locked};
  Applier::of(world).set_handler(std::move(handler));
  return {};
}

void ignore_rejection(const Error& /*error*/) noexcept {}

void abort_on_rejection(const Error& error) noexcept {
  std::fprintf(stderr, "tock: %s\n", error.message().c_str());
  std::abort();
}

void PrintRejections::operator()(const Error& error) {
  std::fputs(text_for(error, detail::seconds(detail::Clock::now().time_since_epoch())).c_str(), stderr);
}

std::string PrintRejections::text_for(const Error& error, double now_in_seconds) {
  if (printed_ == 0 || now_in_seconds - window_start_ >= 1) {
    window_start_ = now_in_seconds;
    printed_ = 0;
  }
  if (printed_ == most_per_second_) {
    ++left_out_;
    return {};
  }
  ++printed_;
  const std::uint64_t left_out = std::exchange(left_out_, 0);
  return "tock: " + error.message() + (left_out != 0 ? " [after " + std::to_string(left_out) + " not shown]\n" : "\n");
}

}  // namespace tock
