#include "../../support/flat_disposal.hpp"
#include "../run/engine.hpp"

#include <coframe/task.hpp>

#include <string>
#include <utility>

namespace coframe::detail {
namespace {

COFRAME_INLINE execution& push_task(promise_base& parent, promise_base& child) noexcept {
    execution& runtime = *parent.runtime;
    child.start_in(parent);
    child.parent = &parent;
    runtime.current->leaf = &child;
    runtime.reason = yield_reason::called;
    return runtime;
}

COFRAME_APART execution& call_task_with_care(promise_base& parent, promise_base* child) {
    if (!child) refuse_empty_task();
    require_same_side(child, "a task");
    if (!child->fits_in(parent)) refuse_deep_task();
    return push_task(parent, *child);
}

} // namespace

execution& call_task(promise_base& parent, promise_base* child) {
    if (!child || any_world_exists() || !child->fits_in(parent)) [[unlikely]]
        return call_task_with_care(parent, child);
    return push_task(parent, *child);
}

void promise_base::unhandled_exception() const noexcept {
    engine& core = enter(*this);
    core.error = std::current_exception();
    const bool runtime_copies = core.error != std::current_exception();
    if (core.trail && runtime_copies) core.trail->follow_copy(core.error);
    if (!core.trail || !core.trail->is_of(core.error))
        core.trail = failure_trail::note(*core.current, core.error);
}

void promise_base::fail_for_want_of_result() const noexcept {
    engine& core = enter(*this);
    if (core.error) return;
    core.error = exception_from([&] {
        wrong_state("the task '" + std::string{readable_name(function)} +
                    "' reached its end without a result; end each path with co_return");
    });
    core.trail = failure_trail::note(*core.current, core.error);
}

void discard_task(promise_base& unstarted) noexcept {
    // Its arguments may be tasks whose arguments are tasks, and so on.
    static constinit thread_local flat_disposal<promise_base> unused;
    unused.dispose(
        unstarted, [](promise_base& waiting) -> promise_base*& { return waiting.parent; },
        [](promise_base& next) { next.coroutine().destroy(); });
}

void execution::rethrow() {
    std::rethrow_exception(std::exchange(error, nullptr));
}

void refuse_deep_task() {
    past_limit("tasks are nested more than 100,000 deep; does one await itself?");
}

void refuse_empty_task() {
    wrong_state("the task is empty: it is default-made, has been moved from, or has been started already");
}

void refuse_miscompiled_coroutine(const char* function) {
    wrong_state("g++ 12 has miscompiled the coroutine '" + std::string{readable_name(function)} +
                "', which has no local variable and awaits in the condition of an if, while or switch; "
                "await into a local variable first");
}

} // namespace coframe::detail
