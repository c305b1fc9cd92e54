#pragma once

#include <coframe/detail/support/list.hpp>

namespace coframe::detail {

struct listener_group;

/// Part of a source that wakes all of its waiters at once, and has nothing to give them. Scripts that wait on
/// it again and again listen in the lane, as a bit each, and are in no list of the source's meanwhile. One
/// that leaves the lane is sent waiter::rejoin().
class lane_signal {
public:
    lane_signal() noexcept = default;
    lane_signal(const lane_signal&) = delete;
    ~lane_signal();

    /// It may still be true when the last has gone, until the next waking.
    [[nodiscard]] bool has_listeners() const noexcept { return !groups_.empty(); }

    void wake_listeners() noexcept;

    /// Has those that have not been woken leave the lane.
    void evict_listeners() noexcept;

private:
    friend listener_group;
    list<listener_group, lane_signal> groups_;       // all that have listeners
    list<listener_group, lane_signal> empty_groups_; // since the last waking
};

} // namespace coframe::detail
