#include "art.hpp"
#include "view.hpp"

#include <algorithm>

namespace rpg {

namespace {

constexpr vec2 doubled{2, 2};
constexpr color frost = 0x9be8f0;
constexpr std::array<vec2, cast_size> homes{{{66, 114}, {258, 114}, {190, 92}, {164, 126}}};
constexpr std::array<float, cast_size> heights{36, 84, 32, 32};

vec2 place_of(std::size_t who, const world& seen, const battlefield& field) {
    const vec2 target = who == wren ? homes.at(field.wrens_target) - vec2{30, -2}
                                    : homes[wren] + vec2{who == queen ? 44.0F : 24.0F, 1};
    return homes.at(who) + (target - homes.at(who)) * seen.fighters.at(who).advance;
}

void draw_fighter(painter& paint, std::size_t who, const world& seen, const stage& props) {
    const fighter& self = seen.fighters.at(who);
    const float turn = props.battle->bob.at(who);
    const bool struck = props.number != nullptr && props.number->over == who && props.number->hurts;
    const float recoil = struck ? std::max(0.0F, 1 - (props.number->age * 2.5F)) : 0;
    vec2 feet = place_of(who, seen, *props.battle);
    paint.figure(icon_art(icon::shadow), feet + vec2{0, 4},
                 {.scale = {who == queen ? 5.0F : 2.6F, 2}, .opacity = 0.45F * self.opacity});
    feet.x += 4 * recoil * swing(recoil, 3, 1);

    brush how{.scale = doubled,
              .tint = self.slowed_rounds > 0 ? frost : white,
              .opacity = self.opacity,
              .flash = recoil > 0.6F};
    if (who == wren) {
        paint.figure(icon_art(icon::staff), feet + vec2{15, -3 + swing(turn, 1)}, how);
        paint.figure(person_art(wren, east, self.advance > 0.1F ? 1 : 0), feet, how);
        paint.glow({feet + vec2{18, -26}, 26 + swing(turn, 2), mix(0, 0x5c3a12, self.opacity)});
    } else if (who == queen) {
        feet.y += (3 * swing(turn, 1)) - 3;
        paint.figure(moth_art(swing(turn, 3) > 0, self.furious), feet, how);
        paint.glow({feet - vec2{0, 24}, 34, mix(0, 0x6b3f0f, self.opacity)});
    } else {
        const float squash = (0.12F * swing(turn, 1, static_cast<int>(who))) + (1 - self.opacity);
        how.scale = doubled + vec2{squash, -squash};
        paint.figure(gloom_art(who), feet + vec2{0, 2}, how);
    }
    if (self.slowed_rounds > 0)
        for (const int phase : {0, 2, 4})
            paint.figure(icon_art(icon::charm),
                         feet + vec2{24 * swing(turn, 1, phase),
                                     (5 * swing(turn + 0.25F, 1, phase)) - (heights.at(who) / 3)},
                         {.opacity = self.opacity});
}

/// Sparks that fly from a fighter as the blow lands.
void draw_sparks(painter& paint, vec2 centre, float age) {
    constexpr int sparks = 9;
    const float spent = age * 2;
    if (spent >= 1) return;
    paint.glow({centre, 30, mix(0x8a6a3c, 0, spent)});
    for (int spark = 0; spark < sparks; ++spark) {
        const float angle = real(spark) / sparks;
        const float reach = (10 + real(spark % 3 * 9)) * (0.4F + std::sqrt(spent));
        paint.box(centre + vec2{swing(angle, 1), swing(angle + 0.25F, 1)} * reach, {2, 2},
                  spark % 2 == 0 ? amber : paper, 1 - (spent * spent));
    }
}

void draw_markers(painter& paint, const world& seen, const stage& props) {
    const auto above = [&](std::size_t who) {
        return place_of(who, seen, *props.battle) - vec2{0, heights.at(who)};
    };
    for (std::size_t who = 0; who < cast_size; ++who) {
        const fighter& self = seen.fighters.at(who);
        const float width = who == queen ? 60 : 28;
        if (self.present && self.opacity >= 1)
            draw_health(paint, self, homes.at(who) + vec2{-width / 2, 5}, width);
    }
    if (props.choice != nullptr && props.choice->cursor < props.choice->targets.size())
        paint.figure(icon_art(icon::arrow),
                     above(props.choice->targets[props.choice->cursor]) +
                         vec2{0, 2 * swing(props.ambience, 12)},
                     {.scale = doubled});
    if (const blow* coming = props.incoming; coming != nullptr) {
        const bool landed = props.number != nullptr || seen.fighters[wren].shown_hp != seen.fighters[wren].hp;
        if (coming->met == guard::parried)
            paint.figure(icon_art(icon::shield), homes[wren] + vec2{20, -8}, {.scale = doubled});
        else if (coming->met == guard::too_soon && !landed)
            paint.caption("Too soon!", above(wren) - vec2{0, 14}, 0xff7a70);
        else if (coming->in_reach && !landed)
            paint.caption("Z!", above(wren) - vec2{0, 20}, amber, 2);
    }
    if (const popup* number = props.number; number != nullptr) {
        const float leap = 1 - std::pow(1 - number->age, 4.0F);
        const vec2 from = above(number->over) + vec2{0, number->over == queen ? 2.0F : -4.0F};
        const color hurt = number->over == wren ? 0xff7a70 : paper;
        if (number->hurts)
            draw_sparks(paint, above(number->over) + vec2{0, heights.at(number->over) / 2}, number->age);
        paint.caption(number->text, from - vec2{0, 16 * leap}, number->hurts ? hurt : frost, 2);
    }
}

} // namespace

void draw_battle(painter& paint, const world& seen, const stage& props) {
    paint.picture(battle_backdrop_art(), {}, {.scale = doubled});
    int variety = 0;
    for (const vec2 feet : {vec2{18, 96}, vec2{116, 86}, vec2{312, 132}}) {
        paint.figure(*prop_art('*', variety), feet, {.scale = doubled, .tint = 0xb0b0d0});
        paint.glow({feet - vec2{0, 16}, 44 + (3 * swing(props.ambience, 3, variety)),
                    variety % 2 == 0 ? 0x123a45U : 0x33184aU});
        ++variety;
    }
    for (const std::size_t who : {upper_gloom, queen, lower_gloom, wren})
        if (seen.fighters.at(who).present) draw_fighter(paint, who, seen, props);
    draw_markers(paint, seen, props);
}

} // namespace rpg
