#pragma once

#include "world.hpp"

#include <nlohmann/json.hpp>

namespace rpg {

// For the save file, and for the journals: they record the results of steps and where tweens began.

inline void to_json(nlohmann::json& text, const tile_map& map) {
    text = map.rows;
}

inline void from_json(const nlohmann::json& text, tile_map& map) {
    text.get_to(map.rows);
    for (const std::string& row : map.rows)
        if (row.size() != tile_map::width) throw std::runtime_error("a row of a map has the wrong length");
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(vec2, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(tile, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(person, at, shown, facing, has_news)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(fighter, present, hp, max_hp, shown_hp, power, slowed_rounds, furious,
                                   advance, opacity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(world, frame, village, cave, underground, people, fighters, moth, flame,
                                   curtain, gold, shown_gold, buns, charms, won)

} // namespace rpg
