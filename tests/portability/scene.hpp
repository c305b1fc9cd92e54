#pragma once

#include <cstdint>

/// What a play of the scene left behind: how many things happened, and a hash of each with its frame.
struct scene_trace {
    std::uint64_t entries = 0;
    std::uint64_t hash = 0;

    friend bool operator==(const scene_trace&, const scene_trace&) = default;
};

/// Plays two minutes of a town of 400 seeded actors who use every kind of wait, on a jittering clock.
/// It throws nothing, so it also serves builds without exceptions.
scene_trace play_scene(std::uint64_t seed);

/// The same on every compiler and platform. A change here is a change in the timing or the order of users'
/// scripts, which would break their replays.
inline constexpr std::uint64_t pinned_seed = 1;
inline constexpr scene_trace pinned_trace{.entries = 418'593, .hash = 0x1305'2039'2443'BB73};
