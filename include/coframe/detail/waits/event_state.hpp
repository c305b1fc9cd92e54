#pragma once

#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/waits/mailbox.hpp>
#include <coframe/detail/waits/wait_source.hpp>

#include <type_traits>

namespace coframe::detail {

class event_waiter;

/// Who listens to an event. They share one parcel for each notify, and each copies it when it runs.
class event_state final : public wait_source {
public:
    [[nodiscard]] bool has_listeners() const noexcept { return !waiters_.empty() || !subscriptions_.empty(); }

    /// Either reaches every listener or throws and reaches none.
    void notify(const ref<counted>& value, bool ignore_paused);

    void subscribe(mailbox& box) noexcept { subscriptions_.push_back(box); }
    void orphan() noexcept override;

private:
    friend event_waiter;

    list<source_waiter> passed_over_; // paused ones, so that no later notify has to look at them again
    list<mailbox> subscriptions_;
};

class event_waiter : public source_waiter {
public:
    bool suspend(promise_base& caller) { return await_wake(caller); }
    void rejoin() noexcept final;
    [[nodiscard]] const char* kind() const noexcept final { return "event"; }

protected:
    explicit event_waiter(event_state& state) noexcept : source_waiter(state) {}
    event_waiter(const event_waiter&) noexcept = default; // skippable copies a trigger that has not started
    event_waiter(event_waiter&&) noexcept = default;
    ~event_waiter() = default;

    [[nodiscard]] counted* value() const noexcept { return value_.get(); }

private:
    friend event_state;
    ref<counted> value_;
};

/// A listener's own copy of an event's value.
template <class T>
T copy_of(const counted* value) {
    if constexpr (!std::is_void_v<T>) return static_cast<const parcel<T>*>(value)->value;
}

template <class T>
class event_wait final : public event_waiter {
public:
    explicit event_wait(event_state& state) noexcept : event_waiter(state) {}
    T resume() const { return copy_of<T>(value()); }
};

template <class T>
class subscription_wait final : public mailbox_waiter {
public:
    explicit subscription_wait(mailbox& box) noexcept : mailbox_waiter(box) {}

    T resume() {
        if constexpr (std::is_void_v<T>)
            take<bool>([](const counted*) { return true; });
        else
            return take<T>(copy_of<T>);
    }

    [[nodiscard]] const char* kind() const noexcept override { return "subscription"; }
};

} // namespace coframe::detail
