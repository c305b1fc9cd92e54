#include "replay_queue.hpp"

#include "../records/journal_state.hpp"

#include <tuple>

namespace coframe::detail {
namespace {

replay_rank rank_of(const step_record& record, bool is_loader) noexcept {
    using phase = replay_rank::phase;
    if (record.finished || record.inner || record.is_call()) return {phase::replayed, 0, record.moment};
    if (record.progress) return {phase::timed, 0, record.moment};
    const bool restarts = is_loader && record.resumes == resumption::restarts;
    return {restarts ? phase::restarted : phase::reentered, 0, record.moment};
}

} // namespace

bool journal_step::precedes(const journal_step& other) const noexcept {
    const auto key = [](const replay_rank& rank) {
        return std::tie(rank.group, rank.major_order, rank.minor_order);
    };
    return key(rank_) < key(other.rank_);
}

void replay_queue::leave_scheduler() noexcept {
    unlink();
    catching_up_in_ = {};
}

void replay_queue::hold(journal_step& step) noexcept {
    const strand& runner = step.waiting();
    step.queue_ = this;
    file(step);
    if (!step.record_) unmatched_.push_back(step);
    if (is_loader_) return;
    if (!catching_up_in_) {
        catching_up_in_ = home_of(runner);
        catching_up_pace_ = runner.scope;
        catching_up_since_ = local_time(runner);
        has_given_way_ = false;
    }
    arm(runner);
}

void replay_queue::file(journal_step& step) noexcept {
    if (step.record_ && step.record_->lost) {
        step.place_ = journal_step::place::beaten;
        ++step.request_.book->steps_beaten;
        return beaten_.push_back(step);
    }
    step.rank_ = step.record_ ? rank_of(*step.record_, is_loader_)
                              : replay_rank{phase::unrecorded, -rounds_, ++arrivals_};
    enqueue(step);
}

void replay_queue::enqueue(journal_step& step) noexcept {
    step.place_ = journal_step::place::queued;
    held_.push(step);
}

journal_step& replay_queue::pop() noexcept {
    journal_step& step = *held_.top();
    held_.erase(step);
    step.unlink();
    step.place_ = journal_step::place::outside;
    return step;
}

void replay_queue::leave(journal_step& step) noexcept {
    using place = journal_step::place;
    const place was = std::exchange(step.place_, place::outside);
    if (was == place::outside) return;
    step.unlink();
    if (was == place::queued) held_.erase(step);
    if (was == place::beaten) --step.request_.book->steps_beaten;
    if (was == place::woken) {
        --woken_;
        const auto found = blockers_.find(step.waiting().scope);
        if (found != blockers_.end() && found->second == &step) blockers_.erase(found);
    }
    while (waiter* next = step.behind_.pop_front()) enqueue(static_cast<journal_step&>(*next));
    if (!is_loader_) arm(step.waiting());
}

/// When no finished step is left to replay, a step that has no record in its own arm may take another's.
void replay_queue::match_moved_steps() noexcept {
    if (held_.empty() || held_.top()->rank_.group == phase::replayed) return;
    while (waiter* next = unmatched_.pop_front()) {
        auto& step = static_cast<journal_step&>(*next);
        // Without memory it counts as new.
        static_cast<void>(exception_from(
            [&] { step.record_ = step.request_.book->claim_anywhere(step.request_, step.arm_number()); }));
        if (!step.record_ && step.request_.kind != step_kind::patched) {
            new_steps_.push_back(step);
            continue;
        }
        held_.erase(step);
        step.rank_ = {phase::replayed, 0, 0}; // a new patch has recorded steps behind it
        step.record_ ? file(step) : enqueue(step);
    }
}

void replay_queue::on_idle() noexcept {
    ++rounds_;
    match_moved_steps();
    // Other journals replay their finished steps first, and so take back the holds that this one waits for.
    if (holds_any() && held_.top()->rank_.group != phase::replayed && !std::exchange(has_given_way_, true))
        return arm(held_.top()->waiting());
    if (release_some() || (woken_ == 0 && release_lone_losers())) return;
    if (woken_ == 0) catching_up_in_ = {};
    if (unsettled_.empty()) return;
    const strand& runner = unsettled_.front()->step->waiting();
    is_flushing(runner) ? settler_.arm_for_next_round(runner) : settle();
}

bool replay_queue::release_some() noexcept {
    list<waiter> batch;
    while (holds_any()) {
        const bool timed = held_.top()->rank_.group == phase::timed;
        if (!batch.empty() && !timed) break;
        journal_step& next = pop();
        if (const auto blocker = blockers_.find(next.waiting().scope); blocker != blockers_.end()) {
            next.place_ = journal_step::place::behind;
            blocker->second->behind_.push_back(next);
        } else if (next.take_up_as_ready()) {
            settle_later(next);
        } else {
            batch.push_back(next);
            if (!timed) break;
        }
    }
    const bool any = !batch.empty();
    while (waiter* released = batch.pop_front()) {
        auto& step = static_cast<journal_step&>(*released);
        step.place_ = journal_step::place::woken;
        ++woken_;
        // Without memory, later steps of a paused scope do not wait for this one.
        static_cast<void>(exception_from([&] { blockers_.emplace(step.waiting().scope, &step); }));
        step.record_&& step.record_->abandoned ? step.abandon() : step.wake();
        // If its scope is paused its turn does not come, and the steps of other scopes must not wait for it.
        arm_first(step.waiting());
    }
    return any;
}

/// Losers whose winner is no longer in the script would wait for ever, so they run as new steps.
bool replay_queue::release_lone_losers() noexcept {
    list<waiter> alone;
    beaten_.for_each([&](waiter& loser) {
        const journal_state& book = *static_cast<journal_step&>(loser).request_.book;
        if (book.steps_beaten == book.steps_here) alone.push_back(loser);
    });
    const bool any = !alone.empty();
    while (waiter* loser = alone.front()) {
        auto& step = static_cast<journal_step&>(*loser);
        leave(step);
        step.request_.book->forget(*std::exchange(step.record_, nullptr));
        step.wake();
    }
    return any;
}

void replay_queue::settle_later(journal_step& step) noexcept {
    step.settling_.step = &step;
    unsettled_.push_back(step.settling_);
    if (!is_loader_) arm(step.waiting());
}

void replay_queue::settle() noexcept {
    while (const journal_step::settling* next = unsettled_.pop_front()) next->step->settle();
}

frame_time replay_queue::lag_of(const strand& runner) const noexcept {
    if (!catching_up_in_ || runner.scope != catching_up_pace_) return {};
    return local_time(runner) - catching_up_since_;
}

std::optional<replay_rank> replay_queue::next_rank() noexcept {
    match_moved_steps();
    return holds_any() ? std::optional{held_.top()->rank_} : std::nullopt;
}

void replay_queue::run_next() noexcept {
    journal_step& step = pop();
    if (step.take_up_as_ready()) return settle_later(step);
    step.record_&& step.record_->abandoned ? step.abandon() : step.wake();
    resume_now(step.waiting());

    // The loader's pause keeps a callee from starting by itself.
    while (const journal_step::settling* next = callers_.pop_front()) {
        journal_step& caller = *next->step;
        static_cast<void>(exception_from([&] { caller.watch_callee(); })); // else its pace is not compared
        start_now(*callee_of(caller.waiting()).record);
    }
}

void replay_queue::start_callee_later(journal_step& step) noexcept {
    step.settling_.step = &step;
    callers_.push_back(step.settling_);
}

void replay_queue::finish_loading() noexcept {
    static_cast<void>(release_lone_losers());
    while (holds_any()) {
        journal_step& step = pop();
        step.queue_ = nullptr;
        step.wake();
    }
    // Losers go on waiting in their own journal's queue.
    while (waiter* loser = beaten_.front()) {
        auto& step = static_cast<journal_step&>(*loser);
        leave(step);
        step.queue_ = &step.run().queue();
        COFRAME_ASSERT(step.queue_ != this);
        step.queue_->file(step);
    }
    settle();
}

} // namespace coframe::detail
