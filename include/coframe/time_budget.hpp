#pragma once

#include <coframe/detail/waits/budget_state.hpp>

#include <chrono>
#include <functional>

namespace coframe {

/// Spreads work over ticks, so that it takes no more than so much real time in each. Await it before each
/// piece of work: it goes on at once while time is left in this tick, and otherwise in a later one.
///
/// The ticks that one run of the scheduler's timer gives count as one.
///
/// The time starts when a script first awaits the budget, or goes on from it, in a tick. Those that were put
/// off go on in the next tick, longest waiter first, while time is left. The first always does, and paused
/// ones are passed over. It can move while scripts wait, and destroying it abandons them. Awaiting one that
/// has been moved from throws std::logic_error.
class time_budget {
public:
    /// `clock` gives the time since any fixed moment, and empty means std::chrono::steady_clock. An exception
    /// from it reaches the script. Throws std::invalid_argument if `per_tick` is negative or NaN.
    explicit time_budget(std::chrono::duration<double> per_tick,
                         std::function<std::chrono::nanoseconds()> clock = {});

    friend detail::budget_wait make_wait(const time_budget& self, detail::wait_tag) {
        return detail::budget_wait{self.state()};
    }

private:
    [[nodiscard]] detail::budget_state& state() const;

    detail::owner<detail::budget_state> state_;
};

} // namespace coframe
