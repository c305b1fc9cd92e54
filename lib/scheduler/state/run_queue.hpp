#pragma once

#include "scope_state.hpp"
#include "script_table.hpp"
#include "timeline.hpp"

#include <cstddef>
#include <cstdint>
#include <span>

namespace coframe::detail {

/// Knows when each strand in the *general form* is to run, and in which order. It runs none of them. Such a
/// strand is in a timeline's lists, in a waiter's source, or ready.
///
/// Order has two levels. Scripts with a ready strand are marked in the table, or in a skip's queue, and a
/// script's ready branches are in its outermost join. The queue relies on being given no strand that is in
/// the lane, of which it knows nothing.
class run_queue {
public:
    run_queue() noexcept = default;
    run_queue(const run_queue&) = delete;

    [[nodiscard]] script_table& table() noexcept { return table_; }
    [[nodiscard]] const script_table& table() const noexcept { return table_; }
    [[nodiscard]] timeline& main_timeline() noexcept { return main_timeline_; }
    [[nodiscard]] const timeline& main_timeline() const noexcept { return main_timeline_; }

    [[nodiscard]] bool is_skipped(const scope_state& home) const noexcept {
        return home.time_source != &main_timeline_;
    }

    /// It counts the branches of all the scripts, to size the timing wheel.
    [[nodiscard]] std::size_t branch_count() const noexcept { return branch_count_; }
    void add_branches(std::size_t count) noexcept { branch_count_ += count; }
    void remove_branches(std::size_t count) noexcept { branch_count_ -= count; }

    void make_ready(strand& runner) noexcept {
        COFRAME_ASSERT(!runner.is_in_lane());
        if (is_branch(runner) || is_skipped(scope_of(runner))) return make_ready_elsewhere(runner);
        runner.unlink();
        runner.become(strand_status::ready);
        const script_table::place at = table_.place_of(static_cast<script&>(runner));
        at.turn().target = runner.leaf;
        table_.set_ready(at, at.bit());
    }

    /// The same for the first few, as long as they are blocked scripts that share a page of the table. Gives
    /// how many that is, which may be 0.
    [[nodiscard]] std::size_t make_neighbours_ready(std::span<strand* const> runners) noexcept;

    /// For a script whose scope has moved to another timeline.
    void follow_scope(script& owner) noexcept;

    static void wait_for_next_tick(strand& runner) noexcept {
        runner.become(strand_status::next_tick);
        scope_of(runner).time_source->next_tick.push_back(runner);
    }

    void put_to_sleep(strand& runner, frame_time left) noexcept;

    /// Makes a sleeper ready if its deadline has come, and otherwise files it.
    void look_at_sleeper(strand& sleeper) noexcept;

    /// For a scope whose sleepers are filed too late for its new speed. The next tick sees to them once.
    void note_speed_up(scope_state& home) noexcept { sped_up_scopes_.push_back(home); }

    /// Takes a strand out of everything that could make it run. Its branches are left as they are.
    void withdraw(strand& runner) noexcept {
        runner.status() == strand_status::ready ? dequeue(runner) : runner.unlink();
        runner.become(strand_status::ended);
    }

    /// Counts a tick of that timeline, and makes ready all that is due in it.
    void begin_tick(timeline& ticks, frame_time elapsed, double seconds) noexcept;

    /// For a script whose `ready` bit is set: takes out the strand that is to run, which is then idle.
    [[nodiscard]] strand& take_next(script& owner, const script_table::place& at) noexcept {
        if (owner.has_branches) return take_next_branch(owner);
        at.in.ready &= ~at.bit();
        owner.become(strand_status::idle);
        return owner;
    }

    /// The same for a skip. Null if none is ready.
    [[nodiscard]] strand* take_next(timeline& skipped) noexcept;

    /// The same for any strand that is ready, out of its turn.
    void take_out(strand& runner) noexcept;

private:
    void make_ready_elsewhere(strand& runner) noexcept;
    void dequeue(strand& runner) noexcept;
    void mark(script& owner) noexcept;
    void unmark(script& owner) noexcept;
    static void file(strand& sleeper, frame_time left) noexcept;
    [[nodiscard]] strand& take_next_branch(script& owner) noexcept;

    script_table table_;
    std::size_t branch_count_ = 0;
    list<scope_state, sped_up> sped_up_scopes_;
    timeline main_timeline_;
};

} // namespace coframe::detail
