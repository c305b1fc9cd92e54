#include "paint.hpp"

#include <cmath>

namespace duel {
namespace {

/// The joints of a fighter who looks right, from the floor beneath. Knees and elbows follow from these.
struct skeleton {
    point hip, neck, front_hand, back_hand, front_foot, back_foot;
};

skeleton skeleton_of(pose posture) {
    switch (posture) {
    case pose::stand:
    case pose::walk: break;
    case pose::crouch: return {{-14, 42}, {12, 100}, {56, 92}, {38, 78}, {36, 8}, {-36, 8}};
    case pose::jump: return {{-4, 100}, {8, 168}, {50, 165}, {-36, 140}, {24, 48}, {-22, 34}};
    case pose::coil: return {{-8, 90}, {-10, 162}, {24, 160}, {-8, 130}, {38, 8}, {-42, 8}};
    case pose::jab: return {{6, 92}, {26, 164}, {112, 172}, {44, 144}, {44, 8}, {-40, 8}};
    case pose::cross: return {{16, 86}, {44, 154}, {56, 124}, {128, 155}, {56, 8}, {-48, 8}};
    case pose::knee_up: return {{0, 100}, {-14, 170}, {26, 164}, {-40, 135}, {34, 62}, {-10, 8}};
    case pose::kick: return {{38, 104}, {-14, 158}, {26, 160}, {-58, 120}, {150, 140}, {6, 8}};
    case pose::sweep: return {{38, 32}, {-6, 86}, {36, 86}, {-28, 12}, {152, 14}, {4, 8}};
    case pose::uppercut: return {{4, 104}, {22, 174}, {58, 252}, {-14, 122}, {32, 56}, {-14, 6}};
    case pose::flying_kick: return {{6, 92}, {-26, 156}, {18, 160}, {-66, 128}, {104, 32}, {-12, 58}};
    case pose::gather: return {{-14, 82}, {-20, 152}, {-40, 112}, {-52, 122}, {44, 8}, {-52, 8}};
    case pose::cast: return {{4, 78}, {30, 146}, {100, 146}, {98, 122}, {56, 8}, {-60, 8}};
    case pose::guard: return {{-10, 88}, {-14, 158}, {22, 192}, {26, 170}, {32, 8}, {-46, 8}};
    case pose::low_guard: return {{-18, 42}, {-2, 102}, {36, 126}, {38, 100}, {34, 8}, {-40, 8}};
    case pose::reel: return {{0, 90}, {-36, 154}, {22, 128}, {-66, 108}, {40, 12}, {-34, 8}};
    case pose::tumble: return {{0, 74}, {-68, 88}, {-30, 146}, {-100, 36}, {84, 118}, {74, 60}};
    case pose::down: return {{0, 18}, {-72, 20}, {-16, 34}, {-140, 10}, {86, 8}, {104, 8}};
    case pose::cheer: return {{0, 104}, {2, 178}, {40, 254}, {-18, 116}, {28, 8}, {-28, 8}};
    }
    return {{-2, 92}, {6, 164}, {54, 160}, {34, 138}, {38, 8}, {-38, 8}};
}

/// Poses in which the fight may freeze, and which must be seen whole from their first frame.
constexpr std::array sudden_poses{pose::jab,      pose::cross,       pose::kick,   pose::sweep,
                                  pose::uppercut, pose::flying_kick, pose::gather, pose::cast};

/// Eases out of the last pose, and adds breath and stride.
skeleton posed(const fighter& f, float seconds) {
    skeleton now = skeleton_of(f.posture);
    const skeleton last = skeleton_of(f.last_posture);
    const bool is_sudden = std::ranges::count(sudden_poses, f.posture) != 0;
    const float left = is_sudden ? 0 : std::max(0.0F, 0.5F - 0.17F * static_cast<float>(f.posture_age));
    for (const auto joint : {&skeleton::hip, &skeleton::neck, &skeleton::front_hand, &skeleton::back_hand,
                             &skeleton::front_foot, &skeleton::back_foot})
        now.*joint = now.*joint + left * (last.*joint - now.*joint);

    if (f.posture == pose::stand || f.posture == pose::walk || f.posture == pose::cheer) {
        const point breath{0, 3 * std::sin(7 * seconds + static_cast<float>(f.side))};
        for (point* joint : {&now.hip, &now.neck, &now.front_hand, &now.back_hand}) *joint = *joint + breath;
    }
    if (f.posture == pose::walk) {
        const float stride = static_cast<float>(f.x * f.facing) / 18;
        now.front_foot = now.front_foot + point{20 * std::sin(stride), std::max(0.0F, 12 * std::cos(stride))};
        now.back_foot = now.back_foot - point{20 * std::sin(stride), std::min(0.0F, 12 * std::cos(stride))};
    }
    return now;
}

/// The knee or elbow between two bones of one length. The sign of `bone` says which way it bends.
point bend(point from, point to, float bone) {
    const point along = to - from;
    const float span = std::max(std::hypot(along.x, along.y), 1.0F);
    const float out = std::copysign(std::sqrt(std::max(0.0F, bone * bone - span * span / 4)), bone);
    return from + 0.5F * along + out / span * point{-along.y, along.x};
}

} // namespace

void paint_figure(const canvas& c, const fighter& f, float seconds) {
    const skeleton s = posed(f, seconds);
    const auto on_stage = [&](point joint) {
        return point{f.x, f.y} + point{static_cast<float>(f.facing) * joint.x, joint.y};
    };
    const auto bone = [&](point from, point to, float thickness, colour ink) {
        c.line(on_stage(from), on_stage(to), thickness, ink);
    };
    const auto limb = [&](point from, point to, float length, colour ink, colour tip) {
        const point middle = bend(from, to, length);
        const float thickness = length > 0 ? 23 : 17;
        bone(from, middle, thickness, ink);
        bone(middle, to, thickness - 4, ink);
        c.disc(on_stage(to), 12, tip);
    };

    const bool stung = (f.posture == pose::reel || f.posture == pose::tumble) && f.posture_age < 2;
    const colour suit = colour(stung ? 0xffffff : side_colour(f.side));
    const colour shade = colour(stung ? 0xdddddd : (f.side == 0 ? 0xb8482a : 0x3480bd));
    const colour skin = colour(0xffe0bd);
    const colour dark = colour(0x1d1630);
    const point spine = s.neck - s.hip;
    const point head = s.neck + 0.42F * spine;

    limb(s.neck, s.back_hand, -42, shade, colour(0xd9b491));
    limb(s.hip, s.back_foot, 52, shade, dark);
    limb(s.hip, s.front_foot, 52, suit, dark);
    bone(s.hip + 0.1F * spine, s.neck - 0.12F * spine, 40, suit);
    const point across{0.22F * spine.y, -0.22F * spine.x};
    bone(s.hip + 0.12F * spine - across, s.hip + 0.12F * spine + across, 9, dark);

    c.disc(on_stage(head), 22, skin);
    bone(head + point{-19, 9}, head + point{19, 9}, 8, shade);
    for (const float tail : {0.0F, 1.7F})
        bone(head + point{-20, 9}, head + point{-48, 2 - 6 * tail + 6 * std::sin(9 * seconds + tail)}, 5,
             shade);
    bone(head + point{f.health == 0 ? 6 : 11, -1}, head + point{12, -2}, 5, dark);
    limb(s.neck - 0.1F * spine, s.front_hand, -42, suit, skin);
    if (f.posture == pose::gather) c.disc(on_stage(s.front_hand), 24, colour(side_colour(f.side), 0.6F));
}

} // namespace duel
