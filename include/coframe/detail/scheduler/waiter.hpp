#pragma once

#include <coframe/detail/scheduler/awaitable.hpp>
#include <coframe/detail/scheduler/promise.hpp>
#include <coframe/detail/scheduler/strand.hpp>
#include <coframe/detail/scheduler/whereabouts.hpp>
#include <coframe/detail/support/list.hpp>
#include <coframe/detail/time/frame_time.hpp>

#include <optional>
#include <string>
#include <vector>

namespace coframe::detail {

struct script;
class value_port;

/// What a snapshot shows of a wait beyond its kind.
struct wait_details {
    std::optional<frame_time> left;
    std::vector<std::string> holders;
    std::size_t holder_count = 0; // if there are more than those
};

/// What a recorder is told of a wait.
enum class wait_sort : std::uint8_t { other, length, combinator };

/// What a wait is, as far as a save is concerned. The recorder takes a waiter for the class that is named
/// here.
enum class wait_form : std::uint8_t {
    opaque,       // no save can hold it
    none,         // it takes no time and has no result, or it is the recorder's own
    condition,    // it is asked in each tick
    signal,       // it is woken once, and gives nothing
    event,        // a value_waiter
    opened,       // an opened_wait
    change,       // a signal whose result is read in its turn
    interrupt,    // a state_interrupt
    turn,         // a labelled_wait
    receive,      // a mailbox_waiter that gives an optional
    subscription, // any other mailbox_waiter
    acquire,      // an acquire_wait
    tween,        // an animation
    animate,      // an animation that shows itself through a function of the user's
    call,         // a call_wait
};

/// What the lane calls in each tick in place of a waiter's poll(). It begins as a coroutine's frame does,
/// with the function to call, so that the lane can treat the two alike.
struct direct_poll {
    void (*call)(void* self);
};

/// The one way in which a wait suspends its strand, wakes it and abandons it. The link is for the list of
/// whatever is waited on, so a wait that is cancelled leaves that list by being destroyed.
///
///     bool suspend(promise_base& caller) {
///         if (!begin(caller)) return true;
///         if (it has happened) return false;
///         source.waiters.push_back(*this);
///         return block();
///     }
class waiter : public link<> {
public:
    /// What happens when the strand's turn comes.
    enum class verdict {
        resume,
        abandon,
        keep_waiting,  // until it is woken again
        try_next_tick, // nothing has happened
        go_next_tick,  // it made progress, which counts as a resume
    };

    /// Asked in the strand's turn. It may run the user's code: an exception resumes the strand, and
    /// rethrow_if_failed() raises it there.
    virtual verdict poll() { return abandoned_ ? verdict::abandon : verdict::resume; }

    /// For a waiter that is asked in each tick: its polled_directly base, if it has one.
    [[nodiscard]] virtual direct_poll* direct() noexcept { return nullptr; }

    /// For a length or an animation that is over: when that was, in its scope's time. Otherwise for_ever.
    [[nodiscard]] virtual frame_time deadline() const noexcept { return for_ever; }

    /// What its poll() says while the wait goes on.
    [[nodiscard]] virtual verdict while_waiting() const noexcept { return verdict::try_next_tick; }

    /// Asked after poll() said resume, if observers have run since.
    virtual verdict confirm() noexcept { return verdict::resume; }

    [[nodiscard]] virtual const char* kind() const noexcept = 0;
    virtual void describe(wait_details&) const {}

    /// Its turn came in a paused scope. True if it gives up being ready, to be sent rejoin() and then
    /// recheck() when the pause ends. All that a pause held have rejoined before any is rechecked.
    virtual bool step_aside() noexcept { return false; }
    virtual void rejoin() noexcept {}
    virtual void recheck() noexcept {}

    /// Whether a waiter that is asked in each tick must keep the turn that it misses in a pause, so that it
    /// is still asked before the branches to its right go on.
    [[nodiscard]] virtual bool guards_branches() const noexcept { return false; }

    /// Its scope has gone into a skip, or come out of one. It may wake waiters.
    virtual void on_new_timeline() noexcept {}

    /// A script that is to be cancelled with this wait.
    [[nodiscard]] virtual script* callee() const noexcept { return nullptr; }

    // A recorder needs these three of any wait that is not opaque.
    [[nodiscard]] virtual wait_form form() const noexcept { return wait_form::opaque; }

    /// Its suspend().
    virtual bool start_wait(promise_base&) { return false; }

    /// Writes or reads its result, or else what it needs to go on.
    virtual void carry(value_port&) {}

