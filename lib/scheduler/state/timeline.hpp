#pragma once

#include "../../support/sorted_runs.hpp"
#include "../../time/timing_wheel.hpp"
#include "script.hpp"

#include <coframe/detail/time/local_clock.hpp>

namespace coframe::detail {

/// The ticks of a scheduler, or those of one skip, and the strands that wait for them. It relies on the run
/// queue to take each strand that it hands out.
class timeline {
public:
    explicit timeline(std::uint64_t serial = 0) noexcept { clock_.serial = serial; }

    [[nodiscard]] const tick_clock& clock() const noexcept { return clock_; }

    [[nodiscard]] static std::uint64_t rounded_up(frame_time time) noexcept {
        return static_cast<std::uint64_t>(time.frames) + (time.part != 0 ? 1 : 0);
    }

    /// Has hand_out() give the sleeper by that time, which is still to come.
    void file(strand& sleeper, frame_time due) noexcept {
        if (rounded_up(due) > wheel_.now()) [[likely]]
            wheel_.file(sleeper, rounded_up(due));
        else
            this_frame_.file(sleeper, due.part != 0 ? due.part : frame_time::parts_per_frame,
                             clock_.time.part);
    }

    /// Before count_tick(), for a tick that comes from the same run of the timer as the last.
    void count_catch_up() noexcept { ++clock_.catch_ups; }

    /// Counts a tick. `seconds` is its length, which matters only if that is not one frame.
    void count_tick(frame_time elapsed, double seconds) noexcept {
        const frame_time before = std::exchange(clock_.time, clock_.time + elapsed);
        ++clock_.ticks;
        clock_.was_one_frame = elapsed == frame_time{1, 0};
        clock_.seconds = seconds;
        if (before.part == 0) return;
        this_frame_.take(before.part, clock_.time.frames == before.frames ? clock_.time.part : UINT64_MAX,
                         passed_);
    }

    /// After count_tick(): calls `visit` with each sleeper that may be due, in no particular order. `visit`
    /// must take the sleeper out of its list.
    template <class Visitor>
    void hand_out(Visitor visit) noexcept {
        wheel_.move_to(rounded_up(clock_.time), visit);
        while (strand* sleeper = passed_.front()) visit(*sleeper);
    }

    /// For a timeline whose ticks are all whole frames: one of the sleepers, if there is any.
    [[nodiscard]] strand* any_sleeper() noexcept { return wheel_.any_sleeper(); }

    void fit(std::size_t sleepers) noexcept { wheel_.fit(sleepers); }

    list<strand> next_tick;
    /// A skip's ready scripts. The scheduler's own are in its table of scripts.
    sorted_runs<strand, runs_before> ready;

private:
    tick_clock clock_;
    timing_wheel<strand> wheel_;
    radix_lists<strand, 31> this_frame_; // those due before the frame under way is over, by their part of it
    list<strand> passed_;
};

} // namespace coframe::detail
