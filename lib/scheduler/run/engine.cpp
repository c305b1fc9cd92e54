#include "engine.hpp"

#include "skips.hpp"
#include "ticks.hpp"

#include <coframe/detail/scheduler/countdown.hpp>
#include <coframe/scheduler.hpp>

namespace coframe::detail {

engine::engine(scheduler& outside, frame_rate frames_per_second) noexcept
    : owning(outside), rate(frames_per_second) {
    longest_wait = longest_wait_at(rate);
}

execution& engine::of(const scheduler& outside) noexcept {
    return *outside.engine_;
}

COFRAME_RARE void reentry_guard::swap_passing_state() noexcept {
    std::swap(error_, core_.error);
    std::swap(trail_, core_.trail);
    std::swap(kept_, core_.kept);
    has_swapped_ = true;
}

COFRAME_RARE void reentry_guard::run_deferred() const noexcept {
    run_deferred_skips(core_, false);
    if (core_.hooks.wants_flush) run_flush(core_);
}

} // namespace coframe::detail
