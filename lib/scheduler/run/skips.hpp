#pragma once

#include "engine.hpp"

#include <coframe/scope.hpp>

namespace coframe::detail {

/// Skips the scope now, or defers that if the scheduler has been entered.
skip_result skip(engine& core, scope_state& target, length limit);

void run_deferred_skips(engine& core, bool mid_tick) noexcept;

} // namespace coframe::detail
