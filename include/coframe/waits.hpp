#pragma once

#include <coframe/detail/countdown.hpp>
#include <coframe/length.hpp>
#include <coframe/task.hpp>

#include <chrono>
#include <cstdint>

// The waits on time. Each resumes in the script's turn, owns nothing, and just ends when cancelled.

namespace coframe {

struct tick_info {
    std::uint64_t frame; ///< scheduler::frame()
    float delta;         ///< The seconds that this tick added to the scope's time: a frame times its speed.
};

struct next_frame_t {};
struct never_t {};

// Not inline: g++ would give them symbols that keep a plug-in from being unloaded.

/// Resumes in the next tick that the script's scope is not paused for, whatever its speed.
constexpr next_frame_t next_frame{};

/// Never resumes: the script lives until it is cancelled.
constexpr never_t never{};

namespace detail {

class next_frame_wait {
public:
    bool suspend(promise_base& frame) noexcept {
        host_ = frame.host;
        host_->reason = yield_reason::next_frame;
        return true;
    }

    tick_info resume() const noexcept { return {host_->frame, host_->delta()}; }

private:
    execution* host_;
};

template <class Length>
class timed_wait {
public:
    explicit timed_wait(Length time) noexcept : time_(time) {}
    bool suspend(promise_base& frame) const { return sleep(*frame.host, time_); }
    void resume() const noexcept {}

private:
    Length time_;
};

inline next_frame_wait make_wait(next_frame_t, wait_tag) noexcept {
    return {};
}

inline auto make_wait(never_t, wait_tag) noexcept {
    return timed_wait<frames>{frames(INT64_MAX)};
}

inline auto make_wait(frames time, wait_tag) noexcept {
    return timed_wait<frames>{time};
}

inline auto make_wait(length time, wait_tag) noexcept {
    return timed_wait<length>{time};
}

template <class Rep, class Period>
auto make_wait(std::chrono::duration<Rep, Period> time, wait_tag) noexcept {
    return timed_wait<std::chrono::duration<double>>{time};
}

} // namespace detail
} // namespace coframe
