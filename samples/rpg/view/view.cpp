#include "view.hpp"

#include "art.hpp"
#include "between.hpp"

#include <algorithm>

namespace rpg {

namespace {

/// Painting the ground takes a while, so opening a chest must not count as a change to it.
tile_map without_chests(tile_map map) {
    for (std::string& row : map.rows)
        std::ranges::replace_if(row, [](char kind) { return kind == 'c' || kind == 'o'; }, '.');
    return map;
}

} // namespace

void view::draw(const world& before, const world& now, const stage& props, float alpha) {
    if (const tile_map land = without_chests(now.map()); land != ground_map_) {
        paint_.forget(ground_);
        ground_ = ground_art(land, now.underground);
        ground_map_ = land;
    }
    const world seen = between(before, now, alpha);
    paint_.begin();
    if (props.battle != nullptr)
        draw_battle(paint_, seen, props);
    else
        draw_field(paint_, ground_, seen, props);
    draw_interface(paint_, seen, props);
    paint_.end();
}

void view::draw(const live_status& status) {
    if (!status.text.empty()) draw_live_status(paint_, status);
}

} // namespace rpg
