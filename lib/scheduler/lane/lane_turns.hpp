#pragma once

#include "direct_call.hpp"
#include "lane.hpp"

#include <coframe/detail/support/errors.hpp>

namespace coframe::detail {

/// Takes turns in the lane. A turn is *quiet* if the strand waits as it did before, and the table has not
/// changed. The functions that finish other turns take the strand out of the lane, unless it can stay.
template <class General>
class lane::turns {
public:
    explicit turns(General general) noexcept : general_(general) {}

    COFRAME_INLINE void run(script_table::page& page, prefetcher& ahead) const noexcept {
        const std::uint64_t before_general = (page.ready - 1) & ~page.ready;
        running().delta = own().delta_;
        // Each `continue` is a quiet turn.
        for (std::uint64_t due = page.due; (due & before_general) != 0;) {
            ahead.step();
            const std::size_t index = bit_tree::lowest(due);
            script_table::entry& turn = page.entries[index];
            const lane_turn kind = page.kinds[index];
            page.due = due &= due - 1;

            if (kind > lane_turn::pair) [[unlikely]] {
                ahead.add_strands(page, index);
                kind == lane_turn::chain ? run_chain(*this, *static_cast<join*>(turn.target))
                                         : static_cast<void>(run_strand(*turn.runner));
            } else if (call(turn); kind == lane_turn::direct) [[likely]] {
                if (is_quiet(yield_reason::next_frame)) [[likely]]
                    continue;
                if (table().is_unchanged()) ahead.add_callers(page, index);
                finish_direct(turn);
            } else if (kind == lane_turn::nap) {
                const auto ticks = static_cast<std::uint64_t>(running().sleep_time.frames);
                if (is_quiet(yield_reason::sleeps) && running().sleep_time.part == 0 &&
                    ticks - 1 < script_table::nap_sets - 1) [[likely]] {
                    page.nap(index, own().nap_set_in(static_cast<std::size_t>(ticks)));
                    continue;
                }
                if (table().is_unchanged()) ahead.add_callers(page, index);
                finish_nap(*this, page, index);
            } else if (kind == lane_turn::credited_nap) {
                ahead.add_strand();
                if (is_quiet(yield_reason::sleeps) && nap_again(*turn.runner, page, index)) continue;
                finish_nap(*this, page, index);
            } else if (is_quiet(yield_reason::next_frame) || finish_left_of_pair(*this, turn)) {
                ahead.add_second();
                script_table::entry& right = page.seconds->entries[index];
                call(right);
                if (is_quiet(yield_reason::next_frame)) [[likely]]
                    continue;
                finish_direct(right);
            }
            if (table().is_reordered()) break;
            table().forget_changes();
            due = page.due;
            running().delta = own().delta_;
        }
        running().current = nullptr;
    }

private:
    // All three lie behind the one pointer in `general_`, which the loop can keep in a register.
    [[nodiscard]] execution& running() const noexcept { return general_.running(); }
    [[nodiscard]] lane& own() const noexcept { return general_.own_lane(); }
    [[nodiscard]] script_table& table() const noexcept { return general_.table(); }

    [[nodiscard]] COFRAME_INLINE bool is_quiet(yield_reason as_before) const noexcept {
        if (running().reason == as_before && table().is_unchanged()) [[likely]]
            return true;
        return false;
    }

    /// An exception from a waiter ends its wait.
    template <class Call>
    COFRAME_INLINE void guarded(Call call_it) const noexcept {
#if COFRAME_HAS_EXCEPTIONS
        try {
            call_it();
        } catch (...) {
            general_.keep_exception();
            running().reason = yield_reason::wait_over;
        }
#else
        call_it();
#endif
    }

    COFRAME_INLINE void call(const script_table::entry& turn) const noexcept {
        running().current = turn.runner;
        running().reason = yield_reason::next_frame;
        guarded([&] { call_directly(turn); });
    }

