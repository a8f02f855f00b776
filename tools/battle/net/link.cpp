#include "link.hpp"

#include <enet/enet.h>

#include <algorithm>
#include <array>
#include <map>
#include <new>
#include <span>
#include <thread>

namespace tock::net {

namespace {

/// More than there can be players, so that one too many can still be told so.
constexpr std::size_t most_connections = 32;

Error network_failure(std::string cause) { return {.code = ErrorCode::io_failure, .detail = std::move(cause)}; }

Result<ENetAddress> resolve(const Address& address) {
  static const bool is_ready = enet_initialize() == 0;
  if (!is_ready) return network_failure("ENet could not start");
  ENetAddress resolved{.host = 0, .port = address.port};
  if (enet_address_set_host(&resolved, address.host.c_str()) == 0) return resolved;
  return network_failure('"' + address.host + "\" is no IPv4 address, nor a name for one");
}

Address readable(const ENetAddress& address) {
  std::array<char, 64> text{};
  enet_address_get_host_ip(&address, text.data(), text.size());
  return {text.data(), address.port};
}

}  // namespace

std::string to_string(const Address& address) { return address.host + ':' + std::to_string(address.port); }

struct Link::State {
  State(ENetHost* created, Milliseconds limit) noexcept : host{created, &enet_host_destroy}, patience{limit} {
    // ENet makes room for a whole packet when its first fragment arrives, and would allow 32 MiB.
    if (host) host->maximumPacketSize = std::size_t{128} << 10U;
  }

  /// Null if it has been closed.
  [[nodiscard]] std::optional<Peer> number_of(const ENetPeer* peer) const {
    const auto found = std::ranges::find(open, peer, &decltype(open)::value_type::second);
    return found != open.end() ? std::optional{found->first} : std::nullopt;
  }

  Peer admit(ENetPeer* peer) {
    const auto limit = static_cast<enet_uint32>(patience.count());
    enet_peer_timeout(peer, 0, limit, limit);
    open.emplace(++last_number, peer);
    return last_number;
  }

  std::unique_ptr<ENetHost, void (*)(ENetHost*)> host;
  Milliseconds patience;
  std::map<Peer, ENetPeer*> open;
  Peer last_number = 0;
};

Link::Link(std::unique_ptr<State> state) noexcept : state_{std::move(state)} {}
Link::Link(Link&& other) noexcept = default;
Link::~Link() = default;

Result<Link> Link::listen(const Address& address, Milliseconds patience) {
  const Result<ENetAddress> resolved = resolve(address);
  if (!resolved) return resolved.error();
  auto state = std::make_unique<State>(enet_host_create(&*resolved, most_connections, 1, 0, 0), patience);
  if (state->host) return Link{std::move(state)};
  return network_failure("cannot listen on " + to_string(address) +
                         ": the port is taken or not allowed, or the address is not this machine's");
}

Result<Link> Link::connect(const Address& address, Milliseconds patience) {
  const Result<ENetAddress> resolved = resolve(address);
  if (!resolved) return resolved.error();
  auto state = std::make_unique<State>(enet_host_create(nullptr, 1, 1, 0, 0), patience);
  ENetPeer* const peer = state->host ? enet_host_connect(state->host.get(), &*resolved, 1, 0) : nullptr;
  if (peer == nullptr) return network_failure("cannot open a socket");
  state->admit(peer);
  return Link{std::move(state)};
}

Address Link::own_address() const { return readable(state_->host->address); }

Address Link::address_of(Peer peer) const { return readable(state_->open.at(peer)->address); }

std::optional<Link::Event> Link::next(Milliseconds wait) {
  ENetEvent event{};
  const int status = enet_host_service(state_->host.get(), &event, static_cast<enet_uint32>(wait.count()));
  // ENet 1.3.17 fails on any stranger's datagram that is too long. A lasting failure shows as a lost peer.
  if (status < 0) std::this_thread::sleep_for(wait);
  if (status <= 0) return std::nullopt;

  const std::optional<Peer> peer = state_->number_of(event.peer);
  if (event.type == ENET_EVENT_TYPE_CONNECT)
    return Event{Event::Kind::connected, peer ? *peer : state_->admit(event.peer)};
  const std::unique_ptr<ENetPacket, void (*)(ENetPacket*)> packet{event.packet, &enet_packet_destroy};
  if (!peer) return std::nullopt;
  if (packet) return Event{Event::Kind::received, *peer, {packet->data, packet->data + packet->dataLength}};
  state_->open.erase(*peer);
  return Event{Event::Kind::lost, *peer};
}

void Link::send(Peer peer, std::string_view packet) {
  const auto found = state_->open.find(peer);
  if (found == state_->open.end()) return;
  ENetPacket* const copy = enet_packet_create(packet.data(), packet.size(), ENET_PACKET_FLAG_RELIABLE);
  if (copy == nullptr) throw std::bad_alloc{};
  // It fails if the peer is leaving, which an event is about to tell.
  if (enet_peer_send(found->second, 0, copy) != 0) enet_packet_destroy(copy);
}

void Link::close(Peer peer) {
  if (const auto closed = state_->open.extract(peer)) enet_peer_disconnect_later(closed.mapped(), 0);
}

void Link::close_all(Milliseconds limit) {
  const std::span<const ENetPeer> peers{state_->host->peers, state_->host->peerCount};
  const auto is_gone = [](const ENetPeer& peer) { return peer.state == ENET_PEER_STATE_DISCONNECTED; };
  for (const Clock::time_point end = Clock::now() + limit;
       !std::ranges::all_of(peers, is_gone) && Clock::now() < end;) {
    while (!state_->open.empty()) close(state_->open.begin()->first);
    static_cast<void>(next(Milliseconds{5}));
  }
}

}  // namespace tock::net
