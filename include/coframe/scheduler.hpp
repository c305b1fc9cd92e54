#pragma once

#include <coframe/detail/scheduler/spawner.hpp>
#include <coframe/frame_timer.hpp>
#include <coframe/observer.hpp>
#include <coframe/scope.hpp>
#include <coframe/script_error.hpp>
#include <coframe/snapshot.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace coframe {
namespace detail {
class engine;
}

/// Runs scripts, one fixed frame at a time. One thread at a time may use it, with its scopes and handles.
///
/// Calling tick, advance or update from one of its scripts throws std::logic_error. They and flush
/// throw script_error, after finishing its frame, if a script has failed and there is no handler.
class scheduler : public detail::spawner {
public:
    /// Runs at 60 frames a second.
    scheduler();
    /// Takes its rate and its timer from the options.
    explicit scheduler(timer_options options);
    scheduler(const scheduler&) = delete;
    scheduler& operator=(const scheduler&) = delete;

    /// Cancels every script and prints the failures that nobody was told of. Aborts if called from a script.
    ~scheduler();

    /// Runs one frame. No clock is involved.
    void tick();

    /// Runs one tick in which `elapsed` passes, for engines with no fixed frame. A step within 1/2000 frame
    /// of a whole number of frames is that number. Throws std::invalid_argument if it is negative, NaN or
    /// over a day.
    template <class Rep, class Period>
    void advance(std::chrono::duration<Rep, Period> elapsed) {
        advance_seconds(std::chrono::duration<double>(elapsed).count());
    }

    /// A tick for each frame of timer().run(). Returns how many.
    std::uint64_t update();

    /// The same for timer().run(elapsed).
    template <class Rep, class Period>
    std::uint64_t update(std::chrono::duration<Rep, Period> elapsed) {
        require_clock("update");
        return tick_for(timer_.run(elapsed));
    }

    /// Resumes what is ready. No time passes. From a script, that is put off until the scheduler has
    /// control again.
    void flush();

    /// Updates and sleeps until no script is left.
    void run_until_done();

    /// The ticks begun so far.
    [[nodiscard]] std::uint64_t frame() const noexcept;

    /// The live scripts in all scopes.
    [[nodiscard]] std::size_t size() const noexcept;

    /// The timer that update() runs.
    [[nodiscard]] frame_timer& timer() noexcept { return timer_; }
    /// The same, to read.
    [[nodiscard]] const frame_timer& timer() const noexcept { return timer_; }

    /// `handler` is told of each failure as soon as the script is destroyed. If it throws, that exception
    /// takes the failure's place in a script_error. It is also told, now, of failures that are still to be
    /// thrown. An empty handler removes the last one.
    void on_error(std::function<void(const script_failure&)> handler);

    /// `handler` is told the name, frame and stack of each script that ends abandoned, with a null error. If
    /// it throws, that exception is reported as a failure. An empty handler removes the last one.
    void on_abandoned(std::function<void(const script_failure&)> handler);

    /// Every live scope and script, as they are now.
    [[nodiscard]] scheduler_snapshot snapshot() const;

    /// Adds an observer, until it is detached or either is destroyed. It may observe other schedulers too,
    /// and adding it again does nothing. Null detaches them all from this one.
    void observe(observer* listener);

private:
    friend detail::engine;

    void require_outside(const char* call) const;
    void require_clock(const char* call) const;
    void advance_seconds(double seconds);
    std::uint64_t tick_for(frame_timer::due_frames due);

    frame_timer timer_;
    detail::engine* engine_;
};

} // namespace coframe
