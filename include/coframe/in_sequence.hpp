#pragma once

#include <coframe/detail/waits/sequences.hpp>
#include <coframe/task.hpp>

#include <utility>

namespace coframe {

/// A task that awaits its arguments one after another, and gives nothing. An argument may also be a function:
/// the task owns a copy, calls it in its turn, and awaits what it returns if that can be awaited.
///
/// If a step throws, is abandoned or is cancelled, the later ones never start.
template <class First, class... Rest>
task<> in_sequence(First&& first, Rest&&... rest) {
    return detail::hide("in_sequence",
                        detail::run_sequence(detail::part_of_sequence(std::forward<First>(first)),
                                             detail::part_of_sequence(std::forward<Rest>(rest))...));
}

} // namespace coframe
