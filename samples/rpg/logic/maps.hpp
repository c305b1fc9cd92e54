#pragma once

#include "world.hpp"

namespace rpg {

inline constexpr tile great_lantern{14, 8};
inline constexpr tile cave_mouth{14, 1};

inline constexpr tile cave_entrance{6, 15};
inline constexpr int ambush_row = 10;
inline constexpr int throne_row = 6;
inline constexpr tile throne{14, 3};

/// The village on the evening when the story begins, with everybody in the square.
[[nodiscard]] world new_world();

/// Tunnels from the entrance past a chest to the throne. Touches nothing else, so any thread may call it.
[[nodiscard]] tile_map dig_cave();

} // namespace rpg
