#pragma once

#include <coframe/detail/scheduler/countdown.hpp>
#include <coframe/length.hpp>
#include <coframe/task.hpp>
#include <coframe/tick_info.hpp>

#include <chrono>
#include <cstdint>

namespace coframe {
struct next_frame_t;
struct never_t;
} // namespace coframe

namespace coframe::detail {

class next_frame_wait {
public:
    bool suspend(promise_base& caller) noexcept {
        runtime_ = caller.runtime;
        COFRAME_ASSERT(runtime_->reason == yield_reason::next_frame);
        return true;
    }

    tick_info resume() const noexcept { return {runtime_->frame + runtime_->frame_shift, runtime_->delta}; }

private:
    execution* runtime_;
};

template <class Length>
class timed_wait {
public:
    explicit timed_wait(Length time) noexcept : time_(time) {}
    bool suspend(promise_base& caller) const { return sleep(*caller.runtime, time_); }
    void resume() const noexcept {}

private:
    Length time_;
};

inline next_frame_wait make_wait(const next_frame_t&, wait_tag) noexcept {
    return {};
}

inline auto make_wait(const never_t&, wait_tag) noexcept {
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

} // namespace coframe::detail
