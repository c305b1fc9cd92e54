#pragma once

#include <coframe/detail/waits/credit_wait.hpp>
#include <coframe/length.hpp>
#include <coframe/task.hpp>

#include <utility>

namespace coframe {

/// A task that awaits `work` as if that had begun `credit` ago: its first timed waits are that much shorter.
/// A negative credit is none. The task throws std::invalid_argument for NaN, and for a length that never
/// ends.
template <class A>
auto with_credit(length credit, A&& work) {
    return detail::hide(nullptr, detail::run_with_credit(credit, coframe::as_task(std::forward<A>(work))));
}

} // namespace coframe
