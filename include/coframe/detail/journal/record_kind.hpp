#pragma once

#include <cstdint>

namespace coframe::detail {

/// What a record of a journal stands for.
enum class record_kind : std::uint8_t {
    // The marks of a script.
    step,
    restartable,
    once, // also a step whose function awaits nothing
    patched,
    // Its waits.
    wait, // a length
    tween,
    animate,
    frame,
    condition,
    signal,
    receive,
    acquire,
    call,
    // What it does on the way.
    subscribe,
    state,    // the one that a state machine has entered
    branches, // one run of a combinator
};

} // namespace coframe::detail
