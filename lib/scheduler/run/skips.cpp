#include "skips.hpp"

#include "scope_time.hpp"
#include "starts.hpp"
#include "ticks.hpp"

#include <coframe/detail/scheduler/countdown.hpp>

#include <optional>

// A skip moves a scope onto a timeline of its own, ticks that, and moves the scope back.

namespace coframe::detail {
namespace {

bool waits_on_time(timeline& ticks) noexcept {
    while (strand* sleeper = ticks.any_sleeper()) {
        if (!scope_of(*sleeper).stands_still()) return true;
        scope_of(*sleeper).parked.push_back(*sleeper);
    }
    return false;
}

bool has_nothing_to_skip(const scope_state& target) noexcept {
    return target.size == target.postponed;
}

skip_result tick_alone(engine& core, const skip_request& request, bool mid_tick) noexcept {
    scope_state& target = *request.target;
    timeline ticks{++core.made.timelines};
    const std::uint32_t outer_round = core.guard.round();
    target.skip_timeline = &ticks;
    refresh(target);

    // What is due in the tick under way belongs before the time that is skipped.
    if (mid_tick) run_ready(core, ticks);
    skip_result result = skip_result::limit;
    for (std::uint64_t done = 0; done < request.ticks && !has_nothing_to_skip(target); ++done) {
        core.skips.progressed = false;
        begin_tick(core, ticks, {1, 0}, 0);
        run_ready(core, ticks);
        if (!core.skips.progressed && !waits_on_time(ticks)) {
            result = skip_result::blocked;
            break;
        }
    }

    target.skip_timeline = nullptr;
    refresh(target);
    COFRAME_ASSERT(!ticks.any_sleeper() && ticks.next_tick.empty() && !ticks.ready.first());
    core.guard.return_to_round(outer_round);
    core.skips.progressed = true; // for the skip around this one
    return result;
}

skip_result run_skip(engine& core, skip_request& request, bool mid_tick) noexcept {
    skip_requests::running under_way{core.skips, request};
    const skip_result result =
        has_nothing_to_skip(*request.target) ? skip_result::done : tick_alone(core, request, mid_tick);
    under_way.stop_ticking();
    start_postponed(core, request.postponed);
    return request.target->size == 0 ? skip_result::done : result;
}

} // namespace

skip_result skip(engine& core, scope_state& target, length limit) {
    const std::optional<frame_time> time = measure(limit, core.rate);
    const std::uint64_t ticks = time ? time->ticks_to_use_up() : UINT64_MAX;

    if (!core.is_entered()) {
        const reentry_guard inside{core};
        skip_request request;
        request.target = ref<scope_state>{&target};
        request.ticks = ticks;
        return run_skip(core, request, false);
    }
    if (target.skip_timeline) return skip_result::deferred; // the skip under way is the answer
    if (core.recording.is_replaying) return skip_result::deferred;
    core.guard.admit_skip(core.skips.next_depth());
    core.skips.defer(target, ticks);
    core.queue.table().note_reorder();
    return skip_result::deferred;
}

void run_deferred_skips(engine& core, bool mid_tick) noexcept {
    list<skip_request> pending;
    while (const std::unique_ptr<skip_request> request = core.skips.take_next(pending))
        run_skip(core, *request, mid_tick);
}

} // namespace coframe::detail
