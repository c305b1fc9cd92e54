#include "maps.hpp"

#include "noise.hpp"

namespace rpg {

// Floor:  . grass or cave floor   , flowers or mushrooms   = path   p paving   b pier   M cave mouth
// Solid:  # rock   ~ water   T tree   H a house's corner, h the rest of it   f fence   * crystal
//         L the great lantern   l sooty lamp   i trimmed lamp   I shining lamp   c chest   o open chest

world new_world() {
    world made;
    made.village.rows = {
        "############################", //
        "##############M#############", //
        "T.T..,...T...l=l...T..,.T..T", //
        "..............=...........T.", //
        "T...Hhhh...T..=....Hhhh.c..T", //
        ".T..hhhh.,....=..,.hhhh...T.", //
        "T...hhhh....ppppp..hhhh.,..T", //
        ".T.,.=....lpppppppl.=.....T.", //
        "T....======pppLppp=====....T", //
        ".T.........ppppppp...,....T.", //
        "T..fffff.,.ppppppp.......,.T", //
        ".T.,,,,,....ppppp...~~~~..T.", //
        "T..,,,,,.T....=...~~~~~~~..T", //
        ".T.fffff......====bbb~~~~~..", //
        "T........,..T.....~~~~~~~~.T", //
        ".T..T...........,..~~~~~..T.", //
        "T.T...T..T...T..T.......T..T", //
        "TTTTTTTTTTTTTTTTTTTTTTTTTTTT",
    };
    made.cave.rows.fill(std::string(tile_map::width, '#'));
    made.people[wren].place({14, 10}, north);
    made.people[elder].place({12, 8}, east);
    made.people[baker].place({17, 8}, west);
    made.people[fisher].place({16, 10}, north);
    made.fighters[wren] = {.present = true, .hp = 60, .max_hp = 60, .shown_hp = 60, .power = 14};
    return made;
}

namespace {

void hollow_out(tile_map& cave, tile centre, int radius) {
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius - 1; x <= radius + 1; ++x) {
            const tile where = centre + tile{x, y};
            const bool inside =
                where.x > 0 && where.x < tile_map::width - 1 && where.y > 1 && where.y < tile_map::height - 1;
            if (inside && (x * x) + (2 * y * y) <= (2 * radius * radius) + noise(where.x, where.y, 2))
                cave.set(where, '.');
        }
    }
}

void dig_tunnel(tile_map& cave, tile from, tile to) {
    const auto towards = [](int here, int there) { return here < there ? 1 : -1; };
    while (from != to) {
        hollow_out(cave, from, 1);
        if (from.y == to.y || (from.x != to.x && noise(from.x, from.y, 3) != 0))
            from.x += towards(from.x, to.x);
        else
            from.y += towards(from.y, to.y);
    }
}

/// Crystals replace rock, never floor, so they cannot block the way.
void decorate(tile_map& cave) {
    const tile_map bare = cave;
    for (int y = 0; y < tile_map::height; ++y) {
        for (int x = 0; x < tile_map::width; ++x) {
            const tile here{x, y};
            const bool at_a_wall =
                bare.is_floor(here + south) || bare.is_floor(here + east) || bare.is_floor(here + west);
            const bool crowded = cave.at(here + north) == '*' || cave.at(here + west) == '*';
            if (bare.is_floor(here) && noise(y, x, 9) == 0) cave.set(here, ',');
            if (!bare.is_floor(here) && at_a_wall && y > 1 && !crowded && noise(y, x, 3) == 0)
                cave.set(here, '*');
        }
    }
}

} // namespace

tile_map dig_cave() {
    constexpr tile fork{14, 14};
    constexpr tile hoard{22, 14};
    tile_map cave = new_world().cave;
    dig_tunnel(cave, cave_entrance, fork);
    dig_tunnel(cave, fork, hoard);
    dig_tunnel(cave, fork, throne);
    hollow_out(cave, hoard, 2);
    hollow_out(cave, throne + south, 3);
    decorate(cave);
    cave.set(hoard, 'c');
    return cave;
}

} // namespace rpg
