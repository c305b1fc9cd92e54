#pragma once

#include <coframe/rewind.hpp>

/// Whether the action leaves each byte of the world as it was: a history then has nothing to keep.
template <class World, class Action>
bool leaves_alone(World& world, Action action) {
    coframe::rewind_history idle{world, 2};
    coframe::rewind_history busy{world, 2};
    idle.record();
    idle.record();
    busy.record();
    action();
    busy.record();
    return idle.bytes() == busy.bytes();
}
