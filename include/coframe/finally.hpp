#pragma once

#include <concepts>
#include <utility>

namespace coframe {

/// Calls a function when it goes out of scope: whether the script returns, throws or is cancelled.
/// The function must not throw.
template <std::invocable Action>
class finally {
public:
    [[nodiscard("name the guard, or it runs at once")]] explicit finally(Action action)
        : action_(std::move(action)) {}
    finally(const finally&) = delete;
    finally& operator=(const finally&) = delete;
    ~finally() { action_(); }

private:
    Action action_;
};

} // namespace coframe
