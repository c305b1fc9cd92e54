#pragma once

#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/scheduler/lane_signal.hpp>
#include <coframe/detail/waits/carry.hpp>
#include <coframe/detail/waits/mailbox.hpp>
#include <coframe/detail/waits/wait_source.hpp>

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

namespace coframe::detail {

class event_waiter;
class value_waiter;

/// One link in a chain of an event's values, in the order of their notifies. The last is empty.
struct notified_value final : counted {
    ~notified_value() override;

    ref<counted> value;
    ref<notified_value> next;
};

/// Who listens to an event. They share one parcel for each notify, and each copies it when it runs.
///
/// A waiter that has been woken with a value *collects* the later ones until its turn. All that do so share
/// one chain, which ends when the last of them stops.
class event_state final : public wait_source {
public:
    [[nodiscard]] bool has_listeners() const noexcept {
        return !waiters_.empty() || collectors_ != 0 || in_lane_.has_listeners() || !subscriptions_.empty();
    }

    /// Either reaches every listener or throws and reaches none. `value` is null for an event<>.
    void notify(const ref<counted>& value, bool ignore_paused);

    void subscribe(mailbox& box) noexcept { subscriptions_.push_back(box); }
    void orphan() noexcept override;

private:
    friend event_waiter;
    friend value_waiter;

    template <class Prepare>
    void wake_listeners(bool ignore_paused, Prepare prepare) noexcept;

    list<source_waiter> passed_over_; // paused ones, so that no later notify has to look at them again
    list<mailbox> subscriptions_;
    lane_signal in_lane_;           // only an event<> has listeners there
    ref<notified_value> chain_end_; // while there are collectors
    std::size_t collectors_ = 0;
};

class event_waiter : public source_waiter {
public:
    void rejoin() noexcept final;
    [[nodiscard]] const char* kind() const noexcept final { return "event"; }
    [[nodiscard]] wait_form form() const noexcept override { return wait_form::signal; }
    bool start_wait(promise_base& caller) override { return listen(caller); }

protected:
    explicit event_waiter(event_state& state) noexcept : source_waiter(state) {}
    event_waiter(const event_waiter&) noexcept = default;
    ~event_waiter() = default;

    /// The suspend() of a wait that gives no value.
    bool listen(promise_base& caller);

private:
    bool listen_among_worlds(promise_base& caller);
};

/// The waiter of an event that has values.
class value_waiter : public event_waiter {
public:
    /// It takes the first of the values that this event has kept for the strand, if there are any.
    bool suspend(promise_base& caller);

    verdict poll() final;
    bool step_aside() noexcept final;
    [[nodiscard]] wait_form form() const noexcept final { return wait_form::event; }
    bool start_wait(promise_base& caller) final { return suspend(caller); }

    /// What it has been woken with, or null.
    [[nodiscard]] counted* value() const noexcept { return value_.get(); }

    /// The values that have been kept for it since, oldest first.
    [[nodiscard]] std::vector<counted*> later_values() const;

    [[nodiscard]] bool is_collecting() const noexcept { return is_collecting_; }
    [[nodiscard]] bool ignores_pauses() const noexcept { return ignores_pauses_; }

    /// For one that has not started: resume() is to give that value.
    void pass(ref<counted> value) noexcept { value_ = std::move(value); }

    /// For one that is blocked: wakes it as a notify of each of the values would, and no other waiter.
    /// `ignores_pauses` is the event's rule.
    void wake_with(std::span<const ref<counted>> values, bool collects, bool ignores_pauses);

protected:
    explicit value_waiter(event_state& state) noexcept : event_waiter(state) {}
    value_waiter(const value_waiter& unstarted) noexcept : event_waiter(unstarted) {}
    ~value_waiter() {
        if (is_collecting_) stop_collecting();
    }

    /// In its strand's turn: leaves the later values for the strand's next waits on this event.
    void pass_on_later_values() const {
        if (later_) keep_for_strand();
    }

private:
    friend event_state;

    void start_collecting(bool ignores_pauses) noexcept;
    void stop_collecting() noexcept;
    void keep_for_strand() const;

    ref<counted> value_;
    ref<notified_value> later_;
    const notified_value* later_end_ = nullptr; // once it has stopped collecting
    bool is_collecting_ = false;
    bool ignores_pauses_ = false;
};

/// A listener's own copy of an event's value.
template <class T>
T copy_of(const counted* value) {
    if constexpr (!std::is_void_v<T>) return static_cast<const parcel<T>*>(value)->value;
}

template <class T>
class event_wait final : public value_waiter {
public:
    explicit event_wait(event_state& state) noexcept : value_waiter(state) {}

    T resume() const {
        pass_on_later_values();
        return copy_of<T>(value());
    }

    void carry(value_port& port) override { carry_parcel<T>(port); }
};

template <>
class event_wait<void> final : public event_waiter {
public:
    explicit event_wait(event_state& state) noexcept : event_waiter(state) {}
    bool suspend(promise_base& caller) { return listen(caller); }
    void resume() const noexcept { stop_listening(); }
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
    [[nodiscard]] wait_form form() const noexcept override { return wait_form::subscription; }
    void carry(value_port& port) override { carry_parcel<T>(port); }
};

} // namespace coframe::detail
