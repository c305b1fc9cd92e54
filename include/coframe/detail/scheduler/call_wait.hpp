#pragma once

#include <coframe/detail/scheduler/spawner.hpp>
#include <coframe/hold.hpp>
#include <coframe/length.hpp>

#include <chrono>
#include <cstddef>
#include <utility>

namespace coframe::detail {

/// Cancels all in the scope, and launches the script once that is destroyed.
void relaunch(scope_state* home, script& record);

/// Has the end of a script that has not been launched close the scope that it runs in.
void close_scope_after(script& record);

/// Starts a script in another scope and waits for it. Cancelling the wait cancels the script.
class call_wait final : public end_wait {
public:
    call_wait(ref<scope_state> home, ref<script> target) noexcept
        : end_wait(std::move(target)), home_(std::move(home)) {}
    call_wait(call_wait&&) noexcept = default;
    ~call_wait();

    bool suspend(promise_base& caller);

    /// The parcel with the result, or null for void.
    counted* resume();

    verdict poll() noexcept override;
    [[nodiscard]] script* callee() const noexcept override;
    [[nodiscard]] script& target() const noexcept { return *target_; }
    [[nodiscard]] wait_form form() const noexcept override { return wait_form::call; }
    bool start_wait(promise_base& caller) override { return suspend(caller); }

    /// For a replay: the callee is to have its first turn at once, even in a paused scope.
    void ignore_pause() noexcept { ignores_pause_ = true; }

private:
    ref<scope_state> home_;
    bool started_ = false;
    bool ignores_pause_ = false;
};

template <class T>
task<T> run_call(call_wait call) {
    [[maybe_unused]] counted* result = co_await in_place<call_wait>{call};
    if constexpr (!std::is_void_v<T>) co_return parcel<result_slot<T>>::in(*result).take();
}

} // namespace coframe::detail
