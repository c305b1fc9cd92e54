#include <coframe/assert.hpp>
#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/time/local_clock.hpp>

#include <algorithm>

namespace coframe::detail {
namespace {

/// Time stops here rather than overflow. The fastest pace takes over a year to get there.
constexpr std::int64_t end_of_time = std::int64_t{1} << 61;

/// Rounded down to a part.
frame_time product_of(frame_time a, frame_time b) noexcept {
    constexpr std::int64_t unit = frame_time::parts_per_frame;
    if (a.in_frames() * b.in_frames() >= static_cast<double>(end_of_time)) return {end_of_time, 0};
    const std::int64_t parts =
        a.frames % unit * b.part + b.frames % unit * a.part + std::int64_t{a.part} * b.part / unit;
    return {a.frames * b.frames + a.frames / unit * b.part + b.frames / unit * a.part + parts / unit,
            static_cast<std::uint32_t>(parts % unit)};
}

} // namespace

local_clock::local_clock(const tick_clock& source, float frame_delta) noexcept
    : source_(&source), read_in_(source.ticks), frame_delta_(frame_delta), source_base_(source.time) {}

frame_time local_clock::catch_up() const noexcept {
    const frame_time elapsed = source_->time - source_base_;
    COFRAME_ASSERT(elapsed.frames >= 0);
    frame_time time = base_ + (is_plain_ ? elapsed : product_of(elapsed, step_));
    time.frames = std::min(time.frames, end_of_time);
    // A look into a world from outside changes no byte of it.
    if (is_across_border(this)) return time;
    read_in_ = source_->ticks;
    return now_ = time;
}

frame_time local_clock::source_time_at_odd_pace(frame_time left) const noexcept {
    COFRAME_ASSERT(!stands_still() && !left.is_used_up());
    const double frames = (left - frame_time{0, frame_time::tolerance}).in_frames() / step_.in_frames();
    const frame_time wait = frame_time::from_frames(std::clamp(frames * (1 - 1e-12), 0.0, 1e15));
    return source_->time + (wait == frame_time{} ? frame_time{0, 1} : wait);
}

void local_clock::follow(const tick_clock& source, double pace, float frame_delta, bool is_paused) noexcept {
    base_ = now();
    delta_before_change_ = last_delta();
    source_ = &source;
    changed_in_ = read_in_ = source.ticks;
    source_base_ = source.time;
    frame_delta_ = frame_delta;
    pace_ = pace;
    step_ = is_paused ? frame_time{} : frame_time::from_frames(pace);
    is_plain_ = step_ == frame_time{1, 0};
}

void local_clock::set_time(frame_time time, std::uint32_t new_phase) noexcept {
    const frame_time since{0, new_phase};
    now_ = time;
    base_ = time - product_of(since, step_);
    read_in_ = source_->ticks;
    source_base_ = source_->time - since;
}

} // namespace coframe::detail
