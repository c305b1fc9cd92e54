#pragma once

#include <coframe/detail/support/heap.hpp>
#include <coframe/detail/waits/wait_source.hpp>

#include <cstdint>

namespace coframe::detail {

class ticket_waiter;

/// Waiters in the order of their tickets. Those that are passed over in a pause keep their places.
///
/// Of the waiters in one scope that are passed over together, only the first is parked, and the rest
/// *follow* it out of sight. So the next pause of that scope costs one step, however many wait there. This
/// relies on a waiter staying in one scope for life.
class ticket_order {
public:
    /// The longest waiter that has not been passed over. Null if there is none.
    [[nodiscard]] ticket_waiter* first() const noexcept;

    /// Passes over the paused waiters at the front, and gives first(). It stops at a paused one that is still
    /// to have a turn.
    [[nodiscard]] ticket_waiter* first_after_paused() noexcept;

    /// The longest of the waiters that have been passed over. Null if there is none.
    [[nodiscard]] ticket_waiter* first_paused() const noexcept { return paused_.top(); }

private:
    friend ticket_waiter;

    list<ticket_waiter> newcomers_; // oldest first
    heap<ticket_waiter> others_;
    heap<ticket_waiter> paused_;
};

/// A source that serves the longest waiter first.
class ticket_queue : public wait_source {
protected:
    ticket_order order_;

private:
    friend ticket_waiter;
    std::uint64_t tickets_ = 0;
};

class ticket_waiter : public source_waiter, public heap_node {
public:
    [[nodiscard]] bool precedes(const ticket_waiter& other) const noexcept { return ticket_ < other.ticket_; }

    /// Goes back to its place in the queue.
    void rejoin() noexcept override;

    /// Leaves its order, if it is in one. True if a follower has come forward in its place.
    bool step_out() noexcept;

protected:
    explicit ticket_waiter(ticket_queue& queue) noexcept : source_waiter(queue) {}
    /// Only for a wait that has not started.
    // NOLINTNEXTLINE(bugprone-copy-constructor-init): the copy is in no heap
    ticket_waiter(const ticket_waiter& other) noexcept : source_waiter(other), heap_node() {}
    ~ticket_waiter() { step_out(); }

    void take_ticket() noexcept { ticket_ = ++source<ticket_queue>().tickets_; }

    /// Takes the next ticket, and blocks at the back of the queue. Waking it takes it out again.
    bool queue_up() noexcept;

    /// Takes the place that its ticket gives it, with its followers. Waking it leaves it there.
    void join(ticket_order& order) noexcept;

    /// The same among those that have been passed over, for a waiter that the scheduler has parked.
    void join_paused(ticket_order& order) noexcept;

private:
    friend ticket_order;

    void move_to(heap<ticket_waiter>* next) noexcept;

    /// Takes `next` and its followers as followers, if they are in its scope and all come later.
    [[nodiscard]] bool try_to_lead(ticket_waiter& next) noexcept;

    std::uint64_t ticket_ = 0;
    ticket_order* order_ = nullptr;
    heap<ticket_waiter>* heap_ = nullptr;
    list<ticket_waiter> followers_; // oldest first
};

} // namespace coframe::detail
