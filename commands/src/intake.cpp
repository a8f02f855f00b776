#include "intake.hpp"

#include <tock/commands/outside.hpp>

#include "applier.hpp"
#include "scope_exit.hpp"
#include "source.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace tock {

using Status = detail::PromiseState::Status;

namespace detail {

Intake::~Intake() {
  for (const auto& [number, source] : sources_) source->abandon();
}

std::shared_ptr<Source> Intake::source(std::uint32_t number) {
  auto found = sources_.find(number);
  if (found == sources_.end())
    found = sources_.emplace(number, std::make_shared<Source>(engine_->foundation, number, 0)).first;
  return found->second;
}

bool Intake::would_wait() const noexcept {
  return std::any_of(promises_.begin(), promises_.upper_bound(engine_->tick),
                     [](const auto& due) { return due.second->status.load() == Status::open; });
}

bool Intake::apply_due(Applier& applier) {
  bool any = false;
  while (!promises_.empty() && promises_.begin()->first <= engine_->tick) {
    const std::shared_ptr<PromiseState> promise = std::move(promises_.extract(promises_.begin()).mapped());
    promise->status.wait(Status::open);
    const ScopeExit free_stream{[&] { promise->buffer.reset(); }};
    if (promise->status.load() == Status::kept) {
      applier.apply(promise->buffer->tape().take(), "promise");
    } else {
      applier.reject(
          {.code = ErrorCode::broken_promise,
           .detail = "a promise for tick " + std::to_string(engine_->tick) + " was dropped before it was kept"});
    }
    any = true;
  }
  for (const auto& [number, source] : sources_) {
    // Counted once, or a busy source could keep the tick from ever starting.
    for (std::uint32_t left = source->waiting(); left != 0; --left) {
      const std::unique_ptr<Parcel> parcel = source->take();
      applier.apply(std::move(parcel->commands), "outside " + std::to_string(number));
      any = true;
    }
  }
  return any;
}

}  // namespace detail

namespace {

void settle(std::shared_ptr<detail::PromiseState> promise, Status status) noexcept {
  if (!promise) return;
  promise->status.store(status);
  promise->status.notify_one();
}

}  // namespace

Promise::Promise(std::shared_ptr<detail::PromiseState> state) noexcept : state_{std::move(state)} {}

Result<Promise> Promise::make(World& world, std::uint64_t tick) {
  const detail::Engine& engine = detail::Engine::of(world);
  if (engine.locked()) return Error{.code = ErrorCode::world_locked};
  if (tick < engine.tick + (engine.in_tick ? 1 : 0)) {
    return Error{.code = ErrorCode::invalid_argument, .detail = "tick " + std::to_string(tick) + " has begun already"};
  }
  auto state = std::make_shared<detail::PromiseState>(world);
  detail::Applier::of(world).intake().expect(tick, state);
  return Promise{std::move(state)};
}

bool Promise::holds_up(World& world) { return detail::Applier::of(world).intake().would_wait(); }

Promise& Promise::operator=(Promise&& other) noexcept {
  settle(std::exchange(state_, std::exchange(other.state_, nullptr)), Status::broken);
  return *this;
}

Promise::~Promise() { settle(std::move(state_), Status::broken); }
Commands& Promise::commands() const noexcept { return *state_->buffer; }
void Promise::keep() noexcept { settle(std::move(state_), Status::kept); }

}  // namespace tock
