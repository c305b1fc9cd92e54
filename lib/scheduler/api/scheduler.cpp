#include "../run/callers.hpp"
#include "../run/teardown.hpp"
#include "../run/ticks.hpp"

#include <coframe/detail/scheduler/validate.hpp>
#include <coframe/detail/support/floats.hpp>
#include <coframe/scheduler.hpp>

#include <memory>
#include <string>
#include <utility>

namespace coframe {

scheduler::scheduler() : scheduler(timer_options{}) {}

scheduler::scheduler(timer_options options) : timer_(std::move(options)) {
    auto inner = std::make_unique<detail::engine>(*this, timer_.rate());
    home_ = detail::ref<detail::scope_state>{
        new detail::scope_state{*inner, inner->queue.main_timeline(), inner->rate}};
    engine_ = inner.release();
}

scheduler::~scheduler() {
    if (engine_->is_entered()) detail::fatal("a scheduler was destroyed from inside one of its own scripts");
    detail::require_same_side_or_abort(engine_, "a scheduler");
    detail::stop_waiting_for_callees(*engine_, *home_);
    detail::close(*engine_, *home_);
    for (detail::scope_state* inner = home_.get(); inner; inner = inner->next(*home_)) inner->orphan();
    if (engine_->hooks.mail) engine_->hooks.mail->close();
    delete engine_;
}

void scheduler::require_outside(const char* call) const {
    detail::require_same_side(engine_, "a scheduler");
    if (engine_->is_entered()) [[unlikely]]
        detail::wrong_state(std::string{call} + " was called from inside one of the scheduler's own scripts");
}

void scheduler::require_clock(const char* call) const {
    detail::refuse_inside_world("the scheduler's timer, which update and run_until_done read,");
    require_outside(call);
}

void scheduler::advance_seconds(double seconds) {
    require_outside("advance");
    if (detail::is_nan(seconds)) detail::bad_value("the elapsed time is NaN");
    if (seconds < 0) detail::bad_value("the elapsed time is negative");
    if (!detail::is_finite(seconds) || seconds > 24 * 60 * 60)
        detail::bad_value("the elapsed time is over a day");
    detail::advance(*engine_, seconds);
    engine_->failures.raise();
}

void scheduler::tick() {
    require_outside("tick");
    if (timer_.count_tick()) engine_->queue.main_timeline().count_catch_up();
    detail::tick(*engine_, {1, 0}, 0);
    engine_->failures.raise();
}

void scheduler::flush() {
    detail::require_same_side(engine_, "a scheduler");
    detail::flush(detail::enter(*engine_));
    if (!engine_->is_entered()) engine_->failures.raise();
}

std::uint64_t scheduler::update() {
    require_clock("update");
    return tick_for(timer_.run());
}

std::uint64_t scheduler::tick_for(frame_timer::due_frames due) {
    std::uint64_t ticks = 0;
    for ([[maybe_unused]] const std::uint64_t number : due) {
        tick();
        ++ticks;
    }
    engine_->failures.raise();
    return ticks;
}

void scheduler::run_until_done() {
    require_clock("run_until_done");
    while (size() != 0) {
        update();
        if (size() != 0) timer_.sleep_until_next();
    }
    engine_->failures.raise();
}

std::uint64_t scheduler::frame() const noexcept {
    return engine_->frame;
}

std::size_t scheduler::size() const noexcept {
    return engine_->queue.table().size();
}

void scheduler::on_error(std::function<void(const script_failure&)> handler) {
    detail::require_same_side(engine_, "a scheduler");
    const detail::reentry_guard inside{detail::enter(*engine_)};
    engine_->failures.set_handler(std::move(handler));
}

void scheduler::on_abandoned(std::function<void(const script_failure&)> handler) {
    detail::require_same_side(engine_, "a scheduler");
    engine_->failures.set_abandoned_handler(std::move(handler));
}

void scheduler::observe(observer* listener) {
    detail::require_same_side(engine_, "a scheduler");
    detail::require_same_side(listener, "an observer");
    detail::engine& core = detail::enter(*engine_);
    core.queue.table().note_reorder(); // the lane tells nobody, so it has to stop
    listener ? core.observers.add(*listener) : core.observers.dismiss();
}

void detail::use_lane(scheduler& scripts, bool wanted) noexcept {
    enter(scripts).fast_lane.set_open(wanted);
}

} // namespace coframe
