#pragma once

#include "../logic/world.hpp"
#include "image.hpp"

namespace rpg {

inline constexpr int tile_size = 16;

// The pictures of the game. Each is drawn on first use and kept, so its address can stand for it.

/// Sideways is facing east. `stride` is 0 for standing, and 1 or 2 for either foot forward.
[[nodiscard]] const image& person_art(std::size_t who, tile facing, int stride);
[[nodiscard]] const image& moth_art(bool wings_up, bool furious);
[[nodiscard]] const image& gloom_art(std::size_t who);

/// What stands on a tile of this kind, if anything does. `variety` tells trees and houses apart.
[[nodiscard]] const image* prop_art(char kind, int variety);

enum class icon : std::uint8_t { coin, bun, charm, heart, arrow, pointer, flame, shield, staff, shadow };
[[nodiscard]] const image& icon_art(icon which);

/// Rings of white that fade to black, to be added to what is below.
[[nodiscard]] const image& glow_art();

/// Half the size of the screen.
[[nodiscard]] const image& battle_backdrop_art();

/// A whole map without its props. This one is not kept.
[[nodiscard]] image ground_art(const tile_map& map, bool underground);

} // namespace rpg
