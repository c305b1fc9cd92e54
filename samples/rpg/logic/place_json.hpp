#pragma once

#include "world.hpp"

#include <nlohmann/json.hpp>

namespace rpg {

// What journals record, as the results of steps and as where tweens began. The rest of the world is in
// world_json.hpp, which would only make the scripts slower to compile.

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

} // namespace rpg
