#pragma once

#include <coframe/frame_rate.hpp>

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>

namespace coframe {

/// What becomes of the frames over `timer_options::max_catch_up`.
enum class lag {
    drop,   ///< They never happen, and get no number.
    spread, ///< They stay owed, and later runs give them.
};

/// The options of a frame_timer, and of the scheduler that owns one.
struct timer_options {
    /// The frames in a second.
    frame_rate rate = 60;
    /// The most frames that one run() gives; 0 for all that are due.
    std::uint64_t max_catch_up = 0;
    /// What becomes of the frames over that cap.
    lag excess = lag::drop;
    /// Gives a host that calls about once a frame exactly one frame a call, in spite of jitter.
    bool smooth = false;
    /// The time since any fixed moment. Empty means std::chrono::steady_clock.
    std::function<std::chrono::nanoseconds()> clock = {};
};

/// Turns passing time into fixed frames without drift: floor(time since the start x rate) of them.
/// A call whose clock throws leaves the timer as it was.
class frame_timer {
public:
    class due_frames;

    frame_timer() = default;
    explicit frame_timer(timer_options options) noexcept;

    /// Begins again from frame 0, unpaused. If you have not called it, the first run() starts the timer.
    void start();

    /// The frames that are due, to loop over or to count(). Those not taken stay owed.
    [[nodiscard]] due_frames run();

    /// The same with the host's own time step, reading no clock. A step within 1/2000 frame of a whole
    /// number of frames is that number.
    /// Throws std::invalid_argument if it is negative, NaN or infinite, and std::length_error over 100 years.
    template <class Rep, class Period>
    [[nodiscard]] due_frames run(std::chrono::duration<Rep, Period> elapsed);

    /// Stops time, and ends a loop over run() after its current frame. What was due comes after resume().
    void pause();
    /// Lets time go on after pause().
    void resume();

    /// Whether it is between pause() and resume().
    [[nodiscard]] bool is_paused() const noexcept { return paused_; }
    /// The frames in a second.
    [[nodiscard]] frame_rate rate() const noexcept { return options_.rate; }

    /// The number of the last frame given out; 0 before the first.
    [[nodiscard]] std::uint64_t frame() const noexcept { return frame_; }

    /// How many frames lag::drop has discarded since the start.
    [[nodiscard]] std::uint64_t dropped() const noexcept { return dropped_; }

    /// How far into the next frame the last run() was: 0 <= alpha < 1.
    [[nodiscard]] float alpha() const noexcept;

    /// The time after which run() gives a frame; zero if one is due. While paused it is the length of a
    /// frame, so that a loop which sleeps on it does not spin.
    [[nodiscard]] std::chrono::nanoseconds time_until_next() const;
    /// Sleeps for time_until_next(), in real time.
    void sleep_until_next() const;

private:
    friend class scheduler;

    /// Counts a tick of the scheduler. True if it is for a frame of the same run() as the tick before.
    [[nodiscard]] bool count_tick() noexcept;

    /// Whole frames and a part of one, in units that make both a frame and a nanosecond integers.
    struct span {
        std::uint64_t frames;
        std::uint64_t part;
    };

    static void check_elapsed(double seconds);
    [[nodiscard]] std::uint64_t units_per_frame() const noexcept;
    [[nodiscard]] span span_of_nanoseconds(std::uint64_t time) const noexcept;
    [[nodiscard]] span span_of_seconds(double seconds) const noexcept;
    [[nodiscard]] std::chrono::nanoseconds read_clock() const;
    [[nodiscard]] std::uint64_t uncounted_at(std::chrono::nanoseconds now) const noexcept;
    void advance_by_host(span step) noexcept;
    void advance(span step) noexcept;
    std::uint64_t smoothed(span step, std::uint64_t crossed) noexcept;
    std::uint64_t give(std::uint64_t most) noexcept;

    timer_options options_;
    std::chrono::nanoseconds reading_{}; // the clock when it was last read, if on_clock_
    std::uint64_t banked_ = 0;           // nanoseconds between the last run() and a pause
    std::uint64_t phase_ = 0;            // units into the next frame
    std::uint64_t owed_ = 0;             // frames due and not given out
    std::uint64_t offered_ = 0;          // those of them that the last run() may still give
    std::uint64_t given_ = 0;            // by the last run()
    std::uint64_t ticked_ = 0;           // those of them that the scheduler has had a tick for
    std::uint64_t frame_ = 0;
    std::uint64_t dropped_ = 0;
    int lead_ = 0; // frames by which smoothing is ahead of the exact count: -1, 0 or 1
    bool on_clock_ = false;
    bool paused_ = false;
};

/// A single-pass range of frame numbers, which refers to its timer. A frame is given out, and never comes
/// again, once it is read, stepped over or counted.
class frame_timer::due_frames {
public:
    /// The end of the range.
    struct sentinel {};

    /// Reading it gives a frame out.
    class iterator {
    public:
        /// A frame's number.
        using value_type = std::uint64_t;
        /// Ranges ask for it.
        using difference_type = std::ptrdiff_t;

        explicit iterator(frame_timer& timer) noexcept : timer_(&timer) {}

        std::uint64_t operator*() const noexcept {
            take();
            return taken_;
        }
        iterator& operator++() noexcept {
            take();
            taken_ = 0;
            return *this;
        }
        void operator++(int) noexcept { ++*this; }
        bool operator==(sentinel) const noexcept { return taken_ == 0 && timer_->offered_ == 0; }

    private:
        // Taking a frame when it is read, and not when it is reached, lets a loop stop without losing one.
        void take() const noexcept {
            if (taken_ == 0 && timer_->give(1) != 0) taken_ = timer_->frame_;
        }

        frame_timer* timer_;
        mutable std::uint64_t taken_ = 0;
    };

    /// The next frame that is due.
    [[nodiscard]] iterator begin() const noexcept { return iterator{*timer_}; }
    /// Reached when no frame is left.
    [[nodiscard]] sentinel end() const noexcept { return {}; }

    /// Gives out all the frames that are left, and says how many they were.
    std::uint64_t count() const noexcept { return timer_->give(timer_->offered_); }

    // `i < timer.run()` as a loop's condition would run the timer again on every pass.
    template <std::integral Number>
    bool operator<=>(Number) const = delete; // loop over run(), or keep run().count() in a variable
    template <std::integral Number>
    bool operator==(Number) const = delete; // loop over run(), or keep run().count() in a variable

private:
    friend frame_timer;
    explicit due_frames(frame_timer& timer) noexcept : timer_(&timer) {}

    frame_timer* timer_;
};

template <class Rep, class Period>
frame_timer::due_frames frame_timer::run(std::chrono::duration<Rep, Period> elapsed) {
    const double seconds = std::chrono::duration<double>(elapsed).count();
    check_elapsed(seconds);
    if constexpr (std::is_integral_v<Rep> && std::nano::den % Period::den == 0) {
        const auto exact = std::chrono::duration_cast<std::chrono::nanoseconds>(elapsed);
        advance_by_host(span_of_nanoseconds(static_cast<std::uint64_t>(exact.count())));
    } else {
        advance_by_host(span_of_seconds(seconds));
    }
    return due_frames{*this};
}

} // namespace coframe
