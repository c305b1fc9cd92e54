#pragma once

#include <coframe/detail/spawner.hpp>
#include <coframe/scheduler.hpp>

#include <chrono>
#include <cstdint>

namespace coframe {
namespace detail {
class context_wait;
}

/// What `co_await this_script` gives. Its spawn() and make_scope() work in the script's own scope.
class script_context : public detail::spawner {
public:
    // Once the scheduler is gone, these two are calls in the wrong state.
    [[nodiscard]] std::uint64_t frame() const;
    [[nodiscard]] coframe::scheduler& scheduler() const;

    /// How far the running script or branch is past its last deadline. Its next timed wait is that much
    /// shorter.
    [[nodiscard]] std::chrono::nanoseconds overshoot() const noexcept;

    /// Whether a skip is running the script's scope, so that it can leave out sounds and the like.
    [[nodiscard]] bool is_skipping() const noexcept;

private:
    friend detail::context_wait;
    using spawner::spawner;
};

struct this_script_t {};

/// Awaiting it gives the script_context, and never suspends.
constexpr this_script_t this_script{};

namespace detail {

class context_wait {
public:
    bool suspend(promise_base& frame) noexcept;
    [[nodiscard]] script_context resume() const noexcept;

private:
    scope_state* home_ = nullptr;
};

inline context_wait make_wait(this_script_t, wait_tag) noexcept {
    return {};
}

} // namespace detail
} // namespace coframe
