#include <coframe/detail/waits/animation.hpp>

namespace coframe::detail {

countdown animation::plan() const {
    return {waiting(), measure(planned, rate_of(waiting()))};
}

bool animation::suspend(promise_base& caller) {
    if (!begin(caller)) return true;
    clock_ = plan();
    if (!clock_.is_over(waiting())) {
        show_start();
        return block_until_next_tick();
    }
    // Another branch may have an earlier deadline, and end this one before it is over.
    if (!is_in_branch() || clock_.total() == frame_time{}) return false;
    show_start();
    end_credit = frame_time{} - *clock_.left(waiting());
    return yield_to_earlier_deadlines();
}

waiter::verdict animation::poll() {
    return poll_with([&](float share) { show(share); });
}

frame_time animation::deadline() const noexcept {
    return clock_.is_over(waiting()) ? clock_.deadline() : for_ever;
}

bool animation::step_aside() noexcept {
    if (!end_credit && clock_.is_over(waiting())) end_credit = frame_time{} - *clock_.left(waiting());
    return false;
}

void animation::resume() {
    rethrow_if_failed();
    end_credit ? set_credit(waiting(), *end_credit) : clock_.settle(waiting());
    show_end();
}

} // namespace coframe::detail
