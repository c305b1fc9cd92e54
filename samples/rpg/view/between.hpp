#pragma once

#include "../logic/world.hpp"

#include <cmath>

namespace rpg {

[[nodiscard]] inline vec2 between(vec2 before, vec2 now, float alpha) {
    const vec2 moved = now - before;
    const bool jumped = std::abs(moved.x) + std::abs(moved.y) > 1;
    return jumped ? now : before + moved * alpha;
}

/// The world with all that moves `alpha` of the way from where it was a frame ago.
[[nodiscard]] inline world between(const world& before, world now, float alpha) {
    for (std::size_t who = 0; who < cast_size; ++who) {
        vec2& shown = now.people.at(who).shown;
        float& advance = now.fighters.at(who).advance;
        shown = between(before.people.at(who).shown, shown, alpha);
        advance = std::lerp(before.fighters.at(who).advance, advance, alpha);
    }
    now.moth = between(before.moth, now.moth, alpha);
    return now;
}

} // namespace rpg
