#include "message.hpp"

#include "core_support.hpp"

#include <fmt/format.h>

#include <utility>

namespace tock::net {

namespace {

using detail::ByteReader;

void write_field(std::string& out, std::unsigned_integral auto number) { detail::put(out, number); }
void write_field(std::string& out, const std::string& text) { detail::put_text(out, text); }

template <std::unsigned_integral Number>
void read_field(ByteReader& reader, Number& number) {
  number = reader.get<Number>();
}
void read_field(ByteReader& reader, std::string& text) { text = reader.text(); }

template <std::size_t... Places>
Message blank_message(std::size_t place, std::index_sequence<Places...> /*all*/) {
  Message message;
  ((place == Places ? void(message.emplace<Places>()) : void()), ...);
  return message;
}

Error bad_packet(std::string what) { return {.code = ErrorCode::invalid_argument, .detail = std::move(what)}; }

}  // namespace

std::string encode(Message message) {
  std::string packet(1, static_cast<char>(message.index()));
  const auto write_all = [&](auto&... fields) { (write_field(packet, fields), ...); };
  std::visit([&](auto& each) { std::apply(write_all, each.fields()); }, message);
  return packet;
}

Result<Message> decode(std::string_view packet) {
  if (packet.size() > max_packet_size)
    return bad_packet(
        fmt::format("an oversized packet: {} bytes, and the limit is {}", packet.size(), max_packet_size));
  ByteReader reader{packet};
  const std::size_t place = reader.get<std::uint8_t>();
  if (place >= std::variant_size_v<Message>)
    return bad_packet(fmt::format("a malformed packet, of the unknown kind {}", place));

  Message message = blank_message(place, std::make_index_sequence<std::variant_size_v<Message>>{});
  const auto read_all = [&](auto&... fields) { (read_field(reader, fields), ...); };
  std::visit([&](auto& each) { std::apply(read_all, each.fields()); }, message);
  if (reader.failed()) return bad_packet("a malformed packet, which is cut short");
  if (!reader.finished() && !std::holds_alternative<Hello>(message))
    return bad_packet("a malformed packet, with bytes after its end");
  return message;
}

}  // namespace tock::net
