#pragma once

#include "game/game.hpp"

#include <cstdint>
#include <optional>
#include <string>

namespace siege {

/// Plays in a window until it is closed, or until the game reaches `last_frame`.
void play_in_window(game& g, bool with_inspector, std::optional<std::uint64_t> last_frame);

void save_picture(const game& g, bool with_inspector, const std::string& path);

} // namespace siege
