#include "wait_step.hpp"

#include "journal_run.hpp"

#include <coframe/detail/scheduler/countdown.hpp>

#include <memory>

namespace coframe::detail {
namespace {

/// Awaits one of a wait_step's two suspensions.
template <bool (wait_step::*Suspend)(promise_base&)>
struct suspension : plain_wait, unplaced_wait {
    explicit suspension(wait_step& of) noexcept : step(&of) {}
    bool suspend(promise_base& caller) const {
        const bool is_suspended = (step->*Suspend)(caller);
        if (is_suspended) step->note_code_begin(); // the next branch may start in this turn
        return is_suspended;
    }
    void resume() const noexcept {}

    wait_step* step;
};

task<> run_in_place_of_wait(std::unique_ptr<wait_step> made) {
    // A local is destroyed before the task returns, and a parameter after that.
    const std::unique_ptr<wait_step> step = std::move(made);
    try {
        co_await suspension<&wait_step::arrive>{*step};
        if (step->begin_wait()) {
            co_await suspension<&wait_step::enter_wait>{*step};
            step->end_wait();
        }
    } catch (...) {
        step->on_exception();
    }
    step->note_code_begin();
}

wait_step* make_wait_step(const wait_request& request) {
    switch (request.shape.kind) {
    case record_kind::wait:
    case record_kind::frame: return make_time_step(request);
    case record_kind::tween:
    case record_kind::animate: return make_animation_step(request);
    case record_kind::call: return make_call_step(request);
    default: return make_signal_step(request);
    }
}

} // namespace

record_kind kind_of_wait(wait_form form) noexcept {
    switch (form) {
    case wait_form::condition:
    case wait_form::interrupt: return record_kind::condition;
    case wait_form::receive:
    case wait_form::subscription: return record_kind::receive;
    case wait_form::acquire: return record_kind::acquire;
    case wait_form::tween: return record_kind::tween;
    case wait_form::animate: return record_kind::animate;
    case wait_form::call: return record_kind::call;
    default: COFRAME_ASSERT(form > wait_form::none); return record_kind::signal;
    }
}

promise_base* stand_in_for(const wait_request& request) {
    std::unique_ptr<wait_step> step{make_wait_step(request)};
    task<> hidden = hide("wait", run_in_place_of_wait(std::move(step)));
    return &task_access::release<void>(hidden, nullptr);
}

wait_step::wait_step(const wait_request& request) noexcept
    : journal_step(*request.run, *request.runner, *request.track, request.shape.kind, request.label),
      wait_(request.wait), form_(request.form), shape_(request.shape), types_(request.types) {}

wait_step::~wait_step() {
    run_.own_wait = nullptr;
    leave();
}

void wait_step::claim_record() {
    if (label_) return claim_named();
    if (!owner().loaded) return;
    record_ = owner().loaded->claim_next(track_, shape_);
    // Release 1.1 made no record of a call that stood outside a step.
    is_at_once_ = !record_ && kind_ == record_kind::call && owner().loaded->is_flat;
    is_passing_ = !record_ && kind_ == record_kind::wait && run_.expects_record(owner()) &&
                  track_.doomed_calls == 0 &&
                  (!owner().loaded->is_flat || (!track_.fork && owner().loaded->has_any_ahead(track_)));
}

bool wait_step::arrive(promise_base& caller) {
    claim_record();
    if (record_ && record_->inner && owner().loaded->suits(*record_, shape_)) take_inner_wait();
    const bool is_inside_run = record_ && record_->count > 1 && record_->first_moment == 0;
    if (is_inside_run || std::exchange(is_at_once_, false)) return false;
    // A branch lets those to its right begin before it passes, since one of them may be new.
    if (is_passing_ && !is_starting(runner_)) {
        if (run_.may_pass_length()) return false;
        is_passing_ = false;
    }
    return needs_turn() && hold(caller);
}

/// The record is that of a step which is under way around just this wait, and becomes the wait's own.
void wait_step::take_inner_wait() noexcept {
    record& only = *record_->inner->sole_loaded();
    static_cast<record_state&>(*record_) = std::move(static_cast<record_state&>(only));
    record_->asset_state = std::move(only.asset_state);
    record_->moment = only.moment;
    record_->kind = only.kind == record_kind::step ? kind_ : only.kind;
    record_->inner = {};
}

void wait_step::check_kind() const {
    const bool was_step_around_it = is_step(record_->kind) && has_outcome() && record_->sole_wait == kind_;
    if (label_ && record_->kind != kind_ && !was_step_around_it) refuse_kind();
}

/// Replays one of several lengths or frames that share a record, and leaves the others for the next waits.
void wait_step::replay_one_of_run() {
    record& run = *std::exchange(record_, nullptr);
    run.first_moment = 0;
    --run.count;
    owner().loaded->give_back(run);
    run_.note_on_path();
    take_up();
    replay(run, run.count);
}

bool wait_step::begin_wait() {
    go_on();
    if (is_passing_ || (record_ && record_->count > 1)) {
        is_passing_ ? take_up() : replay_one_of_run();
        forgive_waits(runner_);
        close(record_stage::finished);
        return false;
    }
    if (record_) check_kind();
    const bool is_anothers =
        record_ && record_->name && !label_ && record_->result && !owner().loaded->is_flat;
    if (is_anothers && kind_ != record_kind::frame) run_.note_unverified(*record_);
    if (has_outcome() && !runs_again()) {
        take_up();
        record_->kind = kind_;
        if (record_->name && !label_ && record_->is_finished_length()) record_->lent = record::lending::lent;
        replay(*record_, 0);
        close_as_loaded();
        return false;
    }
    is_resumed_ = record_ && record_->stage != record_stage::restarts;
    // This wait may be a new one, and the script may still come to the record's name.
    if (record_ && !label_ && !record_->has_ended()) record_->name.reset();
    take_up();
    record_->kind = kind_;
    if (!is_resumed_) record_->become(record_stage::waiting);
    return true;
}

bool wait_step::enter_wait(promise_base& caller) {
    run_.own_wait = &caller;
    try {
        return start(caller);
    } catch (...) {
        if (!runner_.wait) throw;
        // The strand is suspended already, and so cannot be given the exception.
        fail_script(runner_, std::current_exception());
        return true;
    }
}

void wait_step::end_wait() {
    leave_lane(runner_);
    finish();
    record_->credit = runner_.time();
    close(record_stage::finished);
}

void wait_step::on_exception() {
    run_.own_wait = nullptr;
    if (can_throw()) fail();
    fail_script(runner_, std::current_exception());
}

void wait_step::settle() noexcept {
    waiter& blocked = *runner_.wait;
    record_->stage == record_stage::doomed ? blocked.abandon() : blocked.wake();
}

} // namespace coframe::detail
