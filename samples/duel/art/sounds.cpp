#include "sounds.hpp"

#include <cmath>
#include <random>

namespace duel {
namespace {

/// A note that slides from one pitch to another and dies away, with some share of noise.
struct tone {
    float seconds, from, to, noise, volume;
};

tone tone_of(cue_kind kind) {
    switch (kind) {
    case cue_kind::swing: return {0.07F, 500, 200, 0.9F, 0.06F};
    case cue_kind::jump: return {0.12F, 200, 420, 0, 0.08F};
    case cue_kind::fireball: return {0.3F, 700, 150, 0.4F, 0.14F};
    case cue_kind::hit: return {0.1F, 220, 70, 0.4F, 0.3F};
    case cue_kind::heavy_hit: return {0.22F, 160, 40, 0.45F, 0.4F};
    case cue_kind::block: return {0.06F, 1100, 900, 0.2F, 0.14F};
    case cue_kind::super: return {0.6F, 150, 1400, 0.1F, 0.2F};
    case cue_kind::knockout: return {1.1F, 240, 30, 0.3F, 0.4F};
    case cue_kind::fight: return {0.4F, 880, 880, 0, 0.18F};
    case cue_kind::combo:
    case cue_kind::round_won:
    case cue_kind::match_won: return {0.35F, 520, 1040, 0, 0.14F};
    default: return {0.3F, 440, 440, 0, 0.18F};
    }
}

} // namespace

std::vector<float> sound_of(cue_kind kind) {
    const tone note = tone_of(kind);
    std::vector<float> wave(static_cast<std::size_t>(note.seconds * sample_rate));
    std::minstd_rand dice;
    std::uniform_real_distribution<float> hiss{-1, 1};
    float phase = 0;
    for (std::size_t i = 0; i < wave.size(); ++i) {
        const float t = static_cast<float>(i) / static_cast<float>(wave.size());
        phase += std::lerp(note.from, note.to, t) * 6.2832F / sample_rate;
        wave[i] = note.volume * (1 - t) * (1 - t) * std::lerp(std::sin(phase), hiss(dice), note.noise);
    }
    return wave;
}

} // namespace duel
