#include "table_turns.hpp"

#include "../lane/lane_turns.hpp"
#include "turns.hpp"

namespace coframe::detail {
namespace {

/// The scheduler as the lane sees it.
class turns_off_lane {
public:
    explicit turns_off_lane(engine& core) noexcept : core_(core) {}

    [[nodiscard]] execution& running() const noexcept { return core_; }
    [[nodiscard]] script_table& table() const noexcept { return core_.queue.table(); }
    [[nodiscard]] lane& own_lane() const noexcept { return core_.fast_lane; }

    COFRAME_INLINE void count_call(strand& runner) const noexcept {
        stop_if_runaway(owner_of(runner), core_.guard.count_call(owner_of(runner)));
    }

    [[nodiscard]] COFRAME_INLINE bool admits_wait(script& owner) const noexcept {
        return core_.guard.count_wait(owner, owner) == cancel_reason::none;
    }

    [[nodiscard]] COFRAME_INLINE waiter::verdict ask(waiter& wait) const noexcept {
        return detail::ask(core_, wait);
    }

    void keep_exception() const noexcept { detail::keep_exception(core_); }

    COFRAME_INLINE void follow(strand& runner) const noexcept {
        script& owner = owner_of(runner);
        play(core_, owner, detail::follow(core_, owner, runner));
    }

    COFRAME_INLINE void follow_verdict(strand& runner, waiter::verdict answer) const noexcept {
        script& owner = owner_of(runner);
        // The lane asks from left to right, so a branch that it has not come to may have an earlier deadline.
        const bool may_be_late = &runner != &owner && answer == waiter::verdict::resume && !core_.error &&
                                 !join_of(owner).ready.empty() && runner.wait->deadline() != for_ever &&
                                 owner.fate == cancel_reason::none;
        if (!may_be_late) return detail::follow_verdict(core_, owner, runner, answer);
        core_.queue.make_ready(runner);
        core_.current = nullptr;
        owner.busy = false;
    }

private:
    engine& core_;
};

/// Whether the page's next turn is in the general form. Observers hear of turns only in that.
COFRAME_INLINE bool is_general_next(const engine& core, const script_table::page& page) noexcept {
    const std::uint64_t all = page.with_turns();
    return (all & ~(all - 1) & page.ready) != 0 || (all != 0 && !core.observers.empty());
}

COFRAME_APART void take_any_turn(engine& core, script_table::page& page, std::size_t number,
                                 std::size_t index) noexcept {
    const script_table::place at{page, number, index};
    script& owner = owner_of(*at.turn().runner);
    if (at.is_due()) [[unlikely]] {
        core.fast_lane.evict(owner);
        core.queue.table().forget_changes();
    }
    take_turn(core, owner, core.queue.take_next(owner, at));
}

COFRAME_APART void finish_turn(engine& core, script& owner) noexcept {
    play(core, owner, follow(core, owner, owner));
}

COFRAME_APART void finish_after_verdict(engine& core, script& owner, waiter::verdict answer) noexcept {
    follow_verdict(core, owner, owner, answer);
}

/// What take_turn() comes to for a script that a signal has woken, if it has no branches and no observers.
/// Most such scripts then wait for a signal again.
COFRAME_INLINE void take_woken_turn(engine& core, script& owner) noexcept {
    const script_table& table = core.queue.table();
    owner.become(strand_status::idle);
    owner.busy = true;
    core.current = &owner;
    const waiter::verdict answer = ask(core, *owner.wait);
    if (answer != waiter::verdict::resume || !table.is_unchanged() || owner.fate != cancel_reason::none)
        [[unlikely]]
        return finish_after_verdict(core, owner, answer);
    owner.wait = nullptr;
    core.signal = nullptr;
    core.resume(owner.leaf->coroutine());
    if (core.reason != yield_reason::blocked || !table.is_unchanged() || owner.fate != cancel_reason::none ||
        core.kept || core.trail) [[unlikely]]
        return finish_turn(core, owner);
    owner.busy = false;
    // A recorder has to be asked about each wait.
    if (core.signal && owner.status() == strand_status::blocked &&
        !(owner.extras() && owner.extras()->recorded_by))
        core.fast_lane.take_listener(owner, *core.signal);
}

/// Takes the page's next turn in the general form, and those after it that need that form too.
COFRAME_APART void take_general_turns(engine& core, script_table::page& page, std::size_t number,
                                      const prefetcher& ahead, std::uint64_t& not_prefetched) noexcept {
    script_table& table = core.queue.table();
    std::uint64_t coming = not_prefetched; // so that it can stay in a register
    const bool is_observed = !core.observers.empty();
    // None of these has a turn in the lane too.
    const std::uint64_t before_lane = is_observed ? 0 : (page.due - 1) & ~page.due;
    do {
        coming = ahead.add_ready(coming);
        const std::uint64_t ready = page.ready & before_lane;
        const std::size_t index = bit_tree::lowest(ready != 0 ? ready : page.with_turns());
        strand& listed = *page.entries[index].runner;
        // An entry lists a branch only while that is in the lane.
        if (ready != 0 && listed.status() == strand_status::ready && listed.wait &&
            !scope_of(listed).is_paused) {
            page.ready &= page.ready - 1;
            take_woken_turn(core, static_cast<script&>(listed));
        } else {
            core.current = nullptr;
            take_any_turn(core, page, number, index);
        }
        if (table.is_reordered()) break;
        table.forget_changes();
    } while ((page.ready & before_lane) != 0 || is_general_next(core, page));
    core.current = nullptr;
    not_prefetched = coming;
}

COFRAME_APART void take_lane_turns(engine& core, script_table::page& page, prefetcher ahead) noexcept {
    lane::run(page, ahead, turns_off_lane{core});
}

} // namespace

bool run_table(engine& core) noexcept {
    script_table& table = core.queue.table();
    std::size_t number = table.first_ready_page();
    if (number == script_table::no_page) return false;
    for (script_table::page* page = table.page_at(number); page;) {
        const std::size_t next_number = table.ready_page_after(number);
        script_table::page* const next = table.page_at(next_number);
        const prefetcher ahead{*page, next};
        for (std::uint64_t not_prefetched = next ? next->ready : 0; page->with_turns() != 0;) {
            table.forget_changes();
            is_general_next(core, *page) ? take_general_turns(core, *page, number, ahead, not_prefetched)
                                         : take_lane_turns(core, *page, ahead);
            if (table.is_reordered()) return true;
        }
        page = next;
        number = next_number;
    }
    return true;
}

} // namespace coframe::detail
