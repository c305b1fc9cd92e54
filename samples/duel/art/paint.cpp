#include "paint.hpp"

#include <cmath>

namespace duel {
namespace {

constexpr int middle = stage_width / 2;

void paint_scenery(const canvas& c, float seconds) {
    c.band(canvas::top, 30, colour(0x17123a), colour(0x8a3f68));
    for (int star = 1; star <= 40; ++star) {
        const float twinkle = 0.5F + 0.3F * std::sin(2 * seconds + static_cast<float>(star));
        c.disc({star * star * 97 % stage_width, 290 + star * 131 % 230}, 1.5F, colour(0xffffff, twinkle));
    }
    c.disc({middle, 250}, 150, colour(0xffd9b0, 0.1F));
    c.disc({middle, 250}, 120, colour(0xf2c4a8, 0.55F));
    for (int peak = 0; peak < 7; ++peak) {
        const int x = peak * 220 - 30;
        c.polygon({{x - 230, 30}, {x, 130 + peak * 67 % 110}, {x + 230, 30}},
                  colour(peak % 2 == 0 ? 0x452a5c : 0x37234f));
    }
    c.band(30, canvas::bottom, colour(0x54384a), colour(0x1d1428));
    for (int plank = -9; plank <= 9; ++plank)
        c.line({middle + plank * 80, 29}, {middle + plank * 135, canvas::bottom}, 2, colour(0x1d1428, 0.5F));
    for (const int x : {30, stage_width - 30}) {
        c.box({x - 12, 20}, {x + 12, 330}, colour(0x2a1a33));
        c.disc({x, 350}, 42 + 3 * std::sin(5 * seconds), colour(0xffb45e, 0.15F));
        c.box({x - 20, 325}, {x + 20, 378}, colour(0xffc873), 12);
    }
}

void paint_fireball(const canvas& c, const fireball& ball) {
    for (int back = 5; back >= 0; --back) {
        const auto fade = static_cast<float>(back);
        const float wobble = 1.5F * fade * std::sin(static_cast<float>(ball.x) / 25 - fade);
        c.disc(point{ball.x - back * ball.speed * 3 / 2, ball.y} + point{0, wobble}, 28 - 4 * fade,
               colour(side_colour(ball.side), 0.9F - 0.14F * fade));
    }
    c.disc({ball.x, ball.y}, 16, colour(0xffffff));
}

void paint_spark(const canvas& c, const spark& burst) {
    const float age = static_cast<float>(burst.age) / spark::lifetime;
    const float size = burst.kind == cue_kind::heavy_hit ? 95 : 55;
    const colour ink = colour(burst.kind == cue_kind::block ? 0xbfe6ff : 0xfff0a0, 1.2F - age);
    const point centre{burst.x, burst.y};
    c.disc(centre, 0.3F * size * (1 - age) + 1, colour(0xffffff, 1 - age));
    for (int ray = 0; ray < 9; ++ray) {
        const float angle = 0.7F * static_cast<float>(ray + burst.x);
        const point out{std::cos(angle), std::sin(angle)};
        c.line(centre + size * age * out, centre + size * (0.5F + 0.6F * age) * out, 5 - 3 * age, ink);
    }
}

void paint_gauges(const canvas& c, const game& g, const fighter& f, bool is_ours) {
    const int out = f.side == 0 ? -1 : 1;
    const auto bar = [&](int from, int length, int y, int height, colour ink) {
        if (length > 0) c.box({middle + out * from, y}, {middle + out * (from + length), y + height}, ink, 3);
    };
    const colour ink = colour(side_colour(f.side));
    bar(57, 546, 545, 34, colour(0x0d0a1c, 0.85F));
    bar(60, 540 * f.health / full_health, 548, 28, f.health * 4 <= full_health ? colour(0xff4d5e) : ink);
    bar(150, 204, 520, 14, colour(0x0d0a1c, 0.85F));
    const bool blinks = f.meter == full_meter && g.frame() / 8 % 2 == 0;
    bar(152, 200 * f.meter / full_meter, 522, 10, colour(blinks ? 0xffffff : 0xc9a2ff));
    for (int round = 0; round < rounds_to_win; ++round)
        c.disc({middle + out * (72 + 28 * round), 527}, 9, colour(round < f.wins ? 0xffe08a : 0x0d0a1c));

    const float align = f.side == 0 ? 0 : 1;
    c.text({middle + out * 600, 526}, align, 23, name_of(f.side) + std::string(is_ours ? " (you)" : ""), ink);
    const int hits = g.fighters.at(1 - f.side).hits_taken;
    if (hits > 1) c.text({middle + out * 560, 440}, align, 46, std::to_string(hits) + " hits!", ink);
}

float seconds_of(const game& g) {
    return static_cast<float>(g.frame()) / frames_per_second;
}

} // namespace

void paint_action(const canvas& c, const game& g) {
    for (const fighter& f : g.fighters)
        c.box({f.x - 62 + f.y / 10, -9}, {f.x + 62 - f.y / 10, 9}, colour(0, 0.3F), 9);
    for (const fighter& f : g.fighters) paint_figure(c, f, seconds_of(g));
    for (const fireball* ball : g.fireballs) paint_fireball(c, *ball);
    for (const spark* burst : g.sparks) paint_spark(c, *burst);
}

void paint(canvas& c, const game& g, std::optional<std::size_t> our_side, const std::string& notice) {
    c.set_shift(g.shake);
    paint_scenery(c, seconds_of(g));
    if (g.darkened) c.band(canvas::top, canvas::bottom, colour(0, 0.75F), colour(0, 0.75F));
    paint_action(c, g);

    c.set_shift(0);
    const colour white = colour(0xffffff);
    for (const fighter& f : g.fighters) paint_gauges(c, g, f, f.side == our_side);
    c.text({middle, 560}, 0.5F, 46, std::to_string(g.seconds_left), white);
    c.text({middle, 420}, 0.5F, 46, g.offers_rematch ? "Punch for a rematch" : g.banner, white);
    if (notice.empty()) return;
    c.band(canvas::top, canvas::bottom, colour(0, 0.6F), colour(0, 0.6F));
    c.text({middle, 330}, 0.5F, 46, notice, white);
}

} // namespace duel
