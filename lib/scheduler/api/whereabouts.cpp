#include "../run/engine.hpp"

#include <coframe/detail/scheduler/whereabouts.hpp>

namespace coframe::detail {

constinit thread_local whereabouts this_threads;

side_stack*& running_side_stack() noexcept {
    return this_threads.stack;
}

bool is_inside_any_scheduler() noexcept {
    return this_threads.scheduler != nullptr;
}

const promise_base* running_task() noexcept {
    const execution* runtime = this_threads.scheduler;
    return runtime && runtime->current ? runtime->current->leaf : nullptr;
}

bool is_being_cut_short(const promise_base* task) noexcept {
    return task && this_threads.scheduler && this_threads.scheduler->cut_short == task;
}

} // namespace coframe::detail
