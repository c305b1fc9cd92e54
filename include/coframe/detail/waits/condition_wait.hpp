#pragma once

#include <coframe/detail/scheduler/waiter.hpp>
#include <coframe/task.hpp>

#include <type_traits>
#include <utility>

namespace coframe::detail {

template <class Condition>
class condition_wait final : public waiter, public polled_directly<condition_wait<Condition>> {
public:
    explicit condition_wait(Condition test) : test_(std::move(test)) {}

    bool suspend(promise_base& caller) {
        if (!begin(caller)) return true;
        if (test_()) return false;
        return block_until_next_tick();
    }

    void resume() const { rethrow_if_failed(); }

    bool goes_on() { return !test_(); }
    verdict poll() override { return goes_on() ? verdict::try_next_tick : verdict::resume; }
    [[nodiscard]] wait_form form() const noexcept override { return wait_form::condition; }
    bool start_wait(promise_base& caller) override { return suspend(caller); }
    direct_poll* direct() noexcept override { return this; }
    [[nodiscard]] const char* kind() const noexcept override { return "condition"; }

private:
    Condition test_;
};

} // namespace coframe::detail
