#include "../logic/noise.hpp"
#include "art.hpp"

#include <algorithm>
#include <cmath>

namespace rpg {

namespace {

constexpr ramp grass{0x3f8048, 0x4a8f4c, 0x569c50, 0x74b35c};
constexpr ramp earth{0x8f6b4a, 0xb08a5a, 0xc29e68, 0xd6b67f};
constexpr ramp paving{0x6f6a7d, 0x9993a0, 0xaaa3ab, 0xbdb6b8};
constexpr ramp water{0x24508f, 0x2f69ab, 0x3f84c2, 0x9bd4e8};
constexpr ramp rock{0x2e2842, 0x4a4160, 0x675c7d, 0x8a7f9c};
constexpr ramp cave_floor{0x686285, 0x767091, 0x837c9c, 0x9c95b0};

/// Smooth noise from 0 to 1, with bumps about `size` pixels wide.
float clouds(int x, int y, int size) {
    const auto corner = [&](int right, int down) {
        return real(noise((x / size) + right, (y / size) + down, 256)) / 255;
    };
    const float across = real(x % size) / real(size);
    return std::lerp(std::lerp(corner(0, 0), corner(1, 0), across),
                     std::lerp(corner(0, 1), corner(1, 1), across), real(y % size) / real(size));
}

/// Stones laid in courses, each with its own shade.
color masonry(const ramp& shades, int x, int y, int width, int height) {
    const int along = x + noise(y / height, 5, width);
    if (y % height == height - 1 || along % width == 0) return shades[0];
    return shades.at(1 + static_cast<std::size_t>(noise(along / width, y / height, y % height == 0 ? 3 : 2)));
}

class terrain {
public:
    terrain(const tile_map& map, bool underground) : map_(&map), underground_(underground) {}

    [[nodiscard]] color paint(int x, int y) const {
        switch (material(x, y)) {
        case '#': return cliff(x, y);
        case '~': return pond(x, y);
        case 'p': return masonry(paving, x, y, 8, 6);
        case '=':
            return material(x, y - 1) == '.' ? earth[0] : shade(earth, 0.3F + (0.4F * clouds(x, y, 5)), x, y);
        default: break;
        }
        const ramp& floor = underground_ ? cave_floor : grass;
        const bool tuft = noise(x, y / 2, 60) == 0;
        const color lit = tuft ? floor[3] : shade(floor, 0.15F + (0.55F * clouds(x, y, 19)), x, y);
        return material(x, y - 4) == '#' ? mix(lit, ink, 0.35F) : lit;
    }

private:
    /// Looks the tile up a little to one side, so that edges wander instead of following the grid.
    [[nodiscard]] char material(int x, int y) const {
        const auto wander = [](int a, int b) { return static_cast<int>(clouds(a + 64, b + 64, 7) * 6) - 3; };
        const char kind = map_->at({std::clamp((x + wander(y, x)) / tile_size, 0, tile_map::width - 1),
                                    std::clamp((y + wander(x, y)) / tile_size, 0, tile_map::height - 1)});
        if (kind == 'L') return 'p';
        if (kind == 'M') return '#';
        if (kind == 'b') return '~';
        return std::string_view("#~p=").find(kind) != std::string_view::npos ? kind : '.';
    }

    [[nodiscard]] color cliff(int x, int y) const {
        const int face = underground_ ? 18 : 30;
        for (int drop = 2; drop <= face; drop += 2)
            if (material(x, y + drop) != '#')
                return mix(masonry(rock, x, y, 11, 5), ink, 0.35F * real(face - drop) / real(face));
        const bool rim = material(x, y + face + 2) != '#' || material(x - 2, y) != '#' ||
                         material(x + 2, y) != '#' || material(x, y - 2) != '#';
        if (!underground_) return 0x2f7048;
        return rim ? rock[2] : mix(rock[0], ink, clouds(x, y, 6) > 0.5F ? 0.5F : 0.3F);
    }

