#pragma once

#include "replay_queue.hpp"

#include <coframe/detail/scheduler/call_site.hpp>
#include <coframe/detail/scheduler/replay.hpp>
#include <coframe/journal_error.hpp>

#include <optional>
#include <string>

namespace coframe::detail {

/// What the journals of a whole game share.
struct game_context : counted {
    std::uint64_t moments = 0;
    error_types errors;
    std::optional<pooled_string> release; // from set_release
    bool is_other_release = false;        // whether the save that was last loaded is another release's
    std::uint64_t frame_offset = 0;       // the game's frame less the scheduler's, modulo 2^64
    replay_queue* loader = nullptr;       // while the game is being loaded
    bool repeats_calls = true;            // of animates, in that load
    bool has_repeated = false;

    /// The paths of the steps that started again in that load, and should not have.
    std::multimap<const journal_run*, pooled_string, std::less<>,
                  pooled_allocator<std::pair<const journal_run* const, pooled_string>>>
        restarted;
};

/// The error for something that would go wrong in a replay.
[[nodiscard]] journal_error refusal(call_site where, const std::string& why);

/// The innermost place in the user's code that the strand has come to.
[[nodiscard]] call_site place_of(const strand& runner) noexcept;

/// One run of one script: what its journal shares with the inner ones.
class journal_run {
public:
    /// Notes the scheduler that a step is running in.
    void enter(const strand& runner) noexcept;

    /// Null unless a strand of the journal's scheduler is running.
    [[nodiscard]] const strand* running_strand() const noexcept;

    /// Makes it a script of a whole game, whose rules are stricter.
    void join_game(ref<game_context> context) noexcept;
    [[nodiscard]] game_context* game() const noexcept { return game_.get(); }
    [[nodiscard]] const error_types& errors() const noexcept { return game_ ? game_->errors : no_errors_; }
    [[nodiscard]] std::uint64_t next_moment() noexcept { return ++(game_ ? game_->moments : moments_); }
    [[nodiscard]] replay_queue& queue() noexcept { return game_ && game_->loader ? *game_->loader : own_; }

    // A replay lasts from the load until nothing is held back, or until a step has finished for real.
    void await_replay() noexcept { stage_ = replay_stage::loaded; }
    void note_held() noexcept;
    void note_finish() noexcept;
    [[nodiscard]] bool is_replaying() noexcept;

    // The steps that are awaiting their work.
    void open(journal_step& step);
    void close(journal_step& step) noexcept;
    [[nodiscard]] journal_step* step_around(const strand* runner) const noexcept;

    /// For an open step that starts again in a whole game's load.
    void note_restart(const journal_step& step);

    // The rules for a script of a whole game.

    /// Whether they hold where the strand is.
    [[nodiscard]] bool is_checked(const strand& runner) const noexcept;

    /// The next wait is the journal's own.
    void permit_wait() noexcept { is_permitted_ = true; }
    void begin_effect() noexcept { in_effect_ = true; }
    [[nodiscard]] bool is_in_effect() const noexcept { return in_effect_; }

    /// Each throws journal_error for what would go wrong in a replay.
    void check_wait(const strand& runner, wait_sort sort, std::string_view kind);
    void check_inner_step(const journal_step& outer) const;

    /// A hold or a subscription has outlived its record, so a load would not give it back.
    void note_stray(const step_record& record) noexcept;

    /// The name of such a step, or null.
    [[nodiscard]] const pooled_string* first_stray() noexcept;

    frame_rate rate = 60; // of the save, until a step runs

private:
    struct stray {
        pooled_string name;
        ref<step_asset> asset;
    };

    ref<game_context> game_;
    ref<scope_state> home_;
    replay_queue own_;
    error_types no_errors_;
    std::uint64_t moments_ = 0;
    pooled_map<const strand*, journal_step*> open_steps_; // the innermost on each strand
    pooled_vector<stray> strays_;
    enum class replay_stage : std::uint8_t { loaded, replaying, live } stage_ = replay_stage::live;
    bool is_permitted_ = false;
    bool in_effect_ = false;
};

} // namespace coframe::detail
