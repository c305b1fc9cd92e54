#pragma once

#include <coframe/detail/scheduler/result_slot.hpp>
#include <coframe/detail/waits/event_state.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace coframe {

/// What an event does for a waiter whose scope is paused.
enum class while_paused {
    deliver, ///< It gets the value, and runs when the pause ends.
    ignore,  ///< It misses the value and goes on waiting, as suits input.
};

/// What an event can carry: nothing, or a value of which each listener gets a copy.
template <class T>
concept event_value = std::is_void_v<T> || (std::is_object_v<T> && std::copy_constructible<T>);

template <event_value T>
class event;

/// Queues every value of an event while it lives, paused or not. Awaiting it gives the oldest, at once if
/// there is one. When the event is gone and the queue is drained, a wait on it is abandoned.
template <event_value T = void>
class [[nodiscard("keep the subscription in a variable, and co_await that")]] subscription {
public:
    /// Subscribed to nothing.
    subscription() noexcept = default;

    /// The values that have been queued and not yet taken.
    [[nodiscard]] std::size_t size() const noexcept { return box_.peek() ? box_.peek()->size() : 0; }

    friend detail::subscription_wait<T> make_wait(const subscription& self, detail::wait_tag) {
        if (!self.box_.peek()) self.box_.get()->orphan();
        return detail::subscription_wait<T>{*detail::state_to_use(self.box_, "a subscription")};
    }

private:
    friend event<T>;
    friend detail::signal_access;
    detail::owner<detail::mailbox> box_;
};

/// Tells the scripts that are waiting at that moment. Awaiting it gives a copy of the next value. Values that
/// come between a script's waking and its turn are kept for it, until it next suspends. An event can move
/// while scripts wait; destroying it abandons those that it has not woken.
template <event_value T = void>
class event {
public:
    event() noexcept = default;
    explicit event(while_paused policy) noexcept : policy_(policy) {}

    /// Makes the waiters ready. They run later in this tick, or else in the next tick or flush.
    void notify()
        requires std::is_void_v<T>
    {
        if (has_listeners()) deliver({});
    }

    void notify(detail::value_of<T> value)
        requires(!std::is_void_v<T>)
    {
        if (has_listeners()) deliver(detail::ref<detail::counted>{new detail::parcel<T>{std::move(value)}});
    }

    /// Starts to queue the event's values, so that a script which is busy misses none.
    subscription<T> subscribe() const { return subscribe_to(*detail::state_to_use(state_, "an event")); }

    friend detail::event_wait<T> make_wait(const event& self, detail::wait_tag) {
        return detail::event_wait<T>{*detail::state_to_use(self.state_, "an event")};
    }

private:
    friend detail::signal_access;

    static subscription<T> subscribe_to(detail::event_state& state) {
        subscription<T> made;
        detail::mailbox& box = *made.box_.get();
        detail::tell_of_subscription(box, detail::carry_parcel<T>);
        state.is_orphaned() ? box.orphan() : state.subscribe(box);
        return made;
    }

    [[nodiscard]] bool has_listeners() const {
        detail::require_same_side(state_.place(), "an event");
        return state_.peek() && state_.peek()->has_listeners();
    }

    void deliver(const detail::ref<detail::counted>& value) {
        state_.get()->notify(value, policy_ == while_paused::ignore);
    }

    detail::owner<detail::event_state> state_;
    while_paused policy_ = while_paused::deliver;
};

} // namespace coframe
