#pragma once

#include <coframe/classic.hpp>

#include <cmath>
#include <utility>

// The small kit that a game made of command lists grows. Each command suppresses until it has finished.

namespace compare::with_lists {

using coframe::classic::ResultBits;
using coframe::classic::UpdateTimeConsumeingProc;
using command_list = coframe::classic::TimeConsumingProc<>;

/// A list of the commands. A braced list would copy each, with all that is nested in it.
template <class... Commands>
command_list in_order(Commands... commands) {
    command_list list;
    (list.emplace_back(std::move(commands)), ...);
    return list;
}

/// Calls `is_done` once a frame until it gives true.
auto poll(auto is_done) {
    return [is_done = std::move(is_done)]() mutable -> coframe::classic::Flags<ResultBits> {
        return is_done() ? ResultBits::Finished : ResultBits::SuppressSubsequents;
    };
}

/// Calls `action`, and takes no time.
auto act(auto action) {
    return poll([action] { return action(), true; });
}

inline auto wait(int frames) {
    return poll([frames]() mutable { return frames-- == 0; });
}

/// Moves `value` from what it is when the command starts to `target`.
inline auto slide(int& value, int target, int frames) {
    return poll([&value, target, frames, from = 0, passed = 0]() mutable {
        if (passed == 0) from = value;
        value = from + static_cast<int>(std::lround(1.0 * (target - from) * passed / frames));
        return passed++ == frames;
    });
}

/// Nests a list that depends on what has happened by then: it is made when the command starts.
auto later(auto make) {
    return poll([make, list = command_list{}]() mutable {
        if (list.empty()) list = make();
        return !UpdateTimeConsumeingProc(list);
    });
}

auto repeat_while(auto condition, auto make) {
    return poll([condition, make, list = command_list{}]() mutable {
        while (!UpdateTimeConsumeingProc(list)) {
            if (!condition()) return true;
            list = make();
        }
        return false;
    });
}

/// Runs both lists until one ends, and then the list that `after` makes from whether that was the first.
auto first_of(command_list first, command_list second, auto after) {
    return poll([list = std::move(first), rival = std::move(second), after, decided = false]() mutable {
        if (!decided) {
            const bool first_won = !UpdateTimeConsumeingProc(list);
            if (!first_won && UpdateTimeConsumeingProc(rival)) return false;
            decided = true;
            rival.clear();
            list = after(first_won);
        }
        return !UpdateTimeConsumeingProc(list);
    });
}

} // namespace compare::with_lists
