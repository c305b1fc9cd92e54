#pragma once

#include "runners.hpp"

#include <cstddef>
#include <iosfwd>
#include <span>
#include <vector>

namespace compare {

/// The key that is pressed in each frame, from frame 0.
using recording = std::vector<key>;

/// The player's part in a battle that starts in frame 0 and has ended by the last.
recording battle_keys();

/// Three steps, with presses between them that must be ignored, and then that battle.
recording scene_keys();

/// Plays the keys in each style, and prints the stories side by side. True if all agree on every frame in
/// what happened, what would be drawn and whether input is taken. Otherwise it stops at the first that
/// differs.
[[nodiscard]] bool play_side_by_side(std::span<const style> styles, const recording& keys, std::ostream& out);

} // namespace compare
