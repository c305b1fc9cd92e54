#pragma once

#include <coframe/script_error.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Snapshots are plain copies, and trees in them are flat lists, so any depth is safe to keep and destroy.

namespace coframe {

/// What one line of execution is doing: a script's own, or a branch's.
struct wait_snapshot {
    /// "next frame", "time", "never", "condition", "animation", "event", "subscription", "channel", "gate",
    /// "semaphore", "completion", "budget", "state change", "scope" or "script"; a wait_queue's label; the
    /// name of a combinator; or what a component adds. Otherwise "running", "start" before that, "turn" once
    /// a wait on time is over, or "end" while it is being destroyed.
    std::string waits_for;
    /// The wait is over, and it runs in its next turn.
    bool ready = false;
    /// What is left of a timed wait, in the scope's own time.
    std::optional<double> frames_left;
    std::optional<std::chrono::nanoseconds> time_left; ///< The same as a duration.
    /// The reasons of the oldest 32 holds on the gate or semaphore that it waits for.
    std::vector<std::string> holders;
    /// The user's tasks, outermost first.
    std::vector<task_location> stack;
    /// How many holds there are in all.
    std::size_t holder_count = 0;
    /// In a saved script, the name of the innermost journal::step that it is in.
    std::string step;
};

/// One argument of a combinator that a script is in.
struct branch_snapshot : wait_snapshot {
    std::size_t depth = 1; ///< 1 for a branch of the script, 2 for a branch of that, and so on.
    std::size_t index = 0; ///< Which argument of its combinator it is.
};

/// A live script.
struct script_snapshot : wait_snapshot {
    std::uint64_t id = 0;    ///< From 1, in spawn order.
    std::string name;        ///< The name that it was given, or else its function's.
    std::size_t scope = 0;   ///< An index into scheduler_snapshot::scopes.
    std::uint64_t began = 0; ///< The frame in which it was spawned.
    /// The live branches, each followed by its own.
    std::vector<branch_snapshot> branches;
};

/// A scope that is open, or still has scripts.
struct scope_snapshot {
    std::uint64_t id = 0;   ///< 0 for the scheduler's own, and then in the order of making.
    std::string name;       ///< The name that it was given, if any.
    std::size_t parent = 0; ///< An index into scheduler_snapshot::scopes.
    std::size_t depth = 0;  ///< 0 for the scheduler's own, 1 for one inside that, and so on.
    std::size_t size = 0;   ///< Its scripts, and those of the scopes inside.
    bool paused = false;    ///< Its own setting, like `speed`.
    double speed = 1;       ///< What set_speed() was given.
};

/// What scheduler::snapshot() gives.
struct scheduler_snapshot {
    std::uint64_t frame = 0; ///< scheduler::frame()
    /// The scheduler's own scope first, and each followed by those inside it.
    std::vector<scope_snapshot> scopes;
    /// In spawn order.
    std::vector<script_snapshot> scripts;
};

/// The tree of scopes, scripts and branches, a line each. Control characters in names are escaped.
[[nodiscard]] std::string to_string(const scheduler_snapshot& snapshot);

} // namespace coframe
