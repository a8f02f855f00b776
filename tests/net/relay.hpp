#pragma once

#include "support/common.hpp"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <map>
#include <thread>

namespace test {

/// A UDP socket on a free port of the loopback interface.
class LoopbackSocket {
 public:
  LoopbackSocket() {
    sockaddr_in own = address_of(0);
    socklen_t size = sizeof own;
    REQUIRE(bind(descriptor, reinterpret_cast<sockaddr*>(&own), size) == 0);
    REQUIRE(getsockname(descriptor, reinterpret_cast<sockaddr*>(&own), &size) == 0);
    port = ntohs(own.sin_port);
  }
  LoopbackSocket(const LoopbackSocket&) = delete;
  LoopbackSocket& operator=(const LoopbackSocket&) = delete;
  ~LoopbackSocket() { close(descriptor); }

  void send(std::uint16_t to, const std::string& datagram) const {
    const sockaddr_in address = address_of(to);
    sendto(descriptor, datagram.data(), datagram.size(), 0, reinterpret_cast<const sockaddr*>(&address),
           sizeof address);
  }

  /// The sender's port and the datagram, if one comes within a millisecond.
  [[nodiscard]] std::optional<std::pair<std::uint16_t, std::string>> receive() const {
    if (pollfd waiting{descriptor, POLLIN, 0}; poll(&waiting, 1, 1) != 1) return std::nullopt;
    std::array<char, 4096> bytes{};
    sockaddr_in from{};
    socklen_t size = sizeof from;
    const ssize_t count =
        recvfrom(descriptor, bytes.data(), bytes.size(), 0, reinterpret_cast<sockaddr*>(&from), &size);
    if (count < 0) return std::nullopt;
    return std::pair{ntohs(from.sin_port), std::string{bytes.data(), static_cast<std::size_t>(count)}};
  }

  const int descriptor = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  std::uint16_t port = 0;

 private:
  static sockaddr_in address_of(std::uint16_t number) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(number);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return address;
  }
};

/// A bad network between one guest and a host. It loses a tenth of the datagrams, and delays each of the others by its
/// own 2 to 25 ms, which reorders them.
class Relay {
 public:
  Relay(std::uint16_t host_port, std::uint64_t seed)
      : host_port_{host_port}, random_{seed}, thread_{[this] { serve(); }} {}
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay() {
    stopping_ = true;
    thread_.join();
  }

  [[nodiscard]] std::uint16_t port() const noexcept { return socket_.port; }

  std::atomic<int> lost{0};
  std::atomic<int> overtaken{0};

 private:
  using Clock = std::chrono::steady_clock;

  void serve() {
    std::multimap<Clock::time_point, std::pair<std::uint16_t, std::string>> on_the_way;
    for (std::uint16_t guest_port = 0; !stopping_;) {
      for (; !on_the_way.empty() && on_the_way.begin()->first <= Clock::now(); on_the_way.erase(on_the_way.begin()))
        socket_.send(on_the_way.begin()->second.first, on_the_way.begin()->second.second);
      const auto arrived = socket_.receive();
      if (!arrived) continue;
      if (arrived->first != host_port_) guest_port = arrived->first;
      if (random_.chance(0.1F)) {
        ++lost;
        continue;
      }
      const auto placed =
          on_the_way.emplace(Clock::now() + std::chrono::milliseconds{random_.between(2, 25)},
                             std::pair{arrived->first == host_port_ ? guest_port : host_port_, arrived->second});
      overtaken += std::next(placed) != on_the_way.end() ? 1 : 0;
    }
  }

  LoopbackSocket socket_;
  std::uint16_t host_port_;
  Random random_;
  std::atomic<bool> stopping_{false};
  std::thread thread_;
};

}  // namespace test