    [[nodiscard]] color pond(int x, int y) const {
        if (material(x, y - 3) != '~') return earth[0];
        if (material(x, y - 4) != '~' || material(x, y + 1) != '~' || material(x - 1, y) != '~' ||
            material(x + 1, y) != '~')
            return water[3];
        return shade(water, 0.15F + (0.5F * clouds(x, y * 3, 22)), x, y);
    }

    const tile_map* map_;
    bool underground_;
};

void scatter_flowers(image& art, int left, int top, bool underground) {
    constexpr std::array<color, 4> petals{paper, 0xf28fb0, amber, 0xb5a3f5};
    for (int each = 0; each < 4; each += underground ? 3 : 1) {
        const int x = left + 2 + ((each % 2) * 7) + noise(left + each, top, 5);
        const int y = top + 2 + ((each / 2) * 7) + noise(left, top + each, 5);
        const color petal = underground ? 0x8ff0d8 : petals.at(static_cast<std::size_t>(noise(x, y, 4)));
        art.box(x, y + 1, underground ? 2 : 1, 3, underground ? paving[3] : grass[0]);
        if (underground) {
            art.ball(x - 2, y - 1, 6, 3, {0x2f8f8a, 0x4fbfae, petal, petal});
        } else {
            art.box(x - 1, y, 3, 1, petal);
            art.box(x, y - 1, 1, 3, petal);
            art.dot(x, y, 0xe88a33);
        }
    }
}

void lay_pier(image& art, int left, int top) {
    art.box(left - 3, top + 2, tile_size + 3, 14, 0x4a2f2a);
    for (int plank = -4; plank < tile_size; plank += 4)
        art.box(left + plank, top + 1, 3, 13,
                earth.at(static_cast<std::size_t>(noise(left + plank, top, 2))));
}

void open_cave_mouth(image& art, int left, int top) {
    art.oval(left - 4, top - 9, 24, 22, rock[3]);
    art.box(left - 4, top + 2, 24, 15, rock[2]);
    art.oval(left - 1, top - 6, 18, 18, ink);
    art.box(left - 1, top + 3, 18, 15, ink);
}

} // namespace

image ground_art(const tile_map& map, bool underground) {
    const terrain land(map, underground);
    image art(tile_map::width * tile_size, tile_map::height * tile_size);
    for (int y = 0; y < art.height(); ++y)
        for (int x = 0; x < art.width(); ++x) art.dot(x, y, land.paint(x, y));
    for (int y = 0; y < art.height(); y += tile_size) {
        for (int x = 0; x < art.width(); x += tile_size) {
            const char kind = map.at({x / tile_size, y / tile_size});
            if (kind == ',') scatter_flowers(art, x, y, underground);
            if (kind == 'b') lay_pier(art, x, y);
            if (kind == 'M') open_cave_mouth(art, x, y);
        }
    }
    return art;
}

const image& battle_backdrop_art() {
    static const image backdrop = [] {
        constexpr ramp depths{0x161226, 0x1f1a38, 0x29244d, 0x343363};
        constexpr ramp floor{0x2a2544, 0x3a3557, 0x4a456b, 0x5c5780};
        image art(160, 90);
        for (int y = 0; y < art.height(); ++y)
            for (int x = 0; x < art.width(); ++x)
                art.dot(x, y, shade(depths, (real(y) / 50) + (0.3F * clouds(x * 2, y, 24)) - 0.15F, x, y));
        for (int x = 3; x < art.width(); x += 11)
            art.spike(x + noise(x, 1, 6), 18 + noise(x, 2, 16), 6, 26, depths[2], depths[1]);
        for (int x = 0; x < art.width(); x += 9)
            art.spike(x + noise(x, 3, 5), 5 + noise(x, 4, 14), 5, -20, rock[0], depths[0]);
        for (int x = 0; x < art.width(); ++x) {
            for (int y = 38 + static_cast<int>(5 * clouds(x, 0, 13)); y < art.height(); ++y) {
                const float pool = 1 - std::hypot(real(x - 80) / 105, real(y - 56) / 30);
                art.dot(x, y, shade(floor, (0.8F * pool) + (0.3F * clouds(x, y * 3, 12)), x, y));
            }
        }
        return art;
    }();
    return backdrop;
}

} // namespace rpg
