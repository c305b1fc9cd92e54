#include <coframe/detail/support/errors.hpp>
#include <coframe/detail/support/floats.hpp>
#include <coframe/time_budget.hpp>

#include <utility>

namespace coframe::detail {

void budget_state::set_up(std::chrono::nanoseconds per_tick,
                          std::function<std::chrono::nanoseconds()> clock) noexcept {
    per_tick_ = per_tick;
    clock_ = std::move(clock);
}

void budget_state::orphan() noexcept {
    mark_orphaned();
    const auto abandon = [](ticket_waiter& wait) {
        wait.step_out();
        static_cast<budget_wait&>(wait).crowd_ = {};
        wait.abandon();
    };
    while (const ref<budget_crowd> crowd{crowds_.pop_front()}) {
        while (ticket_waiter* wait = crowd->order.first_paused()) abandon(*wait);
        while (ticket_waiter* wait = crowd->order.first()) abandon(*wait);
    }
    while (budget_wait* wait = movers_.front()) abandon(*wait);
}

void budget_state::note_tick(const tick_clock& clock) noexcept {
    const tick_id tick{reinterpret_cast<std::uintptr_t>(&clock), clock.serial, clock.ticks - clock.catch_ups};
    if (std::exchange(tick_, tick) == tick) return;
    ++period_;
    started_.reset();
    is_spent_ = has_served_ = false;
}

bool budget_state::has_time_left() {
    if (is_spent_) return false;
    const std::chrono::nanoseconds now =
        clock_ ? clock_() : std::chrono::steady_clock::now().time_since_epoch();
    if (started_)
        is_spent_ = now - *started_ >= per_tick_;
    else
        started_ = now;
    return !is_spent_;
}

ref<budget_crowd> budget_state::crowd_for(const tick_clock& clock) {
    budget_crowd* crowd = crowds_.front();
    while (crowd && crowd->clock != &clock) crowd = crowds_.after(*crowd);
    if (!crowd) {
        crowd = new budget_crowd{clock};
        crowds_.push_front(*crowd);
    }
    return ref<budget_crowd>{crowd};
}

void budget_state::sort_in_movers() {
    while (budget_wait* wait = movers_.front()) {
        // The clock of a strand that has been withdrawn may be gone.
        if (wait->waiting().status() == strand_status::ended)
            wait->unlink();
        else
            wait->enter(crowd_for(wait->ticks()));
    }
}

void budget_crowd::wake_first() noexcept {
    if (ticket_waiter* first = order.first_after_paused()) first->wake();
}

void budget_wait::enter(ref<budget_crowd> crowd) noexcept {
    crowd_ = std::move(crowd);
    join(crowd_->order);
}

void budget_wait::leave() noexcept {
    step_out();
    if (const ref<budget_crowd> left = std::move(crowd_)) left->wake_first();
}

void budget_wait::start_moving() noexcept {
    if (waiting().status() == strand_status::blocked) wake();
    budget().movers_.push_back(*this);
}

bool budget_wait::suspend(promise_base& caller) {
    refuse_inside_world("a time_budget");
    if (!begin(caller)) return true;
    if (budget().is_orphaned()) return block_for_ever();
    budget().note_tick(ticks());
    if (budget().has_time_left()) return false;
    if (budget().is_orphaned()) return block_for_ever(); // by its own clock

    budget().sort_in_movers();
    take_ticket();
    put_off_in_ = budget().period_;
    enter(budget().crowd_for(ticks()));
    return crowd_->order.first_after_paused() == this ? block_until_next_tick() : block();
}

waiter::verdict budget_wait::poll() {
    if (budget().is_orphaned()) return verdict::abandon;
    budget().note_tick(ticks());
    budget().sort_in_movers();
    if (crowd_->order.first() != this) {
        crowd_->wake_first();
        if (crowd_->order.first() != this) return verdict::keep_waiting;
    }
    if (put_off_in_ == budget().period_) return verdict::try_next_tick;
    if (!budget().has_time_left() && budget().has_served_) return verdict::try_next_tick;
    budget().has_served_ = true;
    leave();
    return verdict::resume;
}

void budget_wait::resume() {
    leave(); // if the clock threw
    rethrow_if_failed();
}

bool budget_wait::step_aside() noexcept {
    if (budget().is_orphaned()) return false;
    if (crowd_) {
        join_paused(crowd_->order);
        crowd_->wake_first();
    }
    return true;
}

void budget_wait::rejoin() noexcept {
    if (crowd_) join(crowd_->order);
}

void budget_wait::recheck() noexcept {
    if (crowd_)
        crowd_->wake_first();
    else if (!budget().is_orphaned())
        start_moving();
}

void budget_wait::on_new_timeline() noexcept {
    if (budget().is_orphaned()) return;
    leave();
    start_moving();
}

} // namespace coframe::detail

namespace coframe {

time_budget::time_budget(std::chrono::duration<double> per_tick,
                         std::function<std::chrono::nanoseconds()> clock) {
    using std::chrono::nanoseconds;
    detail::refuse_inside_world("a time_budget");
    if (detail::is_nan(per_tick.count()) || per_tick.count() < 0)
        detail::bad_value("a time_budget cannot be negative or NaN");
    constexpr std::chrono::hours as_good_as_endless{24 * 365 * 100};
    const bool is_endless = !detail::is_finite(per_tick.count()) || per_tick > as_good_as_endless;
    state_.get()->set_up(is_endless ? as_good_as_endless : std::chrono::round<nanoseconds>(per_tick),
                         std::move(clock));
}

detail::budget_state& time_budget::state() const {
    detail::refuse_inside_world("a time_budget");
    if (!state_.peek()) detail::wrong_state("this time_budget has been moved from");
    return *state_.peek();
}

} // namespace coframe
