#include "packet.hpp"

#include "bytes.hpp"

#include <algorithm>

namespace duel {
namespace {

template <class Item>
void put_stretch(datagram& bytes, const stretch<Item>& part) {
    put(bytes, part.received);
    put(bytes, part.first);
    put(bytes, static_cast<std::uint8_t>(part.items.size()));
    for (const Item item : part.items) put(bytes, item);
}

template <class Item>
bool take_stretch(byte_reader& in, stretch<Item>& part) {
    part.received = in.take<std::uint32_t>();
    part.first = in.take<std::uint32_t>();
    part.items.resize(in.take<std::uint8_t>());
    for (Item& item : part.items) item = in.take<Item>();
    return part.items.size() <= part.most;
}

} // namespace

datagram encode(const packet& message) {
    datagram bytes;
    put(bytes, packet::protocol);
    put(bytes, static_cast<std::uint8_t>(message.lead));
    put_stretch(bytes, message.inputs);
    put_stretch(bytes, message.hashes);
    return bytes;
}

std::optional<packet> decode(const datagram& bytes) {
    byte_reader in{bytes};
    packet message;
    if (in.take<std::uint32_t>() != packet::protocol) return std::nullopt;
    message.lead = static_cast<std::int8_t>(in.take<std::uint8_t>());
    if (!take_stretch(in, message.inputs) || !take_stretch(in, message.hashes) || !in.is_at_end())
        return std::nullopt;
    if (std::ranges::any_of(message.inputs.items, [](buttons held) { return held > button::all; }))
        return std::nullopt;
    return message;
}

} // namespace duel
