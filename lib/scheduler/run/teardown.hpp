#pragma once

#include "engine.hpp"

// Cancelling, abandoning and ending scripts.

namespace coframe::detail {

void cancel(engine& core, script& record) noexcept;
void cancel_all(engine& core, scope_state& top) noexcept;
void close(engine& core, scope_state& top) noexcept;

/// Seals a script's fate. It is destroyed as soon as none of its code is running.
void condemn(script& record, cancel_reason fate) noexcept;

/// Takes a strand out of everything that could make it run or start.
inline void withdraw(engine& core, strand& runner) noexcept {
    if (runner.status() == strand_status::postponed) [[unlikely]]
        for (scope_state* around = &scope_of(runner); around; around = around->parent) --around->postponed;
    runner.is_in_lane() ? core.fast_lane.withdraw(runner) : core.queue.withdraw(runner);
}

/// In the turn of a strand whose wait can never end.
void abandon(engine& core, script& owner, strand& runner) noexcept;

/// Destroys all tasks from `top` down, innermost first. It loops, so any depth is safe.
void dismantle(engine& core, strand& top) noexcept;

/// For a script none of whose tasks is running. A pending error makes it a failure, whatever `outcome` is.
void destroy(engine& core, script& record, script_state outcome) noexcept;

/// For a script whose tasks are gone. If it has failed, execution::error is why.
void conclude(engine& core, script& record, script_state outcome) noexcept;

} // namespace coframe::detail
