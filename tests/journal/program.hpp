#pragma once

#include "playing.hpp"

#include <cstdint>

namespace playing {

/// A journalled script that is the same for a seed on every platform. It has waits, tweens, loops, branches,
/// races, exceptions, inner journals, checkpoints, and scopes that are slow, fast or paused. Names come up
/// again and again, also for steps of other kinds, and the order of all effects shows in the world's hash.
[[nodiscard]] script generated_script(std::uint32_t seed);

} // namespace playing
