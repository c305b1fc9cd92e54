#include "../run/turns.hpp"

#include <coframe/detail/scheduler/countdown.hpp>
#include <coframe/detail/scheduler/recorder.hpp>
#include <coframe/this_script.hpp>

namespace coframe::detail {

bool context_wait::suspend(promise_base& caller) noexcept {
    strand& runner = *caller.runtime->current;
    home_ = &scope_of(runner);
    const engine& core = engine_of(caller);
    script& owner = owner_of(runner);
    stop_if_runaway(owner, core.guard.count_call(owner));
    return stops_here(*caller.runtime, owner);
}

script_context context_wait::resume() const noexcept {
    return script_context{ref<scope_state>{home_}};
}

} // namespace coframe::detail

namespace coframe {

std::uint64_t script_context::frame() const {
    const std::uint64_t ticks = scheduler().frame();
    const detail::strand* runner = detail::strand_running_in(*home_);
    const detail::recorder* keeper = runner ? detail::recorder_of(*runner) : nullptr;
    return keeper ? ticks + keeper->frame_offset() : ticks;
}

scheduler& script_context::scheduler() const {
    if (!home_ || !home_->runtime) detail::wrong_state("the script's scheduler has been destroyed");
    return detail::engine_of(*home_).owning;
}

std::chrono::nanoseconds script_context::overshoot() const noexcept {
    const detail::engine* core = home_ && home_->runtime ? &detail::engine_of(*home_) : nullptr;
    return core && core->current ? detail::duration_of(core->current->time(), core->rate)
                                 : std::chrono::nanoseconds{};
}

bool script_context::is_skipping() const noexcept {
    return home_ && home_->runtime && detail::engine_of(*home_).queue.is_skipped(*home_);
}

} // namespace coframe
