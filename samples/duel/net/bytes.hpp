#pragma once

// In packets and recordings, numbers go least significant byte first.

#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

namespace duel {

template <std::unsigned_integral Number>
void put(std::vector<std::uint8_t>& bytes, Number value) {
    for (std::size_t i = 0; i < sizeof value; ++i) bytes.push_back(static_cast<std::uint8_t>(value >> 8 * i));
}

/// Reads zeros past the end, which is_at_end() then gives away.
class byte_reader {
public:
    explicit byte_reader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    template <std::unsigned_integral Number>
    Number take() {
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < sizeof(Number); ++i, ++at_)
            if (at_ < bytes_.size()) value |= std::uint64_t{bytes_[at_]} << 8 * i;
        return static_cast<Number>(value);
    }

    [[nodiscard]] bool is_at_end() const { return at_ == bytes_.size(); }

private:
    std::span<const std::uint8_t> bytes_;
    std::size_t at_ = 0;
};

} // namespace duel
