#include <coframe/detail/waits/machine_state.hpp>

namespace coframe::detail {

bool state_interrupt::has_come() const noexcept {
    const auto& machine = source<change_source>();
    return machine.changes() != seen_ || machine.is_orphaned();
}

bool state_interrupt::suspend(promise_base& caller) {
    if (!begin(caller)) return true;
    if (source<change_source>().is_orphaned()) return block_for_ever();
    return !has_come() && enlist();
}

waiter::verdict state_interrupt::poll() noexcept {
    return source<change_source>().is_orphaned() ? verdict::abandon : verdict::resume;
}

wait_form state_interrupt::form() const noexcept {
    return source<change_source>().is_saved() ? wait_form::interrupt : wait_form::opaque;
}

task<> await_interrupt(const state_interrupt& interrupt) {
    return as_task(interrupt);
}

} // namespace coframe::detail
