#pragma once

#include "script_journal.hpp"

#include <coframe/load_problem.hpp>

#include <string>
#include <vector>

namespace coframe::detail {

/// Something that a replay has found wrong with one script.
struct replay_problem {
    load_problem_kind kind;
    std::string place;
    std::string message;
};

/// Brings scripts back to where their records say that they were. A load calls its members in the order in
/// which they stand here, from outside the scheduler, and keeps the scripts paused until replay() has
/// returned.
class replay_driver {
public:
    /// `repeats_calls` says whether an animate that goes on is to repeat its last call.
    replay_driver(game_context& context, bool repeats_calls) noexcept;
    replay_driver(const replay_driver&) = delete;
    ~replay_driver() { finish(); }

    /// Replays what had happened before that event of the save, which is a script's spawn.
    void replay_before(std::uint64_t event) noexcept;

    /// For a script that had started, just before it is launched.
    void add(script_journal& script) noexcept;

    /// Brings each script to its place, but for the steps that start again.
    void replay() noexcept;

    /// Whether an animate could have repeated its call, and so have overwritten a loaded value.
    [[nodiscard]] bool has_repeated() const noexcept { return context_.has_repeated; }

    /// Starts the steps that start again. The scopes have their pauses and speeds by now.
    void restart() noexcept;

    /// `has_ended` is for a script that is gone after the replay. With `are_scopes_right` false, the load has
    /// reported the pace of some scope already.
    [[nodiscard]] std::vector<replay_problem> judge(script_journal& script, bool has_ended,
                                                    bool are_scopes_right) const;

    /// Lets all that is still held back go on in the next flush or tick.
    void finish() noexcept;

private:
    game_context& context_;
    bool is_finished_ = false;
};

} // namespace coframe::detail
