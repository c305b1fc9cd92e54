#pragma once

#include <coframe/detail/waits/remote_job.hpp>
#include <coframe/stop_flag.hpp>
#include <coframe/task.hpp>

#include <concepts>
#include <functional>
#include <type_traits>
#include <utility>

namespace coframe {

/// A task that has `function` called somewhere else, such as on a thread pool, and gives its result or
/// rethrows its exception. When the task starts, it calls `executor` with a `std::function<void()>` to run
/// there. The script goes on in the first tick or flush after the function has returned and been destroyed.
///
/// Cancelling never blocks, so the function must own what it uses. A job that has not begun by then does not
/// call it. One that has can take a `const stop_flag&` and return early. If the executor drops the job, the
/// wait is abandoned.
template <class Executor, class F>
auto run_on(Executor&& executor, F&& function, detail::call_site where = {}) {
    constexpr bool takes_jobs = std::invocable<std::decay_t<Executor>&, std::function<void()>>;
    constexpr bool is_job = detail::job_function<std::decay_t<F>>;
    static_assert(takes_jobs, "coframe: run_on needs a function that takes the job first; write "
                              "run_on([&](std::function<void()> work) { pool.submit(work); }, job)");
    static_assert(is_job,
                  "coframe: run_on's job must be a function that takes nothing, or a const stop_flag&");
    detail::refuse_temporary_closure<Executor>();
    detail::refuse_temporary_closure<F>();
    if constexpr (takes_jobs && is_job) {
        static_assert(
            !detail::is_task<detail::job_result<std::decay_t<F>>>,
            "coframe: this job returns a task, which would never run; a job is an ordinary function");
        return detail::hide("run_on",
                            detail::run_remotely<std::decay_t<Executor>, std::decay_t<F>>(
                                std::forward<Executor>(executor), std::forward<F>(function)),
                            where);
    } else {
        return task<>{};
    }
}

} // namespace coframe
