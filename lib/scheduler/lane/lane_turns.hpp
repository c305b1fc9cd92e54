#pragma once

#include "lane.hpp"
#include "turn_function.hpp"

#include <coframe/detail/support/errors.hpp>

#include <utility>

namespace coframe::detail {

/// Takes turns in the lane. A turn is *quiet* if the strand waits as it did before, and the table has not
/// changed. All other turns are finished apart, so that the loop can keep its variables in registers.
template <class General>
class lane::turns {
public:
    using page = script_table::page;

    explicit turns(General general) noexcept : general_(general) {}

    COFRAME_INLINE void run(page& in, prefetcher ahead) const noexcept {
        const std::uint64_t before_general = (in.ready - 1) & ~in.ready;
        do {
            table().forget_changes();
            running().delta = own().delta_;
            run_until_change(in, before_general, ahead);
        } while (!table().is_reordered() && (in.due & before_general) != 0);
        running().current = nullptr;
    }

private:
    // All three lie behind the one pointer in `general_`.
    [[nodiscard]] execution& running() const noexcept { return general_.running(); }
    [[nodiscard]] lane& own() const noexcept { return general_.own_lane(); }
    [[nodiscard]] script_table& table() const noexcept { return general_.table(); }

    /// In a mixed crowd the processor guesses wrongly at most calls. So polls and coroutines are called
    /// alike, which leaves it one guess for each turn, and each function is loaded a turn early.
    COFRAME_INLINE void run_until_change(page& in, std::uint64_t allowed, prefetcher ahead) const noexcept {
        std::uint64_t due = in.due;
        std::size_t next = bit_tree::lowest(due);
        turn_function next_function = function_of(in.entries[next], in.kinds[next]);
        do {
            const std::size_t index = next;
            const turn_function function = next_function;
            ahead.add_target(index);
            in.due = due &= due - 1;
            if (due != 0) [[likely]] {
                next = bit_tree::lowest(due);
                next_function = function_of(in.entries[next], in.kinds[next]);
            }
            if (in.kinds[index] > lane_turn::pair) [[unlikely]] {
                run_strands(*this, in, index, ahead);
            } else {
                call(function, in.entries[index]);
                if (table().is_unchanged() && in.kinds[index] == lane_turn::direct) [[likely]] {
                    if (running().reason == yield_reason::next_frame) [[likely]]
                        continue;
                    finish_direct(*this, in, index, ahead);
                } else {
                    if (table().is_unchanged() && is_quiet(in, index, ahead)) continue;
                    finish(*this, in, index, ahead);
                }
            }
            if (!table().is_unchanged()) return;
        } while ((due & allowed) != 0);
    }

    /// An exception from a waiter ends its wait.
#if defined(__clang__)
    __attribute__((no_sanitize("function", "cfi-icall")))
#endif
    COFRAME_INLINE void
    call(turn_function function, script_table::entry turn) const noexcept {
        running().current = turn.runner;
        running().reason = yield_reason::next_frame;
#if COFRAME_HAS_EXCEPTIONS
        try {
            function(turn.target);
        } catch (...) {
            general_.keep_exception();
            running().reason = yield_reason::wait_over;
        }
#else
        function(turn.target);
#endif
    }

    /// For the other kinds, after a call that has left the table as it was: does the little that a quiet turn
    /// needs.
    COFRAME_INLINE bool is_quiet(page& in, std::size_t index, prefetcher ahead) const noexcept {
        const lane_turn kind = in.kinds[index];

        if (kind == lane_turn::nap)
            return running().reason == yield_reason::sleeps && naps_whole_frames(in, index);
        if (kind == lane_turn::credited_nap) {
            ahead.add_strand(index);
            return running().reason == yield_reason::sleeps && naps_again(in, index);
        }
        if (kind == lane_turn::listen) {
            ahead.add_record(index);
            return running().reason == yield_reason::listens && listens_again(in, index);
        }
        ahead.add_second(index);
        return running().reason == yield_reason::next_frame && is_second_quiet(in, index);
    }

    COFRAME_INLINE bool is_second_quiet(page& in, std::size_t index) const noexcept {
        const script_table::entry right = in.seconds->entries[index];
        call(function_of(right, lane_turn::pair), right);
        return running().reason == yield_reason::next_frame && table().is_unchanged();
    }

    /// Has the running strand nap again, for execution::sleep_time. False if that is too short or too long.
    COFRAME_INLINE bool naps_again(page& in, std::size_t index) const noexcept {
        strand& runner = *running().current;
        const frame_time left = running().sleep_time - runner.time();
        const std::size_t ticks = nap_length(left);
        if (ticks == 0) return false;
        in.kinds[index] = prepare_nap(runner, left, ticks);
        in.nap(index, nap_set_in(running(), ticks));
        return true;
    }

    /// The same for one with no credit, if it stays so. The strand is not read.
    COFRAME_INLINE bool naps_whole_frames(page& in, std::size_t index) const noexcept {
        const auto ticks = static_cast<std::uint64_t>(running().sleep_time.frames);
        if (running().sleep_time.part != 0 || ticks - 1 >= script_table::nap_sets - 1) [[unlikely]]
            return false;
        in.nap(index, nap_set_in(running(), static_cast<std::size_t>(ticks)));
        return true;
    }

    /// Has the running script listen again, to execution::signal. False if the page has no group for that, or
    /// the script is a runaway.
    COFRAME_INLINE bool listens_again(page& in, std::size_t index) const noexcept {
        listener_group* group = in.group_for(*running().signal);
        if (!group || !general_.admits_wait(static_cast<script&>(*running().current))) [[unlikely]]
            return false;
        group->add(std::uint64_t{1} << index);
        return true;
    }

