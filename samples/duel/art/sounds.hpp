#pragma once

#include "logic/cue.hpp"

#include <vector>

namespace duel {

constexpr int sample_rate = 22050;

/// Makes up the samples of a cue's sound.
[[nodiscard]] std::vector<float> sound_of(cue_kind kind);

} // namespace duel
