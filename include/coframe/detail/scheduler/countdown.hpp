#pragma once

#include <coframe/detail/scheduler/strand.hpp>
#include <coframe/detail/time/frame_time.hpp>
#include <coframe/frame_rate.hpp>
#include <coframe/length.hpp>

#include <optional>

// What a wait may know of time.

namespace coframe::detail {

/// The rate of the strand's scheduler.
[[nodiscard]] frame_rate rate_of(const strand& runner) noexcept;

/// The time in the strand's scope.
[[nodiscard]] inline frame_time local_time(const strand& runner) noexcept {
    return runner.scope->now();
}

/// A length in frames at that rate; nothing if it never ends. Throws std::invalid_argument for NaN.
[[nodiscard]] std::optional<frame_time> measure(length time, frame_rate rate);

/// The frames in 100 years.
[[nodiscard]] std::int64_t longest_wait_at(frame_rate rate) noexcept;

/// It stops at the longest time that nanoseconds can hold.
[[nodiscard]] std::chrono::nanoseconds duration_of(frame_time time, frame_rate rate) noexcept;

/// For a strand that is running.
void set_credit(strand& runner, frame_time credit) noexcept;

// A timed wait's suspend(). The scheduler uses and renews the strand's credit, and resumes it at once if that
// covers the wait.

inline bool sleep(execution& runtime, std::optional<frame_time> time) noexcept {
    runtime.sleep_time = time.value_or(for_ever);
    runtime.reason = yield_reason::sleeps;
    return true;
}

inline bool sleep(execution& runtime, frames time) noexcept {
    const std::int64_t count = time.count() < 0 ? 0 : time.count();
    return sleep(runtime, count > runtime.longest_wait ? for_ever : frame_time{count, 0});
}

bool sleep(execution& runtime, const length& time);

/// A length that passes in a strand's scope, for waits that do something on the way.
class countdown {
public:
    countdown() noexcept = default;

    /// `left` of `total` is still to pass; an empty total never does.
    countdown(const strand& runner, std::optional<frame_time> total, frame_time left) noexcept
        : clock_(runner.scope), total_(total.value_or(for_ever)) {
        total_frames_ = total_.in_frames();
        // One that never ends has not begun either, so its share stays 0.
        const frame_time start = total ? clock_->now() + left - total_ : frame_time{for_ever.frames - 1, 0};
        start_frames_ = start.frames;
        start_part_ = start.part;
        ticks_ = static_cast<std::uint32_t>(total_.frames < INT32_MAX ? total_.ticks_to_use_up() : INT32_MAX);
    }

    /// All of `total`, less the credit of a strand that is running.
    countdown(const strand& runner, std::optional<frame_time> total) noexcept
        : countdown(runner, total, total.value_or(frame_time{}) - runner.time()) {}

    [[nodiscard]] std::optional<frame_time> total() const noexcept {
        return total_ == for_ever ? std::nullopt : std::optional{total_};
    }

    [[nodiscard]] std::optional<frame_time> left(const strand&) const noexcept {
        return total_ == for_ever ? std::nullopt : std::optional{total_ - passed()};
    }

    [[nodiscard]] bool is_over(const strand&) const noexcept {
        return total_ != for_ever && (total_ - passed()).is_used_up();
    }

    /// For one that ends.
    [[nodiscard]] frame_time deadline() const noexcept {
        return frame_time{start_frames_, start_part_} + total_;
    }

    /// How much of the total has passed, from 0 to 1.
    [[nodiscard]] float share(const strand&) const noexcept {
        const float part = share_unless_over();
        return part < 0 ? 1 : part;
    }

    /// The same, or -1 if it is over.
    [[nodiscard]] float share_unless_over() const noexcept {
        const frame_time now = clock_->now();
        const std::int64_t whole = now.frames - start_frames_;
        if (now.part != start_part_ || static_cast<std::uint64_t>(whole) >= ticks_)
            return share_at_odd_time();
        return static_cast<float>(static_cast<double>(whole) / total_frames_);
    }

    /// Credits what it overshot to a strand that is running.
    void settle(strand& runner) const noexcept { set_credit(runner, passed() - total_); }

private:
    [[nodiscard]] frame_time passed() const noexcept {
        return clock_->now() - frame_time{start_frames_, start_part_};
    }
    [[nodiscard]] float share_at_odd_time() const noexcept;

    // Each tick reads these.
    const local_clock* clock_ = nullptr;
    double total_frames_ = 0;
    std::int64_t start_frames_ = 0;
    std::uint32_t start_part_ = 0;
    std::uint32_t ticks_ = 0; // it is not over while fewer whole frames than this have passed

    frame_time total_ = for_ever;
};

} // namespace coframe::detail
