#pragma once

// The picture depends on the game's state alone, so it is right after any rollback or rewind.

#include "canvas.hpp"
#include "logic/game.hpp"

#include <optional>

namespace duel {

/// `our_side` is marked as the player's. `notice`, unless empty, is shown over the dimmed game.
void paint(canvas& c, const game& g, std::optional<std::size_t> our_side, const std::string& notice);

/// The fighters, their fireballs and the sparks.
void paint_action(const canvas& c, const game& g);

void paint_figure(const canvas& c, const fighter& f, float seconds);

} // namespace duel
