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

COFRAME_RARE void reentry_guard::set_aside() noexcept {
    aside_ = {std::exchange(core_.error, nullptr), std::move(core_.trail), std::move(core_.kept)};
}

COFRAME_RARE void reentry_guard::take_back() noexcept {
    std::swap(aside_->error, core_.error);
    std::swap(aside_->trail, core_.trail);
    std::swap(aside_->kept, core_.kept);
}

COFRAME_RARE void reentry_guard::run_deferred() const noexcept {
    run_deferred_skips(core_, false);
    if (core_.hooks.wants_flush) run_flush(core_);
}

} // namespace coframe::detail