    /// What finish() comes to for the commonest kind, if the call has left the table as it was.
    COFRAME_APART static void finish_direct(turns self, page& in, std::size_t index,
                                            prefetcher ahead) noexcept {
        strand& runner = *self.running().current;
        void*& target = in.entries.targets[index];
        if (self.running().reason == yield_reason::returned) ahead.add_callers(in, index);
        self.follow_calls(runner);
        if (self.running().reason != yield_reason::next_frame || !runner.is_in_lane())
            return leave(self, runner);
        target = runner.leaf->coroutine().address();
    }

    /// Finishes a turn that began with call(). The page may be gone if the strand has left the lane.
    COFRAME_APART static void finish(turns self, page& in, std::size_t index, prefetcher ahead) noexcept {
        strand& runner = *self.running().current;
        if (self.table().is_unchanged()) ahead.add_callers(in, index);
        self.follow_calls(runner);
        if (!runner.is_in_lane()) return leave(self, runner);
        const yield_reason reason = self.running().reason;
        const lane_turn kind = in.kinds[index];
        const bool stays = is_nap(kind) ? reason == yield_reason::sleeps && self.naps_again(in, index)
                           : kind == lane_turn::listen
                               ? reason == yield_reason::listens && self.listens_again(in, index)
                               : reason == yield_reason::next_frame;
        if (!stays) return leave(self, runner);

        const bool is_second = in.entries[index].runner != &runner;
        if (kind == lane_turn::listen || !runner.wait)
            (is_second ? in.seconds->entries : in.entries).targets[index] =
                runner.leaf->coroutine().address();
        if (kind == lane_turn::pair && !is_second && self.may_walk_on(runner) &&
            !self.is_second_quiet(in, index))
            finish(self, in, index, ahead);
    }

    /// Follows the running strand through calls and returns, after which it often waits as it did before.
    COFRAME_INLINE void follow_calls(strand& runner) const noexcept {
        while (running().reason <= yield_reason::returned && runner.is_in_lane() && runner.leaf) {
            if (running().reason == yield_reason::called) {
                general_.count_call(runner);
                if (!runner.is_in_lane()) return;
            }
            running().resume(runner.leaf->coroutine());
        }
    }

    /// Has the running strand's turn go on in the general form.
    COFRAME_APART static void leave(turns self, strand& runner) noexcept {
        if (runner.is_in_lane()) self.own().evict_running();
        const yield_reason reason = self.running().reason;
        if (reason == yield_reason::wait_over) return follow_verdict(self, runner, waiter::verdict::resume);
        // A coroutine that has begun to wait on a waiter has given a reason of its own.
        if (reason == yield_reason::next_frame && runner.wait)
            return follow_verdict(self, runner, runner.wait->while_waiting());
        if (reason == yield_reason::listens) [[unlikely]] {
            waiter& wait = *std::exchange(runner.wait, nullptr);
            wait.rejoin();
            wait.begin_blocked(*runner.leaf);
        }
        self.general_.follow(runner);
    }

    COFRAME_APART static void follow_verdict(turns self, strand& runner, waiter::verdict answer) noexcept {
        self.own().interrupt();
        self.general_.follow_verdict(runner, answer);
    }

    /// For a branch that is still in the lane after its turn. False if an earlier script may have become
    /// ready, which goes before the next branch. The later branches then get the general form.
    bool may_walk_on(strand& runner) const noexcept {
        if (table().is_unchanged()) return true;
        script& owner = owner_of(runner);
        own().interrupt();
        running().current = nullptr;
        own().add_ticking_branch(owner, as_branch(runner));
        owner.busy = false;
        return false;
    }

    /// Takes a turn of a kind that reads its strands.
    COFRAME_APART static void run_strands(turns self, page& in, std::size_t index,
                                          prefetcher ahead) noexcept {
        ahead.add_strands(in, index);
        if (in.kinds[index] == lane_turn::chain)
            run_chain(self, *static_cast<join*>(in.entries[index].target));
        else if (strand& runner = *in.entries[index].runner; self.run_strand(runner) && !runner.wait)
            in.entries[index].target = runner.leaf->coroutine().address();
        self.running().delta = self.own().delta_;
    }

    COFRAME_APART static void run_chain(turns self, join& outermost) noexcept {
        if (!outermost.ticking_is_sorted) [[unlikely]]
            sort_ticking(outermost);
        strand* runner = outermost.ticking.front();
        while (runner && self.run_strand(*runner) && self.may_walk_on(*runner))
            runner = outermost.ticking.after(*runner);
    }

    /// True if the strand is still in the lane.
    COFRAME_INLINE bool run_strand(strand& runner) const noexcept {
        running().current = &runner;
        if (runner.wait) {
            const waiter::verdict answer = general_.ask(*runner.wait);
            if (answer >= waiter::verdict::try_next_tick && runner.is_in_lane()) return true;
            follow_verdict(*this, runner, answer);
            return false;
        }
        running().delta = runner.scope->last_delta();
        running().resume(runner.leaf->coroutine());
        follow_calls(runner);
        if (running().reason == yield_reason::next_frame && runner.is_in_lane()) return true;
        leave(*this, runner);
        return false;
    }

    General general_;
};

template <general_turns General>
COFRAME_INLINE void lane::run(script_table::page& page, prefetcher ahead, General general) noexcept {
    turns<General>{general}.run(page, ahead);
}

} // namespace coframe::detail
