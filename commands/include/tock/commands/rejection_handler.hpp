#pragma once

#include <tock/core/world.hpp>

#include <cstdint>
#include <string>
#include <utility>

namespace tock {

namespace detail {

Result<void> set_rejection_handler(World& world, Callback<const Error&> handler);

}  // namespace detail

/// Has `handler(const Error&)` called for each rejected command as it happens, those of hooks in direct calls too, and
/// for a schedule that cannot run. Reports list them all the same. It runs on the applying thread, may look at the
/// world as a hook may, and replaces the handler before it.
template <class Function>
[[nodiscard]] Result<void> on_rejection(World& world, Function handler) {
  return detail::set_rejection_handler(world, detail::Callback<const Error&>{std::move(handler)});
}

// Ready handlers.

/// What a world does at first.
void ignore_rejection(const Error& error) noexcept;

/// Prints the error to standard error, and aborts.
[[noreturn]] void abort_on_rejection(const Error& error) noexcept;

/// Prints errors to standard error, up to a number in any one second. The next line printed says how many were left
/// out.
class PrintRejections {
 public:
  explicit PrintRejections(std::uint32_t most_per_second = 10) noexcept : most_per_second_{most_per_second} {}

  void operator()(const Error& error);

  /// The same with the time and the output in the caller's hands. Empty if nothing is to be printed.
  [[nodiscard]] std::string text_for(const Error& error, double now_in_seconds);

 private:
  std::uint32_t most_per_second_;
  std::uint32_t printed_ = 0;
  std::uint64_t left_out_ = 0;
  double window_start_ = 0;
};

}  // namespace tock
