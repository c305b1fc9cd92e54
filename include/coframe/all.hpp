#pragma once

#include <coframe/detail/support/one_copy.hpp>
#include <coframe/detail/waits/all_join.hpp>
#include <coframe/task.hpp>

#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace coframe {

/// A task that starts its arguments, left to right, and ends with the last of them. It gives a tuple of
/// their results, with std::monostate for void. If one throws or is abandoned, the others are cancelled
/// first. Cancelling it cancels them, right to left.
template <class First, class... Rest>
COFRAME_DETAIL_ONE_COPY auto all(First&& first, Rest&&... rest) {
    return detail::hide(
        "all", detail::run_all(as_task(std::forward<First>(first)), as_task(std::forward<Rest>(rest))...));
}

/// The same for a vector, which may be empty. It gives a vector of results, or nothing for void.
template <class T>
auto all(std::vector<task<T>>&& tasks) {
    detail::refuse_empty_tasks(tasks);
    return detail::hide("all", detail::run_all_of(std::move(tasks)));
}

template <class T>
auto all(std::vector<task<T>>&) {
    return detail::refuse_unmoved_vector<T>();
}

} // namespace coframe
