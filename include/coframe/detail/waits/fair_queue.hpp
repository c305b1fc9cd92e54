#pragma once

#include <coframe/detail/waits/ticket_queue.hpp>

#include <cstddef>

namespace coframe::detail {

class queue_waiter;

/// First come, first served, for things that only one waiter can have: a channel's values, a gate's turn.
/// Those at the front get a *claim* and are made ready, but take nothing until they run, so that cancelling
/// one only passes its claim on. Paused waiters are passed over and keep their places.
class fair_queue : public ticket_queue {
public:
    /// Its owner is gone, so no more supply can come.
    void orphan() noexcept override;

    /// The supply that no waiter has a claim on.
    [[nodiscard]] std::size_t spare() const noexcept;

protected:
    /// How many waiters could be served now.
    [[nodiscard]] virtual std::size_t supply() const noexcept = 0;

    // What waiters without a claim are to do: go on waiting, go on with nothing, or be abandoned.
    enum class outlook { open, finished, hopeless };
    [[nodiscard]] virtual outlook prospects() const noexcept;

    /// To be called when the supply has grown or the prospects have changed.
    void serve() noexcept;

private:
    friend queue_waiter;
    std::size_t claims_ = 0;
};

class queue_waiter : public ticket_waiter {
public:
    bool suspend(promise_base& caller);

    /// Instead of suspend(), after a load: it queues up, or takes back its claim, and is not made ready.
    bool reenter(promise_base& caller, bool had_claim);

    /// Follows reenter(), once all are back: makes it ready if it has a claim, and serves the queue.
    void settle() noexcept;

    /// For one that has not started: it has a claim, whatever the supply, so resume() takes its turn.
    void pass() noexcept;

    /// In resume(): whether there is something to take. If so, take it and then call give_up_claim().
    [[nodiscard]] bool has_claim() const noexcept { return claim_; }

    bool start_wait(promise_base& caller) final { return suspend(caller); }
    verdict poll() noexcept final;
    verdict confirm() noexcept final { return poll(); }
    bool step_aside() noexcept final;
    void recheck() noexcept final { queue().serve(); }

protected:
    explicit queue_waiter(fair_queue& queue) noexcept : ticket_waiter(queue) {}
    queue_waiter(const queue_waiter&) noexcept = default;
    ~queue_waiter();

    void give_up_claim() noexcept;

private:
    friend fair_queue;
    [[nodiscard]] fair_queue& queue() const noexcept { return source<fair_queue>(); }
    void stake_claim() noexcept;

    bool claim_ = false;
};

} // namespace coframe::detail
