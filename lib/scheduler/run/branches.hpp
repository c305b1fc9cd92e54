#pragma once

#include "engine.hpp"

// How a combinator's branches start and end. Each gives the strand that goes on at once, if any.

namespace coframe::detail {

[[nodiscard]] strand* start_branch(engine& core, join& siblings) noexcept;

/// While a combinator is starting, a branch that stops gives way to the next.
[[nodiscard]] strand* after_suspension(engine& core, strand& runner) noexcept;

/// For a running branch whose deadline() has passed. False if it would be picked next anyway, and so goes
/// straight on. Otherwise it is now ready.
[[nodiscard]] bool gives_way(engine& core, branch& over) noexcept;

/// For a branch whose tasks are gone. If it has failed, execution::error is why.
[[nodiscard]] strand* end_branch(engine& core, branch& ended) noexcept;

/// Destroys the branches that are left, and gives the strand that forked.
[[nodiscard]] strand* end_join(engine& core, join& siblings, std::uint32_t winner,
                               frame_time credit) noexcept;

} // namespace coframe::detail