    /// Whether the running strand is still in the lane, and has stopped for that reason. It follows the
    /// strand through calls and returns, after which it often waits as it did before.
    COFRAME_INLINE bool comes_to(strand& runner, yield_reason wanted) const noexcept {
        while (running().reason <= yield_reason::returned && runner.is_in_lane() && runner.leaf) {
            if (running().reason == yield_reason::called) {
                general_.count_call(runner);
                if (!runner.is_in_lane()) return false;
            }
            running().resume(runner.leaf->coroutine());
        }
        return running().reason == wanted && runner.is_in_lane();
    }

    COFRAME_APART static void go_on_in_general_form(turns self, strand& runner) noexcept {
        self.own().interrupt();
        self.general_.follow(runner);
    }

    /// This and finish_frame() are true if the strand is still in the lane.
    COFRAME_APART static bool finish_poll(turns self, strand& runner, waiter::verdict answer) noexcept {
        if (answer >= waiter::verdict::try_next_tick && runner.is_in_lane()) return true;
        self.own().interrupt();
        self.general_.follow_verdict(runner, answer);
        return false;
    }

    COFRAME_INLINE bool finish_frame(strand& runner) const noexcept {
        if (comes_to(runner, yield_reason::next_frame)) return true;
        go_on_in_general_form(*this, runner);
        return false;
    }

    /// The entry is written only if the strand is still in the lane, since otherwise its page may be gone.
    COFRAME_INLINE bool finish_direct(script_table::entry& turn) const noexcept {
        strand& runner = *running().current;
        if (running().reason == yield_reason::wait_over)
            return finish_poll(*this, runner, waiter::verdict::resume);
        // A coroutine that has begun to wait for a waiter has given its own reason.
        if (running().reason == yield_reason::next_frame && runner.wait)
            return finish_poll(*this, runner, runner.wait->while_waiting());
        if (!finish_frame(runner)) return false;
        turn.target = runner.leaf->coroutine().address();
        return true;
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

    COFRAME_APART static bool finish_left_of_pair(turns self, script_table::entry& turn) noexcept {
        return self.finish_direct(turn) && self.may_walk_on(*self.running().current);
    }

    /// Has the running strand nap again, for execution::sleep_time. False if that is too short or too long.
    COFRAME_INLINE bool nap_again(strand& runner, script_table::page& page,
                                  std::size_t index) const noexcept {
        const frame_time left = running().sleep_time - runner.time();
        const std::size_t ticks = nap_length(left);
        if (ticks == 0) return false;
        page.kinds[index] = prepare_nap(runner, left, ticks);
        page.nap(index, own().nap_set_in(ticks));
        return true;
    }

    COFRAME_APART static void finish_nap(turns self, script_table::page& page, std::size_t index) noexcept {
        strand& runner = *self.running().current;
        if (!self.comes_to(runner, yield_reason::sleeps) || !self.nap_again(runner, page, index))
            return go_on_in_general_form(self, runner);
        page.entries[index].target = runner.leaf->coroutine().address();
    }

    /// True if the strand is still in the lane.
    COFRAME_INLINE bool run_strand(strand& runner) const noexcept {
        running().current = &runner;
        if (!runner.wait) {
            running().delta = runner.scope->last_delta();
            running().resume(runner.leaf->coroutine());
            return is_quiet(yield_reason::next_frame) || finish_frame(runner);
        }
        waiter::verdict answer = waiter::verdict::resume;
        guarded([&] { answer = runner.wait->poll(); });
        return (answer >= waiter::verdict::try_next_tick && table().is_unchanged()) ||
               finish_poll(*this, runner, answer);
    }

    COFRAME_APART static void run_chain(turns self, join& outermost) noexcept {
        if (!outermost.ticking_is_sorted) [[unlikely]]
            sort_ticking(outermost);
        strand* runner = outermost.ticking.front();
        while (runner && self.run_strand(*runner) && self.may_walk_on(*runner))
            runner = outermost.ticking.after(*runner);
    }

    General general_;
};

template <general_turns General>
COFRAME_INLINE void lane::run(script_table::page& page, prefetcher& coming, General general) noexcept {
    turns<General>{general}.run(page, coming);
}

} // namespace coframe::detail
