#include "recording.hpp"

#include "bytes.hpp"

namespace duel {

recording recording_of(const peer& end, std::size_t most) {
    const std::vector<std::uint64_t>& hashes = end.hashes().ours;
    recording match;
    for (std::size_t i = 0; i < std::min(hashes.size(), most); ++i) {
        match.frames.push_back({end.played()[i], static_cast<std::uint8_t>(hashes[i])});
        match.last_hash = hashes[i];
    }
    return match;
}

std::vector<std::uint8_t> encode(const recording& match) {
    std::vector<std::uint8_t> bytes(recording_signature.begin(), recording_signature.end());
    put(bytes, packet::protocol);
    put(bytes, static_cast<std::uint32_t>(match.frames.size()));
    put(bytes, checksum_of(bytes));
    for (const auto& [input, check] : match.frames)
        for (const std::uint8_t byte : {input[0], input[1], check}) put(bytes, byte);
    put(bytes, match.last_hash);
    put(bytes, checksum_of(bytes));
    return bytes;
}

std::uint64_t checksum_of(std::span<const std::uint8_t> bytes) {
    std::uint64_t sum = 0xcbf29ce484222325;
    for (const std::uint8_t byte : bytes) sum = (sum ^ byte) * 0x100000001b3;
    return sum;
}

} // namespace duel
