#pragma once

#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/scheduler/branch.hpp>
#include <coframe/detail/scheduler/waiter.hpp>

#include <cstddef>
#include <cstdint>

namespace coframe::detail {

/// What it means to a combinator that one of its branches is abandoned.
enum class branch_loss : std::uint8_t {
    spreads,   // the strand that forked is abandoned too
    drops_out, // the others go on
    decides,   // the combinator ends, with no winner
};

/// All that sets one combinator apart from another. An exception from a branch ends any of them.
struct join_policy {
    /// Whether the end of that branch is the combinator's, though others are still live.
    bool (*is_decided_by)(const join&, std::size_t index) noexcept;
    branch_loss (*loss_of)(const join&, std::size_t index) noexcept;
    /// Does a wait's suspend() for a branch that has no task. The branch ends when that wait does.
    void (*suspend_bare)(const join&, execution&) = nullptr;
};

/// The wait of a strand for its branches. From suspend() on the scheduler runs and destroys them.
struct join : waiter {
    static constexpr std::uint32_t no_winner = UINT32_MAX;

    /// The policy must outlive it.
    join(const join_policy& rules, branch* first, std::size_t count) noexcept
        : policy(&rules), branches(first), size(static_cast<std::uint32_t>(count)), live(size) {}
    join(const join&) = delete;

    bool suspend(promise_base& caller) noexcept;

    /// The index of the branch that ended it, or no_winner.
    std::size_t resume() const {
        if (has_failed) forker->leaf->runtime->rethrow_if_failed();
        return winner;
    }

    [[nodiscard]] const char* kind() const noexcept final { return forker->leaf->function; }

    bool has_failed = false;

    // In the outermost join: all of the script's branches that are ready, and all that wait in the lane for
    // each tick.
    bool ticking_is_sorted = true;
    bool starting = true;
    branch_queue ready;
    list<strand> ticking;

    const join_policy* policy;
    branch* branches;
    strand* forker = nullptr;
    script* owner = nullptr;
    strand* jump = nullptr; // an ancestor of the branches, for comparing two in logarithmic time
    ref<counted> note;      // a recorder's, to know the branches by after they have gone
    ref<counted> kept;      // the forker's execution::kept, until all the branches have started
    std::uint32_t size;
    std::uint32_t live;
    std::uint32_t started = 0;
    std::uint32_t winner = 0;
    std::uint32_t level = 0; // 1 in a script's outermost join

protected:
    ~join() = default;
};

} // namespace coframe::detail
