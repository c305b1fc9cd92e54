#pragma once

#include <coframe/detail/scheduler/countdown.hpp>
#include <coframe/detail/scheduler/script_body.hpp>

#include <optional>
#include <utility>

namespace coframe::detail {

/// Sets the credit of the strand that awaits it, and never suspends.
class credit_wait : public plain_wait, public unplaced_wait {
public:
    explicit credit_wait(length credit) noexcept : credit_(credit) {}

    bool suspend(promise_base& caller) const {
        strand& runner = *caller.runtime->current;
        const std::optional<frame_time> time = measure(credit_, rate_of(runner));
        if (!time) bad_value("a credit must be at most 100 years");
        set_credit(runner, *time);
        return false;
    }

    void resume() const noexcept {}

private:
    length credit_;
};

template <class T>
task<T> run_with_credit(length credit, task<T> work) {
    co_await take_name{task_access::promise_of(work)};
    co_await credit_wait{credit};
    co_return co_await std::move(work);
}

} // namespace coframe::detail
