#pragma once

#include "engine.hpp"

// A callee of scope::run may refer to its caller's locals. So a caller that is cancelled while the code of a
// callee runs, or of a callee's callee, keeps its frames until that code has stopped.

namespace coframe::detail {

/// For a script that is cancelled and has callees. True if it has to wait, and so counts as busy meanwhile.
[[nodiscard]] bool waits_for_callee(script& cancelled) noexcept;

/// For a callee that has ended: destroys the callers that were waiting for that.
void release_callers(const script& callee) noexcept;

/// For a scheduler that is being destroyed, whose scripts can wait for no other's.
void stop_waiting_for_callees(engine& core, scope_state& root) noexcept;

} // namespace coframe::detail
