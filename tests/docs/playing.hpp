#pragma once

#include "support/catch.hpp"

#include <coframe/coframe.hpp>

#include <cstdint>

/// Ticks until the scheduler has run that frame.
inline void play_to(coframe::scheduler& scripts, std::uint64_t frame) {
    while (scripts.frame() < frame) scripts.tick();
}

/// Ticks until the script has ended, and gives the frame in which it did.
inline std::uint64_t play_out(coframe::scheduler& scripts, const coframe::script_handle<>& script) {
    while (!script.done() && scripts.frame() < 10'000) scripts.tick();
    REQUIRE(script.done());
    return scripts.frame();
}
