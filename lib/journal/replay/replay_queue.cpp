#include "replay_queue.hpp"

#include "journal_run.hpp"

#include <coframe/detail/scheduler/strand_queries.hpp>

namespace coframe::detail {

void replay_queue::add(journal_run& run) noexcept {
    run.begin_catching_up();
    catching_up_.push_back(run);
}

void replay_queue::hold(journal_step& step) noexcept {
    if (step.run_.is_catching_up()) catching_up_.push_back(step.run_);
    file(step);
    if (!is_loading_ && !is_running_) request(step.runner_);
}

void replay_queue::file(journal_step& step) noexcept {
    COFRAME_ASSERT(step.place_ == journal_step::place::outside);
    if (step.has_lost()) {
        step.place_ = journal_step::place::beaten;
        if (step.kind_ != record_kind::call) ++step.owner().steps_beaten;
        return beaten_.push_back(step);
    }
    if (step.record_) return hold_at(step, step.rank());
    hold_at(step, {step.is_passing_ ? phase::replayed : phase::unrecorded});
    if (step.is_passing_) return;
    // Only a name can find a record on another track, and only a flat tree lacks those of some losers.
    if (!step.label_ && !step.owner().loaded->is_flat) step.run_.note_new_step(step.track_, step.name());
    (step.label_ ? unmatched_ : new_steps_).push_back(step);
}

void replay_queue::hold_at(journal_step& step, replay_rank rank) noexcept {
    step.rank_ = rank;
    step.rank_.arrival = ++arrivals_;
    step.place_ = journal_step::place::queued;
    held_.push(step);
    if (!is_loading_ && !is_running_) request(step.runner_);
}

journal_step& replay_queue::pop() noexcept {
    journal_step& step = *held_.top();
    leave(step);
    return step;
}

void replay_queue::leave(journal_step& step) noexcept {
    using place = journal_step::place;
    const place was = std::exchange(step.place_, place::outside);
    step.link<in_queue>::unlink();
    if (was == place::queued) held_.erase(step);
    if (was == place::beaten && step.kind_ != record_kind::call) --step.owner().steps_beaten;
}

void replay_queue::settle_later(journal_step& step) noexcept {
    COFRAME_ASSERT(step.place_ == journal_step::place::outside);
    step.place_ = journal_step::place::unsettled;
    unsettled_.push_back(step);
    if (!is_loading_ && !is_running_) request(step.runner_);
}

void replay_queue::look_at_losers(const strand& runner) noexcept {
    if (!is_loading_ && !is_running_) request(runner);
}

/// When no finished step is left to replay, a step that has no record on its own track may take another's.
void replay_queue::match_moved_steps() noexcept {
    if (held_.empty() || held_.top()->rank_.group == phase::replayed) return;
    while (journal_step* step = unmatched_.front()) {
        const bool is_patch = step->kind_ == record_kind::patched;
        // Without memory it counts as new.
        static_cast<void>(exception_from([&] {
            step->record_ = step->owner().loaded->claim_anywhere(step->track_, step->name(), is_patch);
        }));
        if (!step->record_ && !is_patch) {
            new_steps_.push_back(*step);
            continue;
        }
        leave(*step);
        // A new patch has recorded steps behind it.
        step->record_ ? file(*step) : hold_at(*step, {phase::replayed});
    }
}

void replay_queue::run_until(phase group, std::uint64_t moment) noexcept {
    for (match_moved_steps(); !held_.empty(); match_moved_steps()) {
        const replay_rank next = held_.top()->rank_;
        if (next.group > group || (next.group == group && next.moment >= moment)) return;
        journal_step& step = pop();
        if (step.is_passing_ && !step.run_.may_pass_length()) {
            step.is_passing_ = false;
            file(step);
            continue;
        }
        if (step.record_ && step.record_->place == record::standing::claimed && step.record_->has_ended())
            step.owner().loaded->latest_replayed = next.moment;
        strand& runner = step.runner_;
        const bool takes_turn = step.takes_turn_when_released();
        step.release();
        if (takes_turn && is_due(runner)) resume_now(runner);
    }
}

void replay_queue::restart() noexcept {
    new_steps_.for_each([&](journal_step& step) {
        const std::uint64_t moment = step.owner().loaded->dropped_restart;
        if (moment == 0) return step.run_.note_new_step(step.track_, step.name());
        leave(step);
        hold_at(step, {phase::restarted, moment});
    });
    has_restarted_ = true;
    run_until(phase::unrecorded);
}

/// Losers whose winner is no longer in the script would wait for ever, so they run as new steps.
void replay_queue::release_lone_losers() noexcept {
    list<journal_step, in_queue> alone;
    beaten_.for_each([&](journal_step& loser) {
        if (loser.owner().steps_beaten == loser.owner().steps_here) alone.push_back(loser);
    });
    while (journal_step* step = alone.front()) {
        leave(*step);
        if (step->record_) step->owner().forget(*std::exchange(step->record_, nullptr));
        step->wake();
    }
}

void replay_queue::release_the_rest() noexcept {
    release_lone_losers();
    while (!held_.empty()) {
        journal_step& step = pop();
        step.is_passing_ = false;
        step.release();
    }
    while (journal_run* run = catching_up_.front()) run->stop_catching_up();
    has_restarted_ = false;
}

void replay_queue::settle() noexcept {
    while (journal_step* step = unsettled_.front()) {
        leave(*step);
        step->settle();
    }
}

void replay_queue::end_replay() noexcept {
    release_the_rest();
    is_loading_ = false;
    settle();
}

void replay_queue::on_idle() noexcept {
    if (!held_.empty()) {
        is_running_ = true;
        const ref<scope_state> home = home_of(held_.top()->runner_);
        const bool was_replaying = set_replaying(*home, true);
        run_until(phase::restarted);
        set_replaying(*home, was_replaying);
        restart();
        is_running_ = false;
    }
    release_the_rest();
    if (const journal_step* first = unsettled_.front())
        is_flushing(first->runner_) ? settler_.request_for_next_round(first->runner_) : settle();
}

} // namespace coframe::detail
