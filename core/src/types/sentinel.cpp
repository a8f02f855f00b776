#include <tock/core/sentinel.hpp>

#include <atomic>

namespace tock {
namespace {

std::atomic<std::size_t> sentinel_count{0};
std::atomic<bool> sentinel_was_misused{false};

}  // namespace

Sentinel::Sentinel() noexcept { sentinel_count.fetch_add(1, std::memory_order_relaxed); }

Sentinel::Sentinel(const Sentinel& other) noexcept : Sentinel{} { other.expect_alive(); }

// NOLINTNEXTLINE(bugprone-unhandled-self-assignment): nothing is assigned.
Sentinel& Sentinel::operator=(const Sentinel& other) noexcept {
  expect_alive();
  other.expect_alive();
  return *this;
}

Sentinel::~Sentinel() {
  expect_alive();
  self_ = nullptr;
  sentinel_count.fetch_sub(1, std::memory_order_relaxed);
}

std::size_t Sentinel::count() noexcept { return sentinel_count.load(); }

void Sentinel::expect_alive() const noexcept {
  if (self_ != this) sentinel_was_misused.store(true);
}

bool Sentinel::take_misuse() noexcept { return sentinel_was_misused.exchange(false); }

}  // namespace tock
