#pragma once

#include <tock/core/detail/box.hpp>
#include <tock/core/detail/callback.hpp>
#include <tock/core/hash.hpp>
#include <tock/core/world.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tock {

class Executor;

/// The game's own number for a player, or for a peer that only watches.
using PlayerId = std::uint32_t;

/// What one player does in one tick, in the game's own encoding. Empty bytes must mean "no action", since they may be
/// used as a prediction.
struct PlayerInput {
  PlayerId player = 0;
  std::string bytes;

  friend bool operator==(const PlayerInput&, const PlayerInput&) = default;
};

/// Like `PlayerInput`, but as a value of the game's own type, which has a field list. A default `T` must mean "no
/// action".
template <class T>
struct TypedInput {
  PlayerId player = 0;
  T value{};
};

/// The `World::checksum` at the time when `World::tick` was `tick`.
struct TickChecksum {
  std::uint64_t tick = 0;
  std::uint64_t checksum = 0;
};

/// A confirmed tick at which another peer's world differs from ours.
struct Desync {
  std::uint64_t tick = 0;
  PlayerId peer = 0;
  std::uint64_t ours = 0;
  std::uint64_t theirs = 0;
};

/// All peers need the same `checksum_interval`. The other options may differ.
struct LockstepOptions {
  /// An input is requested this many ticks before it takes effect, which gives it time to travel.
  std::uint8_t input_delay = 2;
  /// How many ticks may run on predicted inputs, each with a snapshot. Zero is lockstep, and more is rollback.
  std::uint8_t prediction = 0;
  /// If true, the prediction repeats the player's previous input, which suits a held key. If false, the prediction is
  /// empty, which suits orders.
  bool repeats_inputs = true;
  /// Ticks that are multiples of this number get a checksum. Zero turns checksums off.
  std::uint32_t checksum_interval = 1;
  /// The threads that compute checksums, or null for the calling thread. The executor must outlive the `Lockstep`.
  Executor* executor = nullptr;
};

namespace detail {

struct LockstepState;

/// Rejects bytes that are not a valid input. Empties the bytes of the default value, so that they equal an empty
/// prediction.
using InputCheck = Result<void> (*)(std::string& bytes);

/// Like `from_stable_bytes`, but also rejects a number that is not finite.
[[nodiscard]] Result<void> decode_input(const ValueType& type, std::string_view bytes, void* value);

template <class T>
Result<void> check_input(std::string& bytes) {
  if (bytes.empty()) return {};
  T value{};
  if (Result<void> decoded = decode_input(value_type_of<T>, bytes, &value); !decoded) return decoded;
  if constexpr (requires { value.is_valid(); }) {
    if (!value.is_valid()) return Error{.code = ErrorCode::invalid_argument, .detail = "its is_valid() is false"};
  }
  if (bytes == stable_bytes(T{})) bytes.clear();
  return {};
}

template <class T>
std::type_identity<T> input_type_in(TypeList<World&, std::span<const TypedInput<T>>>);

template <class Step>
using InputTypeOf = typename decltype(input_type_in(typename Signature<Step>::Parameters{}))::type;

template <class T, class Step>
auto decoding_step(Step step) {
  static_assert(Named<T> && std::is_default_constructible_v<T>,
                "tock: an input needs TOCK_COMPONENT and a default value");
  return [typed_step = std::move(step)](World& world, std::span<const PlayerInput> inputs) mutable {
    std::vector<TypedInput<T>> typed;
    typed.reserve(inputs.size());
    // Each was checked when it was given.
    for (const auto& [player, bytes] : inputs)
      typed.push_back({player, bytes.empty() ? T{} : from_stable_bytes<T>(bytes).value()});
    typed_step(world, std::span<const TypedInput<T>>{typed});
  };
}

}  // namespace detail

/// Keeps one peer's world in sync with the other peers' worlds. It does no networking: the game sends inputs and
/// checksums between peers, in any order and as often as it likes. A tick is *confirmed* once it and all earlier ticks
/// have run on every player's real input.
///
/// Use it on the thread that drives the world, between ticks. The world must outlive the `Lockstep` and must not be
/// moved, and nothing else may tick or restore the world. Only the step function may change what a checksum covers. A
/// call that fails because of its arguments changes nothing.
class Lockstep {
 public:
  /// An input may be at most this many ticks after the confirmed tick, and a checksum at most this many before or after
  /// it. Calls fail with `limit_exceeded` beyond that.
  static constexpr std::uint64_t max_lead = 4096;

  /// Starts at the world's tick, with no players. `step(World&, std::span<const PlayerInput>)` receives each player's
  /// input, sorted by player number, and runs one tick. It is called again for a tick whose prediction was wrong. If it
  /// throws, the exception propagates to the caller, and the only way to continue is `load`.
  template <std::invocable<World&, std::span<const PlayerInput>> Step>
  Lockstep(World& world, Step step, const LockstepOptions& options = {})
      : Lockstep{world, options, detail::Callback<World&, std::span<const PlayerInput>>{std::move(step)}} {}
  /// An overload for a step that takes `std::span<const TypedInput<T>>`. `give_input` and `load` then fail with
  /// `invalid_argument` if the bytes do not encode a `T`, if a number is not finite, or if `T` has a member
  /// `bool is_valid() const` that returns false.
  template <class Step, class T = detail::InputTypeOf<Step>>
  Lockstep(World& world, Step step, const LockstepOptions& options = {})
      : Lockstep{world, detail::decoding_step<T>(std::move(step)), options} {
    expect_inputs(type_of<T>, &detail::check_input<T>);
  }
  /// `other` can then only be assigned to or destroyed.
  Lockstep(Lockstep&& other) noexcept;
  Lockstep& operator=(Lockstep&& other) noexcept;
  ~Lockstep();

