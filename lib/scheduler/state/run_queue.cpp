#include "run_queue.hpp"

namespace coframe::detail {

/// A script that has been withdrawn keeps its link for its canceller's list.
COFRAME_INLINE void run_queue::mark(script& owner) noexcept {
    if (is_skipped(scope_of(owner))) [[unlikely]] {
        table_.note_reorder();
        if (!owner.link<>::is_linked() && owner.status() != strand_status::ended)
            scope_of(owner).time_source->ready.push(owner);
        return;
    }
    const script_table::place at = table_.place_of(owner);
    table_.set_ready(at, at.bit());
}

COFRAME_INLINE void run_queue::unmark(script& owner) noexcept {
    const script_table::place at = table_.place_of(owner);
    at.in.ready &= ~at.bit();
    if (is_skipped(scope_of(owner)) && owner.status() != strand_status::ended) owner.link<>::unlink();
}

void run_queue::make_ready_elsewhere(strand& runner) noexcept {
    if (is_branch(runner) && runner.status() == strand_status::next_tick)
        as_branch(runner).set_deadline(for_ever);
    runner.unlink();
    runner.become(strand_status::ready);
    script& owner = owner_of(runner);
    if (&owner != &runner) join_of(owner).ready.push(as_branch(runner));
    mark(owner);
}

void run_queue::dequeue(strand& runner) noexcept {
    COFRAME_ASSERT(runner.status() == strand_status::ready);
    script& owner = owner_of(runner);
    if (&owner != &runner) join_of(owner).ready.erase(as_branch(runner));
    if (&owner == &runner || join_of(owner).ready.empty()) unmark(owner);
}

std::size_t run_queue::make_neighbours_ready(std::span<strand* const> runners) noexcept {
    const auto is_blocked_script = [&](const strand& runner) {
        return runner.status() == strand_status::blocked && !is_branch(runner) && !runner.is_linked() &&
               !is_skipped(scope_of(runner));
    };
    if (!is_blocked_script(*runners.front())) return 0;
    const script_table::place first = table_.place_of(owner_of(*runners.front()));

    std::uint64_t bits = 0;
    std::size_t count = 0;
    for (strand* runner : runners) {
        if (!is_blocked_script(*runner) || runner->slot / script_table::page_size != first.number) break;
        const script_table::place at{first.in, first.number, runner->slot % script_table::page_size};
        at.turn().target = runner->leaf;
        runner->become(strand_status::ready);
        bits |= at.bit();
        ++count;
    }
    table_.set_ready(first, bits);
    return count;
}

void run_queue::follow_scope(script& owner) noexcept {
    const bool has_ready_strand =
        owner.has_branches ? !join_of(owner).ready.empty() : owner.status() == strand_status::ready;
    if (!has_ready_strand || owner.status() == strand_status::ended) return;
    owner.link<>::unlink();
    unmark(owner);
    mark(owner);
}

void run_queue::take_out(strand& runner) noexcept {
    dequeue(runner);
    runner.become(strand_status::idle);
}

strand& run_queue::take_next_branch(script& owner) noexcept {
    branch& next = join_of(owner).ready.first();
    take_out(next);
    return next;
}

strand* run_queue::take_next(timeline& skipped) noexcept {
    strand* first = skipped.ready.first();
    if (!first) return nullptr;
    if (first->has_branches) return &take_next_branch(owner_of(*first));
    first->unlink();
    first->become(strand_status::idle);
    return first;
}

COFRAME_INLINE void run_queue::file(strand& sleeper, frame_time left) noexcept {
    scope_state& home = scope_of(sleeper);
    if (home.stands_still()) return home.parked.push_back(sleeper);
    home.time_source->file(sleeper, home.source_time_after(left));
}

void run_queue::put_to_sleep(strand& runner, frame_time left) noexcept {
    main_timeline_.fit(table_.size() + branch_count_);
    runner.become(strand_status::sleeping);
    runner.set_time(runner.scope->now() + left);
    file(runner, left);
}

void run_queue::look_at_sleeper(strand& sleeper) noexcept {
    COFRAME_ASSERT(sleeper.status() == strand_status::sleeping && sleeper.time() != for_ever);
    const frame_time now = sleeper.scope->now();
    const frame_time left = sleeper.time() - now;
    if (!left.is_used_up()) return file(sleeper, left);
    if (is_branch(sleeper)) as_branch(sleeper).set_deadline(sleeper.time());
    sleeper.set_time(now - sleeper.time());
    make_ready(sleeper);
    prefetch_frame(sleeper.leaf);
}

void run_queue::begin_tick(timeline& ticks, frame_time elapsed, double seconds) noexcept {
    while (scope_state* home = sped_up_scopes_.pop_front())
        home->for_each_started([&](script& owner) {
            for (strand* runner = &owner; runner; runner = next_strand(*runner))
                if (has_deadline(*runner)) look_at_sleeper(*runner);
        });
    ticks.count_tick(elapsed, seconds);
    ticks.hand_out([&](strand& sleeper) { look_at_sleeper(sleeper); });
    while (strand* runner = ticks.next_tick.front()) {
        if (scope_of(*runner).is_paused && !(runner->wait && runner->wait->guards_branches()))
            scope_of(*runner).parked.push_back(*runner);
        else
            make_ready(*runner);
    }
}

} // namespace coframe::detail
