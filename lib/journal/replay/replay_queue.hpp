#pragma once

#include "step.hpp"

namespace coframe::detail {

/// The steps of a game that are held back for a replay. It runs them one at a time, paused or not, in this
/// order:
///
/// 1. Those that had ended, opened an inner tree or called a script, in the order in which they did so. Races
///    then end as they did, and callees are spawned in the same order.
/// 2. Those that enter their wait again, in the order in which they had begun, which is that of any queue.
/// 3. Those that start again.
///
/// Then it *ends the replay*: the steps with no record go on in their own turns, and those that were ready in
/// the save are made ready.
///
/// A load drives it. What is held back outside a load, by an adopted script or by one that has diverged and
/// now comes to its records, it runs in the same way as soon as the scheduler has nothing else to do.
class replay_queue final : public idle_hook {
public:
    using phase = replay_rank::phase;

    replay_queue() noexcept = default;
    replay_queue(const replay_queue&) = delete;
    ~replay_queue() = default;

    // For steps.
    void hold(journal_step& step) noexcept;
    void hold_at(journal_step& step, replay_rank rank) noexcept;
    void leave(journal_step& step) noexcept;
    void settle_later(journal_step& step) noexcept;

    /// A step has left a tree in which a loser waits for the end of its race.
    void look_at_losers(const strand& runner) noexcept;

    /// Whether the replay has come to the steps that start again, after which scripts do new things.
    [[nodiscard]] bool has_restarted() const noexcept { return has_restarted_; }

    // For a load.
    void begin_load() noexcept { is_loading_ = true; }
    void add(journal_run& run) noexcept;

    /// Runs the steps whose rank is below that group, or is in it and below that moment.
    void run_until(phase group, std::uint64_t moment = 0) noexcept;

    /// Notes as new each step that is held and has no record, and runs those that start again.
    void restart() noexcept;

    void end_replay() noexcept;

private:
    /// Settles in the scheduler's next round, so that nothing new runs in the flush that follows an adopt.
    class settler final : public idle_hook {
    public:
        explicit settler(replay_queue& owner) noexcept : owner_(owner) {}
        void on_idle() noexcept override { owner_.settle(); }

    private:
        replay_queue& owner_;
    };

    void on_idle() noexcept override;
    void file(journal_step& step) noexcept;
    void match_moved_steps() noexcept;
    void release_lone_losers() noexcept;
    void release_the_rest() noexcept;
    void settle() noexcept;
    [[nodiscard]] journal_step& pop() noexcept;

    heap<journal_step> held_;
    list<journal_step, in_queue> unmatched_; // held steps with no record on their own track
    list<journal_step, in_queue> new_steps_; // and those with none on any
    list<journal_step, in_queue> beaten_;
    list<journal_step, in_queue> unsettled_;
    list<journal_run> catching_up_;
    settler settler_{*this};
    std::uint64_t arrivals_ = 0;
    bool is_loading_ = false;
    bool is_running_ = false;
    bool has_restarted_ = false;
};

} // namespace coframe::detail
