#include "callers.hpp"

#include "teardown.hpp"

#include <utility>

namespace coframe::detail {
namespace {

script* caller_of(const script& callee) noexcept {
    return callee.extras() && callee.extras()->caller ? &owner_of(*callee.extras()->caller) : nullptr;
}

/// Walks the callees under `top`, each before its own. Null at the end.
script* next_callee(const script& top, const script& last) noexcept {
    if (const script_extras* inner = last.extras()->callees.front()) return inner->record;
    for (const script* done = &last; done != &top; done = caller_of(*done))
        if (const script_extras* next = caller_of(*done)->extras()->callees.after(*done->extras()))
            return next->record;
    return nullptr;
}

script* busy_callee_of(const script& top) noexcept {
    for (script* callee = next_callee(top, top); callee; callee = next_callee(top, *callee)) {
        enter(*callee); // it may be running in another scheduler's lane
        if (callee->busy) return callee;
    }
    return nullptr;
}

bool stops_waiting(script& caller) noexcept {
    if (!caller.extras() || !std::exchange(caller.extras()->outlasts_callee, false)) return false;
    caller.busy = false;
    return true;
}

} // namespace

bool waits_for_callee(script& cancelled) noexcept {
    script* inner = engine_of(cancelled).cancels.are_last ? nullptr : busy_callee_of(cancelled);
    if (!inner) return false;
    if (inner->leaf) condemn(*inner, cancel_reason::cancelled);
    while (inner != &cancelled) {
        inner = caller_of(*inner);
        engine& core = enter(*inner);
        condemn(*inner, cancel_reason::cancelled);
        core.fast_lane.evict(*inner);
        withdraw(core, *inner);
        inner->busy = true;
        inner->extras()->outlasts_callee = true;
    }
    return true;
}

void release_callers(const script& callee) noexcept {
    script* outermost = nullptr;
    for (script* caller = caller_of(callee); caller && stops_waiting(*caller); caller = caller_of(*caller))
        outermost = caller;
    if (outermost) cancel(enter(*outermost), *outermost);
}

void stop_waiting_for_callees(engine& core, scope_state& root) noexcept {
    core.cancels.are_last = true;
    if (root.dying == 0) return;
    for (scope_state* home = &root; home; home = home->next(root))
        home->scripts.for_each([](script& record) { stops_waiting(record); });
}

} // namespace coframe::detail
