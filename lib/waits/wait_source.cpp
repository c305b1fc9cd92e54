#include "../support/hints.hpp"

#include <coframe/detail/waits/wait_source.hpp>

namespace coframe::detail {

wait_source::~wait_source() {
    COFRAME_ASSERT(waiters_.empty());
}

void wait_source::orphan() noexcept {
    mark_orphaned();
    abandon_each(waiters_);
}

void wait_source::mark_orphaned() noexcept {
    require_same_side_or_abort(this, "a signal");
    orphaned_ = true;
}

void wait_source::wake_each(list<source_waiter>& waiters) noexcept {
    wake_batch woken;
    waiters.take_each([&](const source_waiter& next) { woken.add(next); });
}

void wait_source::abandon_each(list<source_waiter>& waiters) noexcept {
    while (source_waiter* first = waiters.front()) first->abandon();
}

bool source_waiter::begin(promise_base& caller) {
    require_same_side(source_.get(), "a signal");
    return waiter::begin(caller);
}

bool source_waiter::enlist() noexcept {
    source_->waiters_.push_back(*this);
    return block();
}

COFRAME_APART bool source_waiter::await_wake_with_care(promise_base& caller) {
    require_same_side(source_.get(), "a signal");
    if (source_->orphaned_) [[unlikely]]
        return !waiter::begin(caller) || block_for_ever();
    source_->waiters_.push_back(*this);
    return begin_blocked(caller);
}

bool source_waiter::await_wake(promise_base& caller) {
    if (any_world_exists() || source_->orphaned_) [[unlikely]]
        return await_wake_with_care(caller);
    source_->waiters_.push_back(*this);
    return begin_blocked(caller);
}

} // namespace coframe::detail
