#pragma once

#include "support/catch.hpp"

#include <coframe/coframe.hpp>
#include <coframe/fiber.hpp>

#include <string>
#include <utility>
#include <vector>

namespace fiber_tests {

using lines = std::vector<std::string>;

/// A scheduler, and a record of what happened on which frame.
struct stage {
    void note(const std::string& what) { story.push_back(std::to_string(scripts.frame()) + ' ' + what); }

    void tick(int count = 1) {
        for (; count > 0; --count) scripts.tick();
    }

    /// A local that notes its own destruction.
    auto local(const char* name) {
        return coframe::finally{[this, name] { note(std::string{"~"} + name); }};
    }

    template <class F>
    auto spawn_fiber(F function, coframe::fiber_options options = {}) {
        return scripts.spawn(coframe::fiber(function, options));
    }

    /// Notes failures in the story from now on.
    void note_failures() {
        scripts.on_error([this](const coframe::script_failure& failure) {
            try {
                std::rethrow_exception(failure.error);
            } catch (const std::exception& error) {
                note(failure.name + " failed: " + error.what());
            }
        });
    }

    lines story;
    coframe::scheduler scripts;
};

} // namespace fiber_tests
