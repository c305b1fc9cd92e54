#pragma once

#include <coframe/detail/waits/ticket_queue.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>

namespace coframe::detail {

class budget_wait;

/// The waiters of a budget that share their ticks: those of one scheduler, or of one skip. The first that
/// is not paused is asked in each tick. The rest are blocked until they are first, so they cost nothing.
struct budget_crowd final : counted, link<> {
    explicit budget_crowd(const tick_clock& ticks) noexcept : clock(&ticks) {}

    /// Has the first waiter asked in this tick.
    void wake_first() noexcept;

    const tick_clock* clock; // only compared
    ticket_order order;
};

/// A budget's time in the present tick, and the waiters that were put off.
class budget_state final : public ticket_queue {
public:
    void set_up(std::chrono::nanoseconds per_tick, std::function<std::chrono::nanoseconds()> clock) noexcept;
    void orphan() noexcept override;

private:
    friend budget_wait;

    /// Tells one tick from the next. Schedulers and skips each count their own.
    struct tick_id {
        std::uintptr_t clock = 0;
        std::uint64_t serial = 0;
        std::uint64_t count = 0;
        bool operator==(const tick_id&) const = default;
    };

    /// Begins a period, unless the last one was in this tick.
    void note_tick(const tick_clock& clock) noexcept;

    /// Starts the time if it has not started, which leaves all of it.
    [[nodiscard]] bool has_time_left();

    [[nodiscard]] ref<budget_crowd> crowd_for(const tick_clock& clock);

    /// Puts the waiters that have gone into a skip, or come out of one, in their new crowds. That may
    /// allocate, so it is left until a script can be given the exception.
    void sort_in_movers();

    std::chrono::nanoseconds per_tick_{};
    std::function<std::chrono::nanoseconds()> clock_;
    list<budget_crowd> crowds_; // their waiters own them
    list<budget_wait> movers_;

    // A period is a tick in which the budget is used, with the ticks that catch up after it.
    std::uint64_t period_ = 0;
    tick_id tick_;
    std::optional<std::chrono::nanoseconds> started_;
    bool is_spent_ = false;
    bool has_served_ = false; // one that was put off has gone on
};

class budget_wait final : public ticket_waiter {
public:
    explicit budget_wait(budget_state& budget) noexcept : ticket_waiter(budget) {}
    budget_wait(budget_wait&&) noexcept = default;
    ~budget_wait() { leave(); }

    bool suspend(promise_base& caller);
    void resume();

    verdict poll() override;
    bool step_aside() noexcept override;
    void rejoin() noexcept override;
    void recheck() noexcept override;
    void on_new_timeline() noexcept override;
    [[nodiscard]] bool guards_branches() const noexcept override { return true; } // to hear of a pause
    [[nodiscard]] const char* kind() const noexcept override { return "budget"; }

private:
    friend budget_state;

    [[nodiscard]] budget_state& budget() const noexcept { return source<budget_state>(); }
    [[nodiscard]] const tick_clock& ticks() const noexcept { return waiting().scope->source(); }

    void enter(ref<budget_crowd> crowd) noexcept;

    /// Leaves its crowd, if it is in one, and wakes the next.
    void leave() noexcept;

    /// Becomes a mover, with a turn to come.
    void start_moving() noexcept;

    ref<budget_crowd> crowd_;
    std::uint64_t put_off_in_ = 0; // a period
};

} // namespace coframe::detail
