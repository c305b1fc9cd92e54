#pragma once

#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/scheduler/waiter.hpp>
#include <coframe/detail/support/list.hpp>

namespace coframe::detail {

class source_waiter;

/// The tag of a saved script's lists of what it has got past its journal.
struct unsaved;

/// The base of all that scripts wait on within one thread: events, channels, gates, wait queues and the rest.
/// Its owner and its waits share it, so the owner can move or go while scripts wait.
class wait_source : public counted {
public:
    // Defined in the library, so that the vtable is there and not in a plug-in that is the first to wait.
    ~wait_source() override;

    /// Its owner is gone, so the waiters that it has not woken are abandoned.
    virtual void orphan() noexcept;

    [[nodiscard]] bool is_orphaned() const noexcept { return orphaned_; }

    /// Whether a save holds its state, as it does that of a channel or a state machine that is kept.
    [[nodiscard]] bool is_saved() const noexcept { return is_saved_; }
    void mark_saved() noexcept { is_saved_ = true; }

protected:
    void mark_orphaned() noexcept;

    static void wake_each(list<source_waiter>& waiters) noexcept;
    static void abandon_each(list<source_waiter>& waiters) noexcept;

    list<source_waiter> waiters_; // oldest first

private:
    friend source_waiter;
    bool orphaned_ = false;
    bool is_saved_ = false;
};

/// A wait on a wait_source, which it keeps alive.
class source_waiter : public waiter {
protected:
    explicit source_waiter(wait_source& source) noexcept : source_(&source) {}
    source_waiter(const source_waiter&) noexcept = default;
    ~source_waiter() { unlink(); } // before the source, which owns the list, can go

    template <class Source>
    [[nodiscard]] Source& source() const noexcept {
        return static_cast<Source&>(*source_);
    }

    /// For one that is in no list: a replay has it take its result from a source of its own.
    void redirect(wait_source& source) noexcept { source_ = ref<wait_source>{&source}; }

    /// As waiter::begin(), after refusing a source across a rewindable world's border.
    [[nodiscard]] bool begin(promise_base& caller);

    /// Blocks at the back of the source's list.
    bool enlist() noexcept;

    /// A suspend() for waits that always block. It is abandoned if the source's owner is gone.
    bool await_wake(promise_base& caller);

private:
    bool await_wake_with_care(promise_base& caller);

    ref<wait_source> source_;
};

/// The state of a signal, for a call that changes or awaits it. `what` is its name, as in "an event".
template <class Source>
[[nodiscard]] const ref<Source>& state_to_use(const owner<Source>& signal, const char* what) {
    require_same_side(signal.place(), what);
    return signal.get();
}

} // namespace coframe::detail
