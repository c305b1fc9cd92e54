#include "world.hpp"

#include <string_view>

namespace rpg {

char tile_map::at(tile where) const {
    if (where.x < 0 || where.x >= width || where.y < 0 || where.y >= height) return '#';
    return rows.at(static_cast<std::size_t>(where.y)).at(static_cast<std::size_t>(where.x));
}

void tile_map::set(tile where, char what) {
    rows.at(static_cast<std::size_t>(where.y)).at(static_cast<std::size_t>(where.x)) = what;
}

bool tile_map::is_floor(tile where) const {
    return std::string_view(".,=pbM").find(at(where)) != std::string_view::npos;
}

std::optional<std::size_t> world::villager_at(tile where) const {
    for (const std::size_t who : {elder, baker, fisher})
        if (!underground && people.at(who).at == where) return who;
    return std::nullopt;
}

bool world::is_free(tile where) const {
    return map().is_floor(where) && people[wren].at != where && !villager_at(where);
}

} // namespace rpg
