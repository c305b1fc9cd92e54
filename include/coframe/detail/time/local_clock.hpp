#pragma once

#include <coframe/detail/time/frame_time.hpp>

#include <cstdint>

namespace coframe::detail {

/// Counts ticks, and the time that has passed in them. A tick is one frame long, unless the host says
/// otherwise.
struct tick_clock {
    std::uint64_t serial = 0; // tells it from clocks that were at its address before
    std::uint64_t ticks = 0;
    std::uint64_t catch_ups = 0; // the ticks that came from the same run of the timer as the one before
    frame_time time;
    bool was_one_frame = true; // the last tick
    double seconds = 0;        // how long the last tick was, if it was not one frame
};

/// A time that follows a tick_clock at a pace of its own. It is worked out when somebody asks, and from the
/// last change of pace, so an idle one costs nothing and rounding never adds up.
class local_clock {
public:
    /// Starts at 0, at the pace 1. `frame_delta` is the seconds of a frame.
    local_clock(const tick_clock& source, float frame_delta) noexcept;

    [[nodiscard]] frame_time now() const noexcept {
        if (read_in_ != source_->ticks) [[unlikely]]
            return catch_up();
        return now_;
    }

    /// The seconds by which it advanced at the start of this tick.
    [[nodiscard]] float last_delta() const noexcept {
        if (changed_in_ == source_->ticks) return delta_before_change_;
        return source_->was_one_frame ? frame_delta_ : static_cast<float>(pace_ * source_->seconds);
    }

    [[nodiscard]] const tick_clock& source() const noexcept { return *source_; }
    [[nodiscard]] double pace() const noexcept { return pace_; }
    [[nodiscard]] bool stands_still() const noexcept { return step_ == frame_time{}; }

    /// Whether it advances exactly as its source does.
    [[nodiscard]] bool is_plain() const noexcept { return is_plain_; }

    /// The source's time at which `left` is used up, or a little before that, but later than now.
    [[nodiscard]] frame_time source_time_after(frame_time left) const noexcept {
        if (!is_plain_) [[unlikely]]
            return source_time_at_odd_pace(left);
        return source_->time + left - frame_time{0, frame_time::tolerance - 1};
    }

    /// `frame_delta` is the seconds of a frame at that pace. A paused clock stands still, whatever its pace.
    void follow(const tick_clock& source, double pace, float frame_delta, bool is_paused) noexcept;

    /// The parts of the source's frame since the last change of pace. They decide how it rounds from now on.
    [[nodiscard]] std::uint32_t phase() const noexcept {
        return is_plain_ || stands_still() ? 0 : (source_->time - source_base_).part;
    }

    /// Goes on from another time.
    void set_time(frame_time time, std::uint32_t new_phase = 0) noexcept;

    /// What last_delta() gives until the next tick.
    void set_last_delta(float seconds) noexcept {
        changed_in_ = source_->ticks;
        delta_before_change_ = seconds;
    }

private:
    [[nodiscard]] frame_time catch_up() const noexcept;
    [[nodiscard]] frame_time source_time_at_odd_pace(frame_time left) const noexcept;

    const tick_clock* source_;
    mutable std::uint64_t read_in_; // the tick that now_ is for
    mutable frame_time now_;
    std::uint64_t changed_in_ = UINT64_MAX; // the last tick in which the pace changed
    float frame_delta_;
    float delta_before_change_ = 0;
    bool is_plain_ = true;

    double pace_ = 1;
    frame_time step_{1, 0}; // what a frame of the source adds
    frame_time base_;       // the time when the source's was source_base_
    frame_time source_base_;
};

} // namespace coframe::detail
