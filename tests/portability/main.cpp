// Plays the scene and compares its trace with the pinned one. It needs no test framework, so that it builds
// wherever the library does.

#include "check.hpp"
#include "scene.hpp"

#include <coframe/coframe.hpp>

#include <iostream>
#include <stdexcept>
#include <string>

namespace {

#if COFRAME_HAS_EXCEPTIONS
// Each platform unwinds in its own way, and the scene throws nothing.
bool a_failure_reaches_the_host() {
    coframe::scheduler scripts;
    scripts.spawn([]() -> coframe::task<> {
        co_await coframe::next_frame;
        throw std::runtime_error("the well is dry");
    });
    try {
        scripts.tick();
    } catch (const coframe::script_error& error) {
        return std::string(error.what()).find("the well is dry") != std::string::npos;
    }
    return false;
}
#endif

} // namespace

int main() {
    const scene_trace trace = play_scene(pinned_seed);
    std::cout << trace.entries << " entries, hash 0x" << std::hex << std::uppercase << trace.hash << '\n';

    check(trace == pinned_trace, "the trace is the pinned one");
    // The pools are warm now, so everything has another address.
    check(play_scene(pinned_seed) == trace, "a second play leaves the same trace");
#if COFRAME_HAS_EXCEPTIONS
    check(a_failure_reaches_the_host(), "a script's exception reaches the host");
#endif
}
