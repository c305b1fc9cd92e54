#include "../run/starts.hpp"
#include "../run/turns.hpp"

#include <coframe/detail/scheduler/recorder.hpp>
#include <coframe/scope.hpp>

#include <utility>

namespace coframe::detail {

call_wait::~call_wait() {
    if (!started_) return;
    script_extras& extras = *target_->extras();
    extras.caller = nullptr;
    extras.unlink();
    if (script* running = callee()) cancel(enter(*running), *running);
    if (!extras.error) return;

    // The caller was cancelled between the failure and its own turn.
    if (const recorder* keeper = recorder_of(waiting()); keeper && keeper->is_being_replaced()) return;
    engine& core = enter(waiting());
    const reentry_guard inside{core};
    core.failures.report(target_->name(), core.frame, std::exchange(extras.error, nullptr),
                         extras.trail.get());
}

bool call_wait::suspend(promise_base& caller) {
    require_same_side(home_);
    if (!begin(caller)) return true;
    script_extras& own = owner_of(waiting()).need_extras();
    script_extras& extras = target_->need_extras();
    extras.caller = &waiting();
    extras.record = target_.get();
    if (recorder* keeper = recorder_of(waiting()); keeper && home_) record_with(*target_, *keeper, *home_);
    launch(home_.get(), *target_);
    if (ignores_pause_ && target_->status() == strand_status::held && target_->progress == stage::unstarted)
        [[unlikely]]
        start_in_pause(*target_);
    started_ = true;

    const script_state state = target_->state;
    if (state == script_state::running) {
        own.callees.push_back(extras);
        extras.joiners.push_back(*this);
        return block();
    }
    if (poll() == verdict::abandon) return block_for_ever();
    return stops_here(*caller.runtime, owner_of(waiting()));
}

counted* call_wait::resume() {
    rethrow_if_failed();
    script_extras& extras = *target_->extras();
    if (!extras.error) return extras.result.get();
    enter(waiting()).trail = std::move(extras.trail);
    std::rethrow_exception(std::exchange(extras.error, nullptr));
}

waiter::verdict call_wait::poll() noexcept {
    const script_state state = target_->state;
    return state == script_state::finished || state == script_state::failed ? verdict::resume
                                                                            : verdict::abandon;
}

script* call_wait::callee() const noexcept {
    return target_->state == script_state::running ? target_.get() : nullptr;
}

} // namespace coframe::detail
