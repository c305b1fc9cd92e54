#pragma once

#include "engine.hpp"

namespace coframe::detail {

/// Runs a tick of the whole scheduler. `seconds` is its length, which matters only if that is not one frame.
void tick(engine& core, frame_time elapsed, double seconds) noexcept;

/// The same for a step of the host's, which has been checked.
void advance(engine& core, double seconds) noexcept;

/// Flushes now, or defers that if the scheduler has been entered.
void flush(engine& core) noexcept;

/// For a scheduler that has been entered, and is giving no turn.
void run_flush(engine& core) noexcept;

/// Counts a tick of the scheduler's timeline or a skip's, and makes ready all that is due.
void begin_tick(engine& core, timeline& ticks, frame_time elapsed, double seconds) noexcept;

/// Gives turns to the strands of that timeline until none is ready.
void run_ready(engine& core, timeline& ticks) noexcept;

} // namespace coframe::detail
