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

/// Takes the page's next turn in the general form, and those after it that need that form too.
COFRAME_APART void take_general_turns(engine& core, script_table::page& page, std::size_t number,
                                      prefetcher& coming) noexcept {
    script_table& table = core.queue.table();
    prefetcher ahead = coming; // so that it can stay in registers
    do {
        ahead.step();
        ahead.add_record();
        const script_table::place at{page, number, bit_tree::lowest(page.with_turns())};
        script& owner = owner_of(*at.turn().runner);
        if (at.is_due()) [[unlikely]]
            core.fast_lane.evict(owner);
        table.forget_changes();
        take_turn(core, owner, core.queue.take_next(owner, at));
    } while (!table.is_reordered() && is_general_next(core, page));
    coming = ahead;
}

COFRAME_APART void take_lane_turns(engine& core, script_table::page& page, prefetcher& coming) noexcept {
    prefetcher ahead = coming;
    lane::run(page, ahead, turns_off_lane{core});
    coming = ahead;
}

} // namespace

bool run_table(engine& core) noexcept {
    script_table& table = core.queue.table();
    std::size_t number = table.first_ready_page();
    if (number == script_table::no_page) return false;
    for (script_table::page* page = table.page_at(number); page;) {
        const std::size_t next_number = table.ready_page_after(number);
        script_table::page* const next = table.page_at(next_number);
        for (prefetcher ahead{*page, next}; page->with_turns() != 0;) {
            table.forget_changes();
            is_general_next(core, *page) ? take_general_turns(core, *page, number, ahead)
                                         : take_lane_turns(core, *page, ahead);
            if (table.is_reordered()) return true;
        }
        page = next;
        number = next_number;
    }
    return true;
}

} // namespace coframe::detail
