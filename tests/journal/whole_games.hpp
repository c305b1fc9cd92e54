#pragma once

#include "game_plan.hpp"
#include "verdict.hpp"

#include <nlohmann/json.hpp>

#include <cstdint>
#include <string>

// Whole games that are made up from a seed, and what it means for their saves to be right.

namespace whole_games {

enum class sort : std::uint8_t {
    good,     ///< It keeps the rules, and no load may report a problem.
    careless, ///< It breaks one rule, and may go on otherwise after a load that reports a problem.
    unnamed,  ///< It keeps the rules, and its saves are loaded by the same scripts without their names.
};

[[nodiscard]] game_plan plan_of(sort what, std::uint32_t seed);

/// Saves the game every `stride` frames. Each save must go on as the game that never stopped: in a new game,
/// over a running one, and when it is saved and loaded once more. The journals are validated after each
/// operation.
[[nodiscard]] verdict try_game(sort what, const game_plan& plan, int stride = 1);

/// A save of that game, with its seed under "seed".
[[nodiscard]] nlohmann::json save_of(std::uint32_t seed, int frames);

/// Loads any text over a running game, and plays on. Throws std::logic_error if a file that is refused has
/// changed the game, or if one that loads cannot be saved and loaded again.
void load_anything(const std::string& text);

} // namespace whole_games
