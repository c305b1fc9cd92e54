#pragma once

#include "peer.hpp"

#include <string_view>

namespace duel {

/// A match as its inputs, which are all that the game needs to play it again.
struct recording {
    struct frame {
        frame_input input;
        std::uint8_t check; ///< A byte of the game's hash, which shows where a replay goes wrong.
    };

    std::vector<frame> frames;
    std::uint64_t last_hash = 0;
};

/// The frames that a peer has played with no guess, or the first `most` of them.
[[nodiscard]] recording recording_of(const peer& end, std::size_t most = SIZE_MAX);

/// The header has a signature, the protocol and the number of frames. The frames and the last hash follow.
/// Each of the two parts ends with a checksum.
[[nodiscard]] std::vector<std::uint8_t> encode(const recording& match);

/// The first bytes of every file.
constexpr std::string_view recording_signature = "coframe duel\n";

/// FNV-1a, which changes whenever one byte does.
[[nodiscard]] std::uint64_t checksum_of(std::span<const std::uint8_t> bytes);

} // namespace duel
