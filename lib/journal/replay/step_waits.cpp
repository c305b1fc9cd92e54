#include "../records/journal_state.hpp"

#include <coframe/detail/journal/journal_animation.hpp>
#include <coframe/detail/journal/run_step.hpp>
#include <coframe/detail/scheduler/strand_queries.hpp>

#include <string_view>

// How the wait of a step that is under way goes into a save, and is entered again after a load.

namespace coframe::detail {
namespace {

/// The gate of an acquire or an opened(), and the hold that the former has given.
class gate_asset final : public step_asset {
public:
    explicit gate_asset(gate_state& gate) noexcept : gate_(&gate) {}

    [[nodiscard]] sort what() const noexcept override { return sort::gate; }
    [[nodiscard]] bool is_alive() const noexcept override { return static_cast<bool>(turn); }
    [[nodiscard]] nlohmann::json describe(value_name) const override {
        return nlohmann::json::array({is_alive(), gate_->hold_count()});
    }

    hold turn;

private:
    ref<gate_state> gate_;
};

/// What the script's hold points to, so that the record can tell when it lets go.
class lent_turn final : public counted {
public:
    explicit lent_turn(ref<gate_asset> from) noexcept : from_(std::move(from)) {}
    ~lent_turn() override { from_->turn.release(); }

private:
    ref<gate_asset> from_;
};

/// The scope of a callee, whose pace a load cannot restore unless it is a saved one.
class scope_asset final : public step_asset {
public:
    explicit scope_asset(ref<scope_state> home) noexcept : home_(std::move(home)) {}

    [[nodiscard]] sort what() const noexcept override { return sort::scope; }
    [[nodiscard]] bool is_alive() const noexcept override { return false; }
    [[nodiscard]] nlohmann::json describe(value_name) const override { return pace_of(*home_); }

private:
    ref<scope_state> home_;
};

class saved_acquire final : step_probe {
public:
    saved_acquire(journal_step& step, gate_state& gate) : step_(step), wait_(gate, step.name()) {}
    saved_acquire(const saved_acquire&) = delete;
    ~saved_acquire() { step_.end_wait(); }

    bool suspend(promise_base& caller) {
        step_.begin_wait(step_form::queue, &wait_, *this);
        return step_.join_queue(wait_, caller);
    }

    hold resume() { return wait_.resume(); }

private:
    std::optional<nlohmann::json> write_result(counted*) const override { return std::nullopt; }

