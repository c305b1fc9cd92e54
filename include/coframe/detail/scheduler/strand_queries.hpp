#pragma once

#include <coframe/detail/scheduler/strand.hpp>

#include <cstdint>
#include <optional>

// Where a strand stands in its script, for waits that keep track of a script's progress. None changes
// anything.

namespace coframe::detail {

/// The strand that has forked this one, or that awaits it through scope::run. Otherwise null.
[[nodiscard]] const strand* enclosing(const strand& runner) noexcept;

/// Whether the whole script is being cancelled, and not just a branch of it. A script that scope::run
/// started counts as a branch of its caller.
[[nodiscard]] bool is_cancelled_whole(strand& runner) noexcept;

/// Whether its wait is over, or its waiter is to be asked, and only its turn is still to come.
[[nodiscard]] bool is_due(const strand& runner) noexcept;

/// What is left of the length or the animation that it waits on, if that ends.
[[nodiscard]] std::optional<frame_time> time_left_of(const strand& runner);

} // namespace coframe::detail
