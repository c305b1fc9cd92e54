#include <coframe/detail/line.hpp>

namespace coframe::detail {

void line::orphan() noexcept {
    orphaned_ = true;
    serve();
}

line::outlook line::prospects() const noexcept {
    return orphaned_ ? outlook::hopeless : outlook::open;
}

line_waiter* line::take_first() noexcept {
    line_waiter* first = returners_.top();
    if (!first) return newcomers_.pop_front();
    returners_.erase(*first);
    first->returned_ = false;
    return first;
}

void line::serve() noexcept {
    const outlook future = prospects();
    while (future != outlook::open || has_spare()) {
        line_waiter* first = take_first();
        if (!first) return;
        if (future == outlook::hopeless) {
            first->abandon();
        } else if (future == outlook::finished) {
            first->wake();
        } else if (first->is_paused()) {
            first->park();
        } else {
            first->stake_claim();
            first->wake();
        }
    }
}

line_waiter::~line_waiter() {
    if (returned_) line_->returners_.erase(*this);
    if (claim_) give_up_claim();
}

bool line_waiter::suspend(promise_base& frame) noexcept {
    if (!begin(frame)) return true;
    const line::outlook future = line_->prospects();
    if (future == line::outlook::hopeless) return block_for_ever();
    if (future == line::outlook::finished) return false;
    if (line_->has_spare()) {
        stake_claim();
        return false;
    }
    ticket_ = ++line_->tickets_;
    line_->newcomers_.push_back(*this);
    return block();
}

waiter::verdict line_waiter::poll() noexcept {
    if (!claim_ || line_->supply() >= line_->claims_) return waiter::poll();

    // What it had claimed has gone again, as when a gate is blocked between opening and the waiter's turn.
    give_up_claim();
    if (line_->prospects() == line::outlook::hopeless) return verdict::abandon;
    rejoin();
    return verdict::keep_waiting;
}

bool line_waiter::step_aside() noexcept {
    // Once the owner is gone nobody else can be served, so it keeps what it has.
    if (!claim_ || line_->prospects() != line::outlook::open) return false;
    give_up_claim();
    return true;
}

void line_waiter::rejoin() noexcept {
    line_->returners_.push(*this);
    returned_ = true;
}

void line_waiter::stake_claim() noexcept {
    claim_ = true;
    ++line_->claims_;
}

void line_waiter::give_up_claim() noexcept {
    claim_ = false;
    --line_->claims_;
    line_->serve();
}

} // namespace coframe::detail
