#pragma once

#include <coframe/detail/memory/ref.hpp>

#include <cstddef>

// What a wait or a loop asks of a recorder, or tells it. Each does nothing in a script that has none.

namespace coframe::detail {

struct strand;
class value_port;

/// The strand whose code this thread is running, if its script has a recorder and is on this side of any
/// world's border.
[[nodiscard]] strand* recorded_strand() noexcept;

/// Whether this thread is running or destroying a script in order to bring it back to where it was.
[[nodiscard]] bool is_in_replay() noexcept;

/// What a recorder is told before each lap of an endless loop.
struct lap_start {
    bool is_first;
    const void* function; // the one that makes the laps, whose captures are among the script's locals
    std::size_t function_size;

    // For a state machine: carry_parcel for its states, and the one that it enters, which a replay replaces.
    void (*carry)(value_port&) = nullptr;
    ref<counted>* state = nullptr;
};

void tell_of_lap(strand& runner, const lap_start& lap);

} // namespace coframe::detail
