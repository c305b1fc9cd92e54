#pragma once

#include <coframe/detail/scheduler/waiter.hpp>
#include <coframe/detail/waits/race_join.hpp>
#include <coframe/task.hpp>

#include <optional>
#include <type_traits>
#include <utility>

namespace coframe::detail {

/// Ends when its test is false.
template <class Test>
class guard_wait final : public waiter, public polled_directly<guard_wait<Test>>, public plain_wait {
public:
    explicit guard_wait(Test test) : test_(std::move(test)) {}

    bool suspend(promise_base& caller) {
        if (!begin(caller)) return true;
        return goes_on() && block_until_next_tick();
    }

    void resume() const { rethrow_if_failed(); }

    bool goes_on() { return static_cast<bool>(test_()); }
    verdict poll() override { return goes_on() ? verdict::try_next_tick : verdict::resume; }
    [[nodiscard]] wait_form form() const noexcept override { return wait_form::condition; }
    bool start_wait(promise_base& caller) override { return suspend(caller); }
    direct_poll* direct() noexcept override { return this; }
    [[nodiscard]] bool guards_branches() const noexcept override { return true; }
    [[nodiscard]] const char* kind() const noexcept override { return "condition"; }

private:
    Test test_;
};

/// The guard is the left branch, so its turn comes first.
template <class T>
task<result_in_time<T>> run_guarded(task<> guard, task<T> work) {
    fixed_join<void, T> branches{join_rule::first_strict, guard, work};
    const std::size_t winner = co_await in_place<join>{branches};
    if constexpr (std::is_void_v<T>)
        co_return winner == 1;
    else if (winner == 1)
        co_return result_in_time<T>{std::in_place, std::get<1>(branches.results).take()};
    else
        co_return std::nullopt;
}

} // namespace coframe::detail
