#pragma once

#include "../state/run_queue.hpp"
#include "prefetcher.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace coframe::detail {

class lane;

/// What the lane needs done in the general form, when a turn does more than wait in the same way again.
template <class T>
concept general_turns = requires(T turns, script& runner, waiter& wait, waiter::verdict answer) {
    { turns.running() } -> std::same_as<execution&>;
    { turns.table() } -> std::same_as<script_table&>;
    { turns.own_lane() } -> std::same_as<lane&>;
    turns.count_call(runner);  // it has awaited a task
    turns.admits_wait(runner); // counts a wait, and is false past the limit
    turns.ask(wait);
    turns.keep_exception();               // in a handler: its waiter has thrown
    turns.follow(runner);                 // it has given control back
    turns.follow_verdict(runner, answer); // its waiter has answered
};

/// Strands that will run again soon wait here: as a bit in the table, and an entry that says what to call. If
/// one then waits in the same way again, next to nothing is written. Any strand can be given the general form
/// at any moment, and nothing but the speed depends on which form it is in.
///
/// A script has one entry, for a nap, for a signal or for all of its strands that run in each tick. The lane
/// looks at no scope and tells no observer, and the running strand's record is not kept up to date. It relies
/// on
///
/// - interrupt() coming before anything changes the running strand, which `enter` in engine.hpp sees to;
/// - evict() for each script in a scope's `in_lane`, before that scope's time changes its pace.
class lane {
public:
    lane(execution& running, run_queue& queue) noexcept : running_(running), queue_(queue) {}
    lane(const lane&) = delete;

    /// Whether waits that begin from now on may use it.
    void set_open(bool wanted) noexcept;

    /// These two are for a strand that has just run. False if it has to wait in the general form.
    [[nodiscard]] bool take_for_each_tick(script& owner, strand& runner) noexcept;

    [[nodiscard]] bool take_for_nap(script& owner, strand& runner, frame_time left) noexcept {
        const std::size_t ticks = nap_length(left);
        return ticks != 0 && start_nap(owner, runner, left, ticks);
    }

    /// For a script with no branches that a signal has woken, and that is blocked again. If that is on a
    /// lane_signal, it may listen here from now on.
    void take_listener(script& owner, lane_signal& signal) noexcept;

    /// If the running strand is in the lane, it leaves, and its turn goes on in the general form.
    void interrupt() noexcept {
        if (running_.current && running_.current->is_in_lane()) evict_running();
    }

    /// Gives all of a script's strands the general form. None may be running from the lane.
    void evict(script& owner) noexcept;

    /// For a strand that is in the lane and is not running. It never runs again.
    void withdraw(strand& runner) noexcept;

    /// Comes before the queue counts a tick of the scheduler. `delta` is the tick's seconds at speed 1.
    void begin_tick(bool is_one_frame, float delta) noexcept;

    /// For a page whose next turn is in the lane: takes that, and those after it, up to one that needs the
    /// general form or until the table is reordered. It is in lane_turns.hpp.
    template <general_turns General>
    static void run(script_table::page& page, prefetcher ahead, General general) noexcept;

    /// These two are for a strand that is in the lane.
    [[nodiscard]] bool is_due(const strand& runner) const noexcept;

    /// Empty unless it naps, and its nap is not over.
    [[nodiscard]] std::optional<frame_time> nap_left(const strand& runner) const noexcept;

    /// Whether a script's entry and bits say what its strands wait for.
    [[nodiscard]] bool is_consistent(script& owner) const noexcept;

private:
    using place = script_table::place;

    /// For a strand in a plain scope with that much left to sleep: how many ticks it may nap for, or else 0.
    [[nodiscard]] static std::size_t nap_length(frame_time left) noexcept {
        const std::uint64_t ticks = left.ticks_to_use_up();
        return ticks < script_table::nap_sets ? static_cast<std::size_t>(ticks) : 0;
    }

    [[nodiscard]] static std::size_t nap_set_in(const execution& running, std::size_t ticks) noexcept {
        return static_cast<std::size_t>((running.frame + ticks) % script_table::nap_sets);
    }

    /// Gives the strand the credit that it will wake with, and says which kind of nap that calls for.
    [[nodiscard]] static lane_turn prepare_nap(strand& runner, frame_time left, std::size_t ticks) noexcept {
        const frame_time credit = frame_time{static_cast<std::int64_t>(ticks), 0} - left;
        runner.set_time(credit);
        return credit == frame_time{} ? lane_turn::nap : lane_turn::credited_nap;
    }

    [[nodiscard]] place place_of(const script& owner) const noexcept {
        return queue_.table().place_of(owner);
    }

    [[nodiscard]] bool start_nap(script& owner, strand& runner, frame_time left, std::size_t ticks) noexcept;
    [[nodiscard]] frame_time time_to_wake(const strand& napper, const place& at) const noexcept;
    bool describe_ticking_script(script& owner) noexcept;
    void add_ticking_branch(script& owner, branch& runner) noexcept;
    void evict_running() noexcept;
    void evict_running_branch(script& owner, strand& runner) noexcept;
    void evict_ticking(strand& runner, bool is_due) noexcept;
    static void describe_branches(script& owner, const place& at) noexcept;
    static void clear_entry(script& owner, const place& at) noexcept;
    static void sort_ticking(join& outermost) noexcept;

    template <class General>
    class turns;

    execution& running_;
    run_queue& queue_;
    float delta_ = 0;
    bool is_open_ = true;
    bool may_nap_ = true; // it is open, and the last tick was one frame long
};

} // namespace coframe::detail
