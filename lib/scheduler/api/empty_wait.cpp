#include "../state/scope_state.hpp"

#include <coframe/detail/scheduler/empty_wait.hpp>

namespace coframe::detail {

bool empty_wait::suspend(promise_base& caller) {
    require_same_side(watched_);
    if (!begin(caller)) return true;
    if (watched_ && scope_of(waiting()).is_within(*watched_))
        wrong_state("a script awaited emptied() of a scope that it runs in, which cannot be empty meanwhile");
    return poll() != verdict::resume && block();
}

waiter::verdict empty_wait::poll() noexcept {
    if (!watched_ || watched_->size == 0) return verdict::resume;
    watched_->empty_waiters.push_back(*this);
    return verdict::keep_waiting;
}

} // namespace coframe::detail
