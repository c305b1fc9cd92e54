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

frame_time animation::time_left() const noexcept {
    return end_credit ? frame_time{} - *end_credit : clock_.left(waiting()).value_or(frame_time{});
}

bool animation::reenter(promise_base& caller, std::optional<frame_time> total, frame_time left) noexcept {
    if (!begin(caller)) return true;
    clock_ = {waiting(), total, left};
    if (clock_.is_over(waiting())) end_credit = frame_time{} - left;
    return block_until_next_tick();
}

void animation::show_again(float share) {
    share == 0 ? show_start() : show(share);
}

void animation::resume() {
    rethrow_if_failed();
    if (is_passed) [[unlikely]]
        return;
    end_credit ? set_credit(waiting(), *end_credit) : clock_.settle(waiting());
    show_end();
}

} // namespace coframe::detail
