#include "laps.hpp"

#include "record_tree.hpp"

namespace coframe::detail {

bool lets_branches_begin(const record_track& track, const record* first) noexcept {
    while (track.fork && first && !first->is_held_in_replay) first = track.records.after(*first);
    return !track.fork || first;
}

endless_loop::endless_loop(const promise_base* coroutine, record_track& track, std::uint64_t locals) noexcept
    : frame(coroutine) {
    begin_lap(track, locals);
}

void endless_loop::begin_lap(record_track& track, std::uint64_t locals) noexcept {
    locals_ = locals;
    checkpoints_ = track.owner->loop.checkpoints();
    track.sealed = lap_start_ = track.owner->last_serial();
}

void endless_loop::begin_next_lap(record_track& track, std::uint64_t locals) noexcept {
    record_tree& owner = *track.owner;
    if (locals != locals_ || owner.loop.checkpoints() != checkpoints_ ||
        owner.find_live_asset(track, lap_start_, UINT64_MAX)) {
        spare_start_.reset();
    } else if (track.fork && lets_branches_begin(track, track.first_after(lap_start_))) {
        if (spare_start_) owner.forget_range(track, *spare_start_, lap_start_);
        spare_start_ = lap_start_;
    } else {
        owner.forget_range(track, lap_start_, UINT64_MAX);
    }
    begin_lap(track, locals);
}

} // namespace coframe::detail
