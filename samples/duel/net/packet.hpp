#pragma once

#include "link.hpp"
#include "logic/buttons.hpp"

#include <cstddef>

namespace duel {

/// A stretch of a list that has one item for each frame. Each packet repeats what the other side has not
/// acknowledged yet, so a lost one needs no answer.
template <class Item>
struct stretch {
    static constexpr std::size_t most = 32;

    std::uint32_t received = 0; ///< How much the sender has of the receiver's own list.
    std::uint32_t first = 0;    ///< The index of items[0].
    std::vector<Item> items;

    bool operator==(const stretch&) const = default;
};

struct packet {
    /// Changes with the format and with the rules of the game.
    static constexpr std::uint32_t protocol = 0x4475656c + 2;
    static constexpr std::size_t most_bytes = 512;

    std::int8_t lead = 0; ///< The frames that the sender has played past the last input it was sent.
    stretch<buttons> inputs;
    stretch<std::uint64_t> hashes;

    bool operator==(const packet&) const = default;
};

[[nodiscard]] datagram encode(const packet& message);

/// Empty unless the bytes are exactly one packet.
[[nodiscard]] std::optional<packet> decode(const datagram& bytes);

} // namespace duel
