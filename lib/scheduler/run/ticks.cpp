#include "ticks.hpp"

#include "skips.hpp"
#include "table_turns.hpp"
#include "turns.hpp"

#include <cmath>

namespace coframe::detail {
namespace {

/// False if none was ready.
bool give_some_turns(engine& core, timeline& ticks) noexcept {
    if (&ticks == &core.queue.main_timeline()) {
        // The round under way does all else that a flush would.
        if (std::exchange(core.hooks.wants_flush, false) && core.hooks.mail) core.hooks.mail->deliver();
        return run_table(core);
    }
    core.queue.table().forget_changes();
    strand* next = core.queue.take_next(ticks);
    if (next) take_turn_apart(core, owner_of(*next), *next);
    return next != nullptr;
}

/// What has been kept for the start of a round.
void take_in_news(engine& core) noexcept {
    if (core.hooks.mail) core.hooks.mail->deliver();
    while (idle_hook* hook = core.hooks.at_start.pop_front()) hook->on_idle();
}

} // namespace

void begin_tick(engine& core, timeline& ticks, frame_time elapsed, double seconds) noexcept {
    core.guard.begin_round();
    core.queue.begin_tick(ticks, elapsed, seconds);
    take_in_news(core);
}

void run_ready(engine& core, timeline& ticks) noexcept {
    for (;;) {
        if (core.skips.any_deferred()) [[unlikely]]
            run_deferred_skips(core, true);
        if (give_some_turns(core, ticks)) continue;
        idle_hook* hook = core.hooks.when_idle.pop_front();
        if (!hook) return;
        hook->on_idle();
    }
}

void tick(engine& core, frame_time elapsed, double seconds) noexcept {
    const reentry_guard inside{core};
    const bool is_one_frame = elapsed == frame_time{1, 0};
    core.fast_lane.begin_tick(is_one_frame,
                              is_one_frame ? seconds_at(1, core.rate) : static_cast<float>(seconds));
    ++core.frame;
    begin_tick(core, core.queue.main_timeline(), elapsed, seconds);
    core.tell([&](observer& listener) { listener.on_tick_begin(core.frame); });
    run_ready(core, core.queue.main_timeline());
    core.tell([&](observer& listener) { listener.on_tick_end(core.frame); });
}

void advance(engine& core, double seconds) noexcept {
    // This forgives a step that was rounded, and not one that belongs to another rate.
    constexpr double snap = 1.0 / 2000;
    const double frames = seconds * core.rate.numerator() / core.rate.denominator();
    const double nearest = std::round(frames);
    if (nearest >= 1 && std::abs(frames - nearest) <= snap)
        return tick(core, {static_cast<std::int64_t>(nearest), 0},
                    nearest * core.rate.denominator() / core.rate.numerator());

    const double whole = std::floor(frames);
    const double parts = (frames - whole) * frame_time::parts_per_frame + core.time_carried;
    const double taken = std::clamp(std::round(parts), 0.0, frame_time::parts_per_frame - 1.0);
    core.time_carried = parts - taken;
    tick(core, {static_cast<std::int64_t>(whole), static_cast<std::uint32_t>(taken)}, seconds);
}

void flush(engine& core) noexcept {
    if (core.is_entered() && core.recording.is_replaying) return;
    const reentry_guard inside{core}; // the outermost of these carries it out
    core.hooks.wants_flush = true;
    core.queue.table().note_reorder();
}

void run_flush(engine& core) noexcept {
    core.guard.begin_round();
    take_in_news(core);
    core.recording.is_flushing = true;
    run_ready(core, core.queue.main_timeline());
    core.recording.is_flushing = false;
}

} // namespace coframe::detail
