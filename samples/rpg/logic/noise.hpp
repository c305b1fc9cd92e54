#pragma once

#include <cstdint>

namespace rpg {

/// A number from 0 to `range` - 1 that looks random, and is the same for the same place on every platform.
[[nodiscard]] constexpr int noise(int x, int y, int range) {
    std::uint32_t mixed =
        (static_cast<std::uint32_t>(x) * 0x9E3779B1U) ^ (static_cast<std::uint32_t>(y) * 0x7F4A7C15U);
    mixed = (mixed ^ (mixed >> 15U)) * 0x2C1B3C6DU;
    mixed = (mixed ^ (mixed >> 13U)) * 0x297A2D39U;
    return static_cast<int>((mixed >> 12U) % static_cast<std::uint32_t>(range));
}

} // namespace rpg
