#include "../../support/flat_disposal.hpp"
#include "teardown.hpp"

#include <utility>

// Which scripts a cancel takes, and when each is destroyed.

namespace coframe::detail {
namespace {

bool is_newer(const strand& a, const strand& b) noexcept {
    return runs_before(b, a);
}

void take_victim(engine& core, script& record, list<strand>& victims) noexcept {
    // Without a leaf it has finished, and only its arguments are left to destroy.
    if (record.leaf) condemn(record, cancel_reason::cancelled);
    if (record.busy) return;
    withdraw(core, record);
    victims.push_back(static_cast<strand&>(record));
}

/// A victim that a destructor cancels sooner leaves the list by itself.
void destroy_each(engine& core, list<strand>& victims) noexcept {
    cancel_nest& nest = core.cancels;
    if (nest.depth == deepest_destruction) return nest.put_off.splice(victims);
    ++nest.depth;
    while (strand* victim = victims.front()) {
        destroy(core, owner_of(*victim), script_state::cancelled);
        while (strand* deeper = nest.put_off.front())
            destroy(core, owner_of(*deeper), script_state::cancelled);
    }
    --nest.depth;
}

/// Takes all the scripts, also those that another cancel has taken and not yet destroyed.
void take_all(engine& core, scope_state& top, list<strand>& victims) noexcept {
    for (scope_state* home = &top; home; home = home->next(top, home->size != 0)) {
        for (script* record = home->scripts.back(); record; record = home->scripts.before(*record)) {
            record->swept = true;
            take_victim(core, *record, victims);
        }
    }
}

/// Takes only those that no cancel of a scope has come to, and visits only the scopes that have such scripts.
void take_unswept(engine& core, scope_state& top, list<strand>& victims) noexcept {
    for (scope_state* home = &top; home;) {
        // Later scopes tend to have newer scripts, so putting theirs first leaves little to sort.
        list<strand> own;
        for (script* record = home->scripts.back(); record && !std::exchange(record->swept, true);
             record = home->scripts.before(*record))
            take_victim(core, *record, own);
        own.splice(victims);
        victims.splice(own);
        if (scope_state* inner = home->children_with_scripts.pop_front())
            home = inner;
        else
            home = home == &top ? nullptr : home->parent;
    }
}

} // namespace

void condemn(script& record, cancel_reason fate) noexcept {
    if (record.fate != cancel_reason::none) return;
    enter(record);
    record.fate = fate;
    for (scope_state* around = &scope_of(record); around; around = around->parent) ++around->dying;
}

void cancel(engine& core, script& record) noexcept {
    const reentry_guard inside{core};
    list<strand> victims;
    take_victim(core, record, victims);
    destroy_each(core, victims);
}

void cancel_all(engine& core, scope_state& top) noexcept {
    if (top.size == 0) return;
    const ref<scope_state> keep{&top};
    const reentry_guard inside{core};

    // If each of many destructors cancels the scope again, the calls already under way finish the job.
    constexpr unsigned most_that_start_afresh = 16;
    list<strand> victims;
    if (top.dying != 0 && top.cancels_under_way < most_that_start_afresh &&
        core.cancels.depth < deepest_destruction)
        take_all(core, top, victims);
    else
        take_unswept(core, top, victims);
    victims.sort(is_newer);

    ++top.cancels_under_way;
    destroy_each(core, victims);
    --top.cancels_under_way;
}

void close(engine& core, scope_state& top) noexcept {
    for (scope_state* home = &top; home;) home = home->next(top, !std::exchange(home->closed, true));
    cancel_all(core, top);
}

} // namespace coframe::detail
