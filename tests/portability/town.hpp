#pragma once

#include "scene.hpp"

#include <coframe/coframe.hpp>

#include <cstdint>

/// SplitMix64. The standard's distributions differ from one library to the next.
class dice {
public:
    explicit dice(std::uint64_t seed) : state_(seed) {}

    /// A number from 0 to sides - 1.
    int roll(int sides) {
        std::uint64_t mixed = state_ += 0x9E37'79B9'7F4A'7C15;
        mixed = (mixed ^ (mixed >> 30U)) * 0xBF58'476D'1CE4'E5B9;
        mixed = (mixed ^ (mixed >> 27U)) * 0x94D0'49BB'1331'11EB;
        return static_cast<int>((mixed ^ (mixed >> 31U)) % static_cast<std::uint64_t>(sides));
    }

private:
    std::uint64_t state_;
};

/// What the actors share. They all roll the same dice, so any change of order changes all that follows.
struct town {
    explicit town(std::uint64_t seed) : luck(seed) {}

    /// Adds to the trace, by FNV-1a over whole words.
    void note(int who, std::int64_t what) {
        for (const auto word : {frame, static_cast<std::uint64_t>(who), static_cast<std::uint64_t>(what)})
            trace.hash = (trace.hash ^ word) * 0x100'0000'01B3;
        ++trace.entries;
    }

    dice luck;
    std::uint64_t frame = 0;
    scene_trace trace{.hash = 0xCBF2'9CE4'8422'2325};
    coframe::event<int> bell;
    coframe::channel<int> post;
    coframe::gate bridge;
};

/// One errand chosen by the dice. While `depth` is above zero it may be made of others.
coframe::task<int> errand(town& t, int who, int depth);
