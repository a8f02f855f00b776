#pragma once

#include <tock/core/result.hpp>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace tock::net {

using Milliseconds = std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

struct Address {
  std::string host;  ///< A name, or an IPv4 address.
  std::uint16_t port = 0;
};

[[nodiscard]] std::string to_string(const Address& address);

/// Reliable, ordered packets over ENet. One thread uses it, and nothing is sent or heard unless that calls `next`.
class Link {
 public:
  /// The other end of one connection. No number is used twice.
  using Peer = std::uint64_t;

  struct Event {
    enum class Kind : std::uint8_t { connected, received, lost };

    Kind kind;
    Peer peer;
    std::string packet{};
  };

  // A peer that answers nothing for `patience` is lost. Errors are `io_failure`.

  /// Port zero takes any that is free.
  [[nodiscard]] static Result<Link> listen(const Address& address, Milliseconds patience);
  /// The first event tells whether that worked.
  [[nodiscard]] static Result<Link> connect(const Address& address, Milliseconds patience);

  Link(Link&& other) noexcept;
  Link& operator=(Link&&) = delete;
  ~Link();

  [[nodiscard]] Address own_address() const;
  /// Requires that the peer is neither closed nor lost.
  [[nodiscard]] Address address_of(Peer peer) const;

  /// Null if nothing happens within `wait`.
  [[nodiscard]] std::optional<Event> next(Milliseconds wait);
  /// A peer that is closed or lost is skipped.
  void send(Peer peer, std::string_view packet);
  /// Ends the connection once all that was sent has arrived. The peer has no more events.
  void close(Peer peer);
  /// Closes every connection, and waits for that up to a limit.
  void close_all(Milliseconds limit);

 private:
  struct State;

  explicit Link(std::unique_ptr<State> state) noexcept;

  std::unique_ptr<State> state_;
};

}  // namespace tock::net
