#pragma once

#include <coframe/saved_id.hpp>

#include <string>

namespace coframe {

/// Why a loaded game may not go on as the one that was saved. Each comment ends with the problem's `place`.
enum class load_problem_kind {
    changed_value, ///< The replay changed a kept value, so an effect is outside a step. Its JSON path.
    missing_value, ///< The file has no kept value of that name, so it is as it was. Its JSON path.
    diverged,     ///< The script took another path, or changed without `patched`. The first step not reached.
    restarted,    ///< A step under way is neither exact nor restartable, and starts again. The step.
    not_saved,    ///< The game had a script or a hold that a save cannot bring back. The scope or step.
    failed,       ///< The script threw in the replay. It stays in later saves. Its file and line.
    unknown_kind, ///< Nothing of that name is defined. The script stays in later saves. The kind.
    unverified,   ///< An unnamed answer from another release may belong to another question. The wait.
    new_kind,     ///< The load cancelled a script of a kind that the saving game did not define. The kind.
};

/// One thing that saved_scripts::load has found.
struct load_problem {
    load_problem_kind kind{}; ///< What has gone wrong.
    saved_id script;          ///< Default-made if the problem is no one script's.
    std::string name;         ///< That script's name, which is its kind.
    std::string place;        ///< Where. See load_problem_kind.
    std::string message;      ///< What it means, and what to do about it.
};

/// All of it, as one line for a log.
[[nodiscard]] std::string to_string(const load_problem& problem);

} // namespace coframe
