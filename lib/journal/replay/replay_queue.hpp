#pragma once

#include "../records/record.hpp"

#include <coframe/detail/scheduler/spawner.hpp>

namespace coframe::detail {

/// The steps that are held back in a replay. It lets them go in this order:
///
/// 1. Those that had finished, opened an inner journal or called a script, in the order in which they did
///    so. Races then end as they did, and scripts that steps start are spawned in the same order.
/// 2. Those that enter their wait again, in the order in which they had begun, which is that of any queue.
/// 3. The timed ones, all together, so that any that are due tie as they would have.
/// 4. In a whole game, those that start again. In a single journal they are among the second.
/// 5. Those with no record. What one leads to goes before the others, as if none had been held.
///
/// Last it *settles* the steps that were ready when saved: it makes them ready, and serves their queues.
///
/// A single journal's queue lets one go whenever the scheduler has nothing else ready. That of a whole game
/// is driven by its loader.
class replay_queue final : public idle_hook {
public:
    using phase = replay_rank::phase;

    explicit replay_queue(bool is_loader = false) noexcept : is_loader_(is_loader) {}
    replay_queue(const replay_queue&) = delete;
    ~replay_queue() = default;

    void hold(journal_step& step) noexcept;

    /// For a step that has its turn, or is destroyed.
    void leave(journal_step& step) noexcept;

    void settle_later(journal_step& step) noexcept;
    void leave_scheduler() noexcept;

    [[nodiscard]] bool is_loading() const noexcept { return is_loader_; }
    [[nodiscard]] bool holds_any() const noexcept { return !held_.empty(); }

    /// True from when it holds a step until all are gone and nothing else is ready.
    [[nodiscard]] bool is_catching_up() const noexcept { return is_loader_ || catching_up_in_; }

    /// The time that the strand's scope has let pass since then, as it does if a tick comes before the flush.
    [[nodiscard]] frame_time lag_of(const strand& runner) const noexcept;

    // For the loader.

    /// The rank of the step that is next, if any.
    [[nodiscard]] std::optional<replay_rank> next_rank() noexcept;

    /// Runs that step's script, paused or not, until it waits again.
    void run_next() noexcept;

    /// Calls `visit(run, name)` for each step that is held and has no record.
    template <class Visitor>
    void for_each_new(Visitor visit) {
        new_steps_.for_each([&](waiter& step) { visit_new(static_cast<journal_step&>(step), visit); });
    }

    /// For a step that is about to call a script which had started.
    void start_callee_later(journal_step& step) noexcept;

    /// Makes ready all that is still held, and settles.
    void finish_loading() noexcept;

private:
    /// Settles in the scheduler's next round, so that nothing new runs in a load's flush.
    class settler final : public idle_hook {
    public:
        explicit settler(replay_queue& owner) noexcept : owner_(owner) {}
        void on_idle() noexcept override { owner_.settle(); }

    private:
        replay_queue& owner_;
    };

    template <class Visitor>
    static void visit_new(journal_step& step, Visitor& visit) {
        visit(step.run(), step.name());
    }

    void on_idle() noexcept override;
    void file(journal_step& step) noexcept;
    void enqueue(journal_step& step) noexcept;
    void match_moved_steps() noexcept;
    [[nodiscard]] bool release_some() noexcept;
    [[nodiscard]] bool release_lone_losers() noexcept;
    [[nodiscard]] journal_step& pop() noexcept;
    void settle() noexcept;

    heap<journal_step> held_;
    list<waiter> unmatched_; // held steps with no record in their own arm
    list<waiter> new_steps_; // and those with none in any
    list<waiter> beaten_;
    list<journal_step::settling, to_settle> unsettled_;
    list<journal_step::settling, to_settle> callers_; // whose callees the loader is to start
    settler settler_{*this};

    // Steps that have not had their turn yet, since a pause or a skip may delay it: one for each scope.
    pooled_map<const scope_pace*, journal_step*> blockers_;
    std::size_t woken_ = 0;

    std::int64_t rounds_ = 0;
    std::uint64_t arrivals_ = 0;
    bool is_loader_;
    bool has_given_way_ = false;

    ref<scope_state> catching_up_in_;
    const scope_pace* catching_up_pace_ = nullptr;
    frame_time catching_up_since_;
};

} // namespace coframe::detail
