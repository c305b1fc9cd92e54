#pragma once

#include <coframe/detail/waits/outcome_join.hpp>
#include <coframe/task.hpp>
#include <coframe/task_outcome.hpp>

#include <utility>

namespace coframe {

/// A task that awaits `work` and gives a task_outcome: how it ended, with its result or its exception. It
/// never throws that exception, and is not abandoned with `work`. Cancelling it cancels `work`.
template <class A>
auto outcome_of(A&& work) {
    return detail::hide("outcome_of", detail::run_for_outcome(coframe::as_task(std::forward<A>(work))));
}

} // namespace coframe
