#pragma once

#include <coframe/load_problem.hpp>

#include <vector>

namespace coframe {

/// The settings of saved_scripts::reload and reload_into.
struct reload_options {
    /// Takes the new code also if a script goes another way in it. That may repeat an effect, or lose one.
    bool accepts_diverged = false;
};

/// How a reload has ended.
struct reload_result {
    bool is_taken = false;              ///< Whether the new code is running. Otherwise the old code goes on.
    std::vector<load_problem> problems; ///< What the load into the new code has found.
};

} // namespace coframe
