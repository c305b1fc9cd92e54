#pragma once

#include <coframe/detail/support/one_copy.hpp>
#include <coframe/detail/waits/race_join.hpp>
#include <coframe/task.hpp>
#include <coframe/waits.hpp>

#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

// Combinators that one branch decides. Branches start left to right, unless the matter is decided already,
// and a tie goes to the left. The others are cancelled, right to left, before the awaiting task goes on.

namespace coframe {

/// The winner of a race over a vector.
template <class T = void>
struct race_result {
    std::size_t index; ///< Its place in the vector.
    T value;           ///< Its result.
};

/// The same for tasks with no result.
template <>
struct race_result<void> {
    std::size_t index; ///< Its place in the vector.
};

/// A task that ends with the first of its arguments to end. It gives a variant whose index() is the
/// winner's, with std::monostate for void. An abandoned branch drops out, unless it is the last.
template <class First, class... Rest>
COFRAME_DETAIL_ONE_COPY auto race(First&& first, Rest&&... rest) {
    return detail::hide(
        "race", detail::run_race(as_task(std::forward<First>(first)), as_task(std::forward<Rest>(rest))...));
}

/// The same for a vector. Throws std::invalid_argument if it is empty.
template <class T>
task<race_result<T>> race(std::vector<task<T>>&& tasks) {
    if (tasks.empty()) detail::bad_value("a race needs at least one task, and the vector is empty");
    detail::refuse_empty_tasks(tasks);
    return detail::hide("race", detail::run_race_of(std::move(tasks)));
}

template <class T>
auto race(std::vector<task<T>>&) {
    return detail::refuse_unmoved_vector<T>();
}

/// A race of `work` against `limit`. It gives an optional of the result or, for void, true if it finished.
template <class A>
auto with_timeout(A&& work, length limit) {
    return detail::hide("with_timeout", detail::run_with_timeout(as_task(std::forward<A>(work)), limit));
}

/// A task that gives the result of `work`, with companions that live no longer than it does. A companion
/// may end or be abandoned earlier; an exception from one ends the whole.
template <class A, class... Companions>
COFRAME_DETAIL_ONE_COPY auto alongside(A&& work, Companions&&... companions) {
    return detail::hide("alongside", detail::run_alongside(as_task(std::forward<A>(work)),
                                                           as_task(std::forward<Companions>(companions))...));
}

} // namespace coframe