    // Both leave the list and make the strand ready, and neither runs anything.
    void wake() noexcept;
    void abandon() noexcept;

    [[nodiscard]] bool is_paused() const noexcept;

    /// Sets aside a waiter in a paused scope, as if it had said yes to step_aside().
    void park() noexcept;

    /// begin() and block() in one, for a wait that has just joined a list. It leaves that list again if the
    /// script is to be destroyed here. Returns true.
    bool begin_blocked(promise_base& caller) noexcept;

protected:
    waiter() noexcept = default;
    waiter(const waiter&) noexcept = default;
    ~waiter() = default;

    /// Counts the wait. False if the script is to be destroyed here: suspend() then just returns true.
    [[nodiscard]] bool begin(promise_base& caller, wait_sort sort = wait_sort::other) noexcept;

    // Each suspends the strand, clears its credit and returns true.
    bool block() noexcept;
    bool block_until_next_tick() noexcept;
    bool block_for_ever() noexcept; // it is abandoned in its turn

    /// For a branch whose deadline() has passed: it is ready at once, behind those with an earlier one.
    bool yield_to_earlier_deadlines() noexcept;

    [[nodiscard]] bool is_in_branch() const noexcept { return strand_->slot == strand::no_slot; }

    /// For a wait on that signal, which has not been closed. True if the strand goes on listening in the
    /// lane, and so is suspended. Otherwise the wait begins as any other does.
    [[nodiscard]] bool listens_in_lane(promise_base& caller, lane_signal& signal) noexcept {
        execution& runtime = *caller.runtime;
        strand& runner = *runtime.current;
        runtime.signal = &signal;
        if (runner.status() != strand_status::listening) return false;
        strand_ = &runner;
        runner.wait = this;
        runtime.reason = yield_reason::listens;
        return true;
    }

    /// The resume() of such a wait has to call this, since the lane resumes a strand without a look at it.
    void stop_listening() const noexcept { strand_->wait = nullptr; }

    void rethrow_if_failed() const;

    /// Tells the lane, from a direct_poll's call, that poll() would have said resume.
    void end_direct_poll() const noexcept;

    /// Sets execution::kept, for a wait whose strand is running.
    void leave_kept(ref<counted> values) const noexcept;

    /// The strand that waits, from begin() on.
    [[nodiscard]] strand& waiting() const noexcept { return *strand_; }

private:
    friend class wake_batch;
    friend struct waiter_access;
    template <class>
    friend class polled_directly;

    strand* strand_ = nullptr;
    bool abandoned_ = false;
};

/// A base for a waiter that is asked in every tick. Its `bool goes_on()` does what poll() does, and is false
/// where that would resume the strand.
template <class Wait>
class polled_directly : public direct_poll {
public:
    static void poll_one(void* self) {
        Wait& wait = static_cast<Wait&>(*static_cast<direct_poll*>(self));
        if (!wait.goes_on()) [[unlikely]]
            wait.end_direct_poll();
    }

protected:
    polled_directly() noexcept : direct_poll{poll_one} {}
};

/// Wakes waiters that are in no list, by the time it is destroyed. For many of them that is quicker than
/// wake(), since their strands come from memory side by side.
class wake_batch {
public:
    wake_batch() noexcept = default;
    wake_batch(const wake_batch&) = delete;
    ~wake_batch() { flush(); }

    void add(const waiter& wait) noexcept {
        COFRAME_ASSERT(!wait.is_linked());
        strands_[size_++] = wait.strand_;
        if (size_ == capacity) flush();
    }

private:
    static constexpr std::size_t capacity = 64;

    void flush() noexcept;

    std::size_t size_ = 0;
    strand* strands_[capacity];
};

/// Starts the script's count towards the limit for runaways again, after progress that cannot go on for ever.
void forgive_waits(strand& runner) noexcept;

/// Reports an exception that no task can be given, as a failure of the strand's script.
void report_failure(strand& runner, std::exception_ptr error) noexcept;

/// Called once, the next time that the scheduler has nothing ready. Destroying it withdraws it.
class idle_hook : public link<> {
public:
    virtual void on_idle() noexcept = 0;

    /// Does nothing if it has been requested already.
    void request(const strand& in_scheduler_of) noexcept;

    /// Has it called at the start of the next tick or flush instead.
    void request_for_next_round(const strand& in_scheduler_of) noexcept;

protected:
    ~idle_hook() = default;
};

} // namespace coframe::detail
