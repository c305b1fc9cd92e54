#pragma once

#include <coframe/detail/scheduler/context_wait.hpp>
#include <coframe/scheduler.hpp>

#include <chrono>
#include <cstdint>

namespace coframe {

/// What `co_await this_script` gives. Its spawn() and make_scope() work in the script's own scope.
class script_context : public detail::spawner {
public:
    /// scheduler::frame(), but in a saved script it goes on from the save that was loaded. Throws
    /// std::logic_error once the scheduler is gone.
    [[nodiscard]] std::uint64_t frame() const;

    /// The script's scheduler. Throws std::logic_error once that is gone.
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

/// The type of this_script.
struct this_script_t {};

/// Awaiting it gives the script_context, and never suspends.
constexpr this_script_t this_script{};

} // namespace coframe