    journal_step& step_;
    acquire_wait wait_;
};

task<hold> run_acquire(step_request request, ref<gate_state> gate) {
    journal_step step{std::move(request)};
    const bool is_known = co_await in_place<journal_step>{step};
    const ref<gate_asset> asset{new gate_asset{*gate}};
    hold lent{ref<counted>{new lent_turn{asset}}};
    step.attach(*asset);
    if (is_known) {
        asset->turn = gate->block_unwatched(step.name());
        step.replay<void>();
    } else {
        saved_acquire wait{step, *gate};
        asset->turn = co_await in_place<saved_acquire>{wait};
        step.finish(std::nullopt);
    }
    co_return std::move(lent);
}

} // namespace

task<hold> make_acquire(step_request request, ref<gate_state> gate) {
    return hide("step", run_acquire(std::move(request), std::move(gate)));
}

bool frame_waiter::suspend(promise_base& caller) noexcept {
    runtime_ = caller.runtime;
    return !begin(caller) || block_until_next_tick();
}

tick_info frame_waiter::resume() const noexcept {
    return {runtime_->frame, waiting().scope->last_delta()};
}

step_form form_of_task(const promise_base& work) noexcept {
    const std::string_view label = work.is_hidden && work.function ? work.function : "";
    if (label == "until") return step_form::condition;
    return label == "run" ? step_form::call : step_form::other;
}

void journal_step::begin_wait(step_form form, waiter* wait, const step_probe& probe) {
    const bool starts_again = form == step_form::other || form == step_form::call;
    if (starts_again && is_resumed_ && rank_.group == replay_rank::phase::restarted && !is_restartable_)
        run().note_restart(*this);
    // A script that has cancelled itself stops at this wait, before it has entered it.
    if (is_cancelled(waiting())) return;
    form_ = form;
    wait_ = wait;
    probe_ = &probe;
    if (form == step_form::other) return;
    // The scheduler asks nobody about `never`, so that must not leave a permit behind.
    if (form != step_form::never) run().permit_wait();
    if (!is_resumed_) return;

    replay_queue& queue = run().queue();
    const bool time_has_passed = !queue.is_loading() && !is_flushing(waiting());
    if (form == step_form::condition && !time_has_passed) skip_next_test(waiting());
    if (form == step_form::frame && time_has_passed) record_->resumes = resumption::ready;
    if (form == step_form::queue || record_->resumes == resumption::ready) queue.settle_later(*this);
    if (form == step_form::call && record_->resumes == resumption::calling && queue.is_loading())
        queue.start_callee_later(*this);
    if (form == step_form::call && record_->resumes == resumption::unstarted && !queue.is_loading() &&
        record_->inner && !time_has_passed) {
        record_->inner->starts_late = true;
        queue.settle_later(*this);
    }
}

void journal_step::watch_callee() {
    const callee_view callee = callee_of(waiting());
    if (callee.home && run().game()) attach(*new scope_asset{callee.home});
}

void journal_step::end_wait() noexcept {
    // A single journal can be saved after its script is cancelled, and must not lose a value that had come.
    if (record_ && form_ == step_form::signal && !run().game() && is_cancelled(waiting()) &&
        !wait_->is_linked())
        static_cast<void>(exception_from([&] {
            if (wait_->poll() == verdict::resume) note_result(nullptr);
        }));
    wait_ = nullptr;
    probe_ = nullptr;
}

bool journal_step::join_queue(queue_waiter& wait, promise_base& caller) {
    return is_resumed_ ? wait.reenter(caller, record_->resumes == resumption::ready) : wait.suspend(caller);
}

void journal_step::watch_gate(gate_state& gate) {
    attach(*new gate_asset{gate});
}

step_progress* journal_step::progress() const noexcept {
    return record_ ? record_->progress.get() : nullptr;
}

void journal_step::begin_timed(const saved_animation* shown) noexcept {
    animation_ = shown;
    run().permit_wait();
}

countdown journal_step::plan(length time) {
    take_up();
    if (const step_progress* saved = progress()) {
        set_credit(waiting(), {});
        if (saved->due && !is_behind()) run().queue().settle_later(*this);
        return clock_.emplace(waiting(), saved->total, saved->left - lag_);
    }
    const std::optional<frame_time> total = measure(time, rate_of(waiting()));
    record_->progress = std::make_unique<step_progress>();
    record_->progress->total = total;
    return clock_.emplace(waiting(), total);
}

bool journal_step::may_repeat() noexcept {
    game_context* game = run().game();
    if (!game || !game->loader || request_.kind != step_kind::animate) return true;
    game->has_repeated = true;
    return game->repeats_calls;
}

void journal_step::settle() noexcept {
    if (form_ == step_form::call) {
        if (record_->inner) record_->inner->starts_late = false;
    } else if (form_ == step_form::queue) {
        static_cast<queue_waiter&>(*wait_).settle();
    } else if (waiter* wait = waiting().wait) {
        // That is this step itself, if it has not been let go yet.
        record_ && record_->abandoned ? wait->abandon() : wait->wake();
    }
}

void journal_step::note_state() {
    if (is_timed(request_.kind)) return note_time_left();
    if (!probe_) return; // it is as it was loaded
    const bool was_ready = settling_.is_linked() && record_->resumes == resumption::ready;
    switch (form_) {
    case step_form::other:
        record_->resumes = resumption::restarts;
        record_->starts_over = waited_in_ != nullptr;
        break;
    case step_form::never: record_->resumes = resumption::waiting; break;
    case step_form::signal: note_signal(); break;
    case step_form::call: note_callee(); break;
    case step_form::queue:
        record_->resumes =
            static_cast<queue_waiter&>(*wait_).has_claim() ? resumption::ready : resumption::waiting;
        break;
    case step_form::condition:
    case step_form::frame:
        record_->resumes = was_ready || is_due(waiting()) ? resumption::ready : resumption::waiting;
        break;
    }
}

void journal_step::note_time_left() noexcept {
    if (!clock_) return;
    step_progress& noted = *record_->progress;
    noted.left = clock_->left(waiting()).value_or(frame_time{});
    if (animation_) noted.shown = animation_->shown();
    const bool is_ready = is_due(waiting());
    // A pause may delay its turn, but what it overshot was fixed in the tick in which it ended.
    const std::optional<frame_time> credit = animation_ ? animation_->fixed_credit()
                                             : is_ready ? std::optional{waiting().time()}
                                                        : std::nullopt;
    if (credit) noted.left = frame_time{} - *credit;
    noted.due = animation_ && (is_ready || settling_.is_linked());
}

void journal_step::note_signal() {
    record_->resumes = resumption::waiting;
    if (!is_due(waiting())) return;
    record_->abandoned = wait_->poll() == verdict::abandon;
    note_result(nullptr);
}

void journal_step::note_callee() {
    const callee_view callee = callee_of(waiting());
    if (callee.state == script_state::running) {
        watch_callee();
        const bool is_late = !callee.has_started || (record_->inner && record_->inner->starts_late);
        record_->resumes = is_late ? resumption::unstarted : resumption::calling;
        if (waited_in_) {
            record_->resumes = resumption::restarts;
            record_->starts_over = true;
        }
        return;
    }
    // A host may destroy a scope, then save, and load into a new one: a single journal keeps the callee's
    // place.
    if (callee.state == script_state::cancelled && !run().game()) return;
    record_->asset = {};
    record_->asset_state.reset();
    if (callee.error) record_->error = std::make_unique<saved_error>(run().errors().describe(callee.error));
    record_->abandoned = !callee.error && callee.state != script_state::finished;
    note_result(callee.result);
}

/// A result that cannot be saved is the error that it will be in the step's turn.
void journal_step::note_result(counted* parcel) {
    record_->resumes = resumption::done;
    if (record_->abandoned || record_->error) return;
    try {
        record_->result = probe_->write_result(parcel);
    } catch (const journal_error&) {
        record_->error = std::make_unique<saved_error>(run().errors().describe(std::current_exception()));
    }
}

} // namespace coframe::detail
