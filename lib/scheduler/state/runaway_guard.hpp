#pragma once

#include "script.hpp"

#include <cstdint>
#include <utility>

namespace coframe::detail {

/// Counts all that could keep a tick from ending, and knows the limit of each. It counts by the *round*: a
/// tick, a flush, or a tick of a skip. It stops nothing itself, and relies on its callers to act on its
/// answers.
class runaway_guard {
public:
    void begin_round() noexcept;

    /// A skip has rounds of its own, after which the one under way goes on.
    [[nodiscard]] std::uint32_t round() const noexcept { return round_; }
    void return_to_round(std::uint32_t round) noexcept { round_ = round; }

    /// For a call from the host, which is no part of any chain.
    void begin_host_call() noexcept { generation = chained_spawns_ = skips_ = 0; }

    // These two give the reason for stopping the script, if there is one.

    [[nodiscard]] cancel_reason count_call(script& owner) const noexcept {
        enter_round(owner);
        return ++owner.calls > most_calls ? cancel_reason::too_many_calls : cancel_reason::none;
    }

    [[nodiscard]] cancel_reason count_wait(script& owner, strand& runner) const noexcept {
        if (&runner != &owner && take_free_wait(as_branch(runner))) return count_call(owner);
        enter_round(owner);
        if (owner.waits == most_waits) return cancel_reason::too_many_waits;
        ++owner.waits;
        return cancel_reason::none;
    }

    /// Throws the std::length_error for a script that was stopped for one of those reasons.
    [[noreturn]] static void explain(cancel_reason reason);

    /// What is spawned from now on is that script's doing, even if a destructor or a handler makes the call.
    void act_for(const script& cause) noexcept {
        generation = 1 + (cause.round == round_ ? static_cast<std::uint32_t>(cause.ancestors) : 0);
    }

    // These throw std::length_error past their limits.

    /// Gives the script's ancestors.
    [[nodiscard]] std::uint32_t admit_spawn(script& record) {
        if (spawn_depth != 0 || generation > 1 || spawns_overflowed_) check_spawn();
        record.round = round_;
        return generation;
    }

    /// `depth` is how many skips have led to it.
    void admit_skip(unsigned depth);

    unsigned spawn_depth = 0;
    /// How many scripts lead to one that is spawned now, each spawning the next in this round.
    std::uint32_t generation = 0;

private:
    static constexpr std::uint32_t most_waits = 1'000'000;
    static constexpr std::uint32_t most_calls = 100'000'000;

    void enter_round(script& owner) const noexcept {
        if (owner.round == round_) return;
        owner.round = round_;
        owner.waits = 0;
        owner.calls = 0;
        owner.ancestors = 0;
    }

    /// Each branch has a few waits of its own, so that a wide combinator is not taken for a loop.
    [[nodiscard]] bool take_free_wait(branch& runner) const noexcept {
        constexpr std::uint32_t allowance = 15; // the low bits count, and the others have the round
        const std::uint32_t none_taken = round_ * (allowance + 1);
        if ((runner.free_waits & ~allowance) != none_taken) runner.free_waits = none_taken;
        if (runner.free_waits == none_taken + allowance) return false;
        ++runner.free_waits;
        return true;
    }

    void check_spawn();

    std::uint32_t round_ = 0;
    std::uint32_t rounds_begun_ = 0;
    std::uint32_t chained_spawns_ = 0;
    std::uint32_t skips_ = 0;
    bool spawns_overflowed_ = false;
};

} // namespace coframe::detail
