#pragma once

#include <coframe/detail/join.hpp>
#include <coframe/task.hpp>

#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace coframe {
namespace detail {

template <class... T>
task<std::tuple<value_of<T>...>> run_all(task<T>... tasks) {
    fixed_join<T...> branches{join_rule::last, tasks...};
    co_await in_place<join>{branches};
    co_return std::apply(
        [](result_slot<T>&... places) { return std::tuple<value_of<T>...>{places.take_value()...}; },
        branches.results);
}

template <class T>
using results_of_all = std::conditional_t<std::is_void_v<T>, void, std::vector<value_of<T>>>;

template <class T>
task<results_of_all<T>> run_all_of(std::vector<task<T>> tasks) {
    dynamic_join<T> branches{join_rule::last, tasks};
    co_await in_place<join>{branches};
    if constexpr (!std::is_void_v<T>) {
        std::vector<T> values;
        values.reserve(branches.size);
        for (result_slot<T>& slot : branches.results) values.push_back(slot.take());
        co_return std::move(values);
    }
}

} // namespace detail

/// A task that starts its arguments, left to right, and ends with the last of them. It gives a tuple of
/// their results, with std::monostate for void. If one throws or is abandoned, the others are cancelled
/// first. Cancelling it cancels them, right to left.
template <class First, class... Rest>
auto all(First&& first, Rest&&... rest) {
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