  // Every peer must make these two calls with the same ticks. Both fail with `invalid_argument` if the tick has been
  // confirmed.

  /// Adds a player, who has an input in each tick from `first_tick` on. Fails with `invalid_argument` if the player is
  /// already in the game and has not left by then.
  [[nodiscard]] Result<void> add_player(PlayerId player, std::uint64_t first_tick);
  /// Removes a player, who has no input from `end_tick` on. Fails with `invalid_argument` if the player is not in the
  /// game.
  [[nodiscard]] Result<void> remove_player(PlayerId player, std::uint64_t end_tick);

  /// Provides a local or remote player's input for the tick that starts when `World::tick` is `tick`. An input for a
  /// confirmed tick is ignored. Fails with `invalid_argument` if the player is not in the game in that tick, or already
  /// gave a different input for it.
  [[nodiscard]] Result<void> give_input(PlayerId player, std::uint64_t tick, std::string bytes);
  /// An overload for the type that the step takes. Returns the bytes to send to the other peers.
  template <Named T>
  [[nodiscard]] Result<std::string> give_input(PlayerId player, std::uint64_t tick, const T& value) {
    return give_typed_input(player, tick, type_of<T>, stable_bytes(value));
  }
  /// The first tick for which the player's input is missing. Empty if the player is not in the game, or has given their
  /// last input.
  [[nodiscard]] std::optional<std::uint64_t> missing_input(PlayerId player) const noexcept;
  /// The tick of `missing_input`, once that tick is within the input delay. Call it for the local player.
  [[nodiscard]] std::optional<std::uint64_t> due_input(PlayerId player) const noexcept;

  /// Rolls back to the first wrong prediction, if there is one, and runs forward to the tick where the world was. Then
  /// confirms as many ticks as possible. Fails with the errors of snapshots and checksums, or with `invalid_argument`
  /// if `step` did not run exactly one tick.
  [[nodiscard]] Result<void> reconcile();
  /// Calls `reconcile`, and runs one more tick. Returns false if it has to wait for an input or for a player.
  [[nodiscard]] Result<bool> advance();
  /// Restores the world to the confirmed tick, for example when the other peers have left.
  [[nodiscard]] Result<void> rewind();
  /// The value of `World::tick` after the last confirmed tick.
  [[nodiscard]] std::uint64_t confirmed_tick() const noexcept;

  /// Returns the checksums of the ticks confirmed since the last call, to send to the other peers. Only the last
  /// `max_lead` are kept.
  [[nodiscard]] std::vector<TickChecksum> take_checksums();
  /// Compares another peer's checksum with ours, as soon as its tick is confirmed. A checksum for a tick that this peer
  /// did not run is ignored.
  [[nodiscard]] Result<void> give_checksum(PlayerId peer, TickChecksum theirs);
  /// The earliest desync found so far.
  [[nodiscard]] std::optional<Desync> desync() const noexcept;

  // Time synchronisation. A peer that runs ahead of another does all the rollbacks. None of this changes the game.

  /// The number of ticks that the world has run past the player's inputs, which is negative if the inputs are early.
  /// Send it to that player every few frames. Empty if the player is not playing now.
  [[nodiscard]] std::optional<std::int32_t> lead_over(PlayerId player) const noexcept;
  /// Provides the value that the player's `lead_over` returned for us. The value is ignored unless the player is
  /// playing now. Fails with `limit_exceeded` if its magnitude is greater than `max_lead`.
  [[nodiscard]] Result<void> give_lead(PlayerId player, std::int32_t theirs);
  /// How many ticks this peer runs ahead, averaged over the players that have given a lead and over recent frames.
  /// Negative if this peer is behind, and zero if there are no leads.
  [[nodiscard]] double ticks_ahead() const noexcept;
  /// Call this once in each frame that would run a tick. If it returns true, call `reconcile` instead of `advance`. It
  /// returns true in at most one frame out of four.
  [[nodiscard]] bool should_wait() noexcept;

  /// Returns the data for a peer that joins late: the saved world at the confirmed tick, the players, and their later
  /// inputs. The bytes are only for the same release of Tock, and not for long-term storage. Afterwards the world is at
  /// the same tick as before.
  [[nodiscard]] Result<std::string> save();
  /// Continues from bytes that `save` returned, and discards all other state. The world must be set up as for
  /// `tock::load`. On failure, the world and the `Lockstep` are unchanged.
  [[nodiscard]] Result<void> load(std::string_view bytes);

 private:
  Lockstep(World& world, const LockstepOptions& options, detail::Callback<World&, std::span<const PlayerInput>> step);
  void expect_inputs(const ComponentType& type, detail::InputCheck check) noexcept;
  Result<std::string> give_typed_input(PlayerId player, std::uint64_t tick, const ComponentType& type,
                                       std::string bytes);

  detail::Box<detail::LockstepState> state_;
};

}  // namespace tock
