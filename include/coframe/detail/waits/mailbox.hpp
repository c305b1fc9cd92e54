#pragma once

#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/waits/fair_queue.hpp>
#include <coframe/detail/waits/parcel_queue.hpp>

#include <cstddef>

namespace coframe::detail {

/// A queue of parcels and of those who wait for them: a channel, or a subscription. The first link is for an
/// event's list of subscriptions.
class mailbox final : public fair_queue, public link<>, public link<unsaved> {
public:
    [[nodiscard]] std::size_t size() const noexcept { return parcels_.size(); }
    [[nodiscard]] bool is_closed() const noexcept { return closed_; }

    /// After make_room(), push() cannot fail.
    void make_room() { parcels_.make_room(); }
    void push(ref<counted> item) noexcept;

    /// Null for an event without a value.
    [[nodiscard]] counted* front() const noexcept { return parcels_.front(); }

    /// The caller lets go of the parcel, and so runs the user's destructor, when all else is in order.
    [[nodiscard]] ref<counted> pop() noexcept { return parcels_.pop(); }

    /// Calls `visit(counted*)` for each parcel, oldest first.
    template <class Visitor>
    void for_each(Visitor visit) const {
        parcels_.for_each(visit);
    }

    void close() noexcept;

    /// Drops its parcels and opens it, as when a game is loaded.
    void reset() noexcept;

    void orphan() noexcept override;

private:
    [[nodiscard]] std::size_t supply() const noexcept override { return size(); }
    [[nodiscard]] outlook prospects() const noexcept override;

    parcel_queue parcels_;
    bool closed_ = false;
};

/// Tells the recorder of the running script, if there is one, of a subscription that it has made.
void tell_of_subscription(mailbox& box, void (*carry)(value_port&));

class mailbox_waiter : public queue_waiter {
public:
    [[nodiscard]] mailbox& box() const noexcept { return source<mailbox>(); }

    /// For one that has not started: resume() is to give that value, and leave the box alone.
    void pass_value(ref<counted> item);

protected:
    explicit mailbox_waiter(mailbox& box) noexcept : queue_waiter(box) {}
    mailbox_waiter(const mailbox_waiter&) noexcept = default;
    ~mailbox_waiter() = default;

    /// Reads the front parcel and then removes it, so that a copy which throws loses nothing.
    template <class Result, class Reader>
    Result take(Reader read) {
        Result value = read(box().front());
        const ref<counted> taken = box().pop();
        give_up_claim();
        return value;
    }
};

/// Lets a journal save what is in a channel or a subscription.
struct signal_access {
    template <class Signal>
    static const ref<mailbox>& mailbox_of(const Signal& signal) {
        return state_to_use(signal.box_, "a channel or a subscription");
    }

    /// Null before its first use. It may be called from either side of a world's border.
    template <class Signal>
    static const mailbox* peek_mailbox(const Signal& signal) noexcept {
        return signal.box_.peek();
    }

    template <class Event, class State>
    static auto subscribe(State& state) {
        return Event::subscribe_to(state);
    }

    template <class Event>
    static const auto& state_of(const Event& event) {
        return state_to_use(event.state_, "an event");
    }
};

} // namespace coframe::detail
