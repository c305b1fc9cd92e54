#pragma once

#include "logic/world.hpp"

namespace rpg {

inline constexpr int bun_price = 15;
inline constexpr int bun_hp = 40;
inline constexpr int charm_rounds = 6;

inline constexpr fighter a_gloom{.present = true, .hp = 26, .max_hp = 26, .shown_hp = 26, .power = 4};
inline constexpr fighter the_queen{.present = true, .hp = 120, .max_hp = 120, .shown_hp = 120, .power = 10};

// The Queen's HP when she calls for help, and when she loses her temper.
inline constexpr int queen_worried_hp = 90;
inline constexpr int queen_furious_hp = 50;

} // namespace rpg
