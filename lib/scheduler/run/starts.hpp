#pragma once

#include "engine.hpp"

namespace coframe::detail {

/// Starts the scripts in a list, which were postponed, in its order.
void start_postponed(engine& core, list<strand>& scripts) noexcept;

/// Starts the scripts that were waiting for the dying ones in `home`, or in a scope around it, to be gone.
void start_restarts(engine& core, scope_state& home) noexcept;

/// The first turn of a script that a pause has just held up.
void start_in_pause(script& record) noexcept;

} // namespace coframe::detail
