#include <coframe/detail/waits/fair_queue.hpp>

namespace coframe::detail {

void fair_queue::orphan() noexcept {
    mark_orphaned();
    serve();
}

std::size_t fair_queue::spare() const noexcept {
    const std::size_t all = supply();
    return all > claims_ ? all - claims_ : 0;
}

fair_queue::outlook fair_queue::prospects() const noexcept {
    return is_orphaned() ? outlook::hopeless : outlook::open;
}

void fair_queue::serve() noexcept {
    const outlook future = prospects();
    while (future != outlook::open || spare() != 0) {
        auto* first = static_cast<queue_waiter*>(future == outlook::open ? order_.first_after_paused()
                                                                         : order_.first());
        if (!first) return;
        first->step_out();
        if (future == outlook::hopeless) {
            first->abandon();
        } else if (future == outlook::finished) {
            first->wake();
        } else {
            first->stake_claim();
            first->wake();
        }
    }
}

queue_waiter::~queue_waiter() {
    if (claim_)
        give_up_claim();
    else if (step_out())
        queue().serve();
}

bool queue_waiter::suspend(promise_base& caller) {
    if (!begin(caller)) return true;
    const fair_queue::outlook future = queue().prospects();
    if (future == fair_queue::outlook::hopeless) return block_for_ever();
    if (future == fair_queue::outlook::finished) return false;
    if (queue().spare() == 0) return queue_up();
    stake_claim();
    return false;
}

bool queue_waiter::reenter(promise_base& caller, bool had_claim) {
    if (!begin(caller)) return true;
    queue_up();
    if (!had_claim) return true;
    // What it had claimed may have gone again, which poll() finds in its turn.
    step_out();
    pass();
    return true;
}

void queue_waiter::pass() noexcept {
    COFRAME_ASSERT(!claim_);
    claim_ = true;
    ++queue().claims_;
}

void queue_waiter::settle() noexcept {
    if (claim_) wake();
    queue().serve();
}

waiter::verdict queue_waiter::poll() noexcept {
    if (claim_ && queue().supply() >= queue().claims_) return waiter::poll();

    // What woke it may be gone again: a gate may have been blocked since, or a load has refilled a channel.
    const bool had_claim = claim_;
    if (had_claim) give_up_claim();
    const fair_queue::outlook future = queue().prospects();
    if (future == fair_queue::outlook::hopeless && had_claim) return verdict::abandon;
    if (future != fair_queue::outlook::open) return waiter::poll();
    if (!had_claim && queue().spare() != 0) {
        stake_claim();
        return waiter::poll();
    }
    rejoin();
    return verdict::keep_waiting;
}

bool queue_waiter::step_aside() noexcept {
    // Once the owner is gone nobody else can be served, so it keeps what it has.
    if (!claim_ || queue().prospects() != fair_queue::outlook::open) return false;
    give_up_claim();
    return true;
}

void queue_waiter::stake_claim() noexcept {
    COFRAME_ASSERT(!claim_ && queue().spare() != 0);
    claim_ = true;
    ++queue().claims_;
}

void queue_waiter::give_up_claim() noexcept {
    COFRAME_ASSERT(claim_ && queue().claims_ != 0);
    claim_ = false;
    --queue().claims_;
    queue().serve();
}

} // namespace coframe::detail
