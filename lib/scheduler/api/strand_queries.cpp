#include "../run/engine.hpp"

#include <coframe/detail/scheduler/strand_queries.hpp>

namespace coframe::detail {

const strand* enclosing(const strand& runner) noexcept {
    if (is_branch(runner)) return forker_of(runner);
    const script_extras* extras = static_cast<const script&>(runner).extras();
    return extras ? extras->caller : nullptr;
}

bool is_cancelled_whole(strand& runner) noexcept {
    script* whole = &owner_of(runner);
    while (whole->extras() && whole->extras()->caller) whole = &owner_of(*whole->extras()->caller);
    return whole->fate == cancel_reason::cancelled;
}

bool is_due(const strand& runner) noexcept {
    if (runner.is_in_lane()) return engine_of(runner).fast_lane.is_due(runner);
    return runner.status() == strand_status::ready || runner.status() == strand_status::held;
}

std::optional<frame_time> time_left_of(const strand& runner) {
    if (&runner == engine_of(runner).current || runner.status() == strand_status::ended) return std::nullopt;
    wait_details details;
    if (runner.wait) runner.wait->describe(details);
    if (has_deadline(runner)) details.left = runner.time() - runner.scope->now();
    if (runner.status() == strand_status::napping)
        details.left = engine_of(runner).fast_lane.nap_left(runner);
    if (details.left && details.left->frames < 0) return frame_time{};
    return details.left;
}

} // namespace coframe::detail
