#pragma once

#include "../../support/hints.hpp"
#include "../state/script_table.hpp"

#include <cstddef>
#include <cstdint>

namespace coframe::detail {

/// Asks for the memory of turns that are to come, and changes no result. For each turn of one page it takes
/// one of the next. What that memory points to it asks for later, a few turns before it is needed. It takes
/// the turn that has just been run as a guide to what the others will need, since crowds tend to be alike.
class prefetcher {
public:
    using page = script_table::page;

    prefetcher(const page& current, const page* next) noexcept
        : next_(next ? next : &current), ahead_(next ? next->with_turns() : 0) {}

    /// For every turn.
    COFRAME_INLINE void step() noexcept {
        prefetch_frame(coming().target);
        ahead_ &= ahead_ - 1;
    }

    COFRAME_INLINE void add_strand() const noexcept { COFRAME_PREFETCH(coming().runner); }

    /// For a turn in the general form, which reads both cache lines of its script's record.
    COFRAME_INLINE void add_record() const noexcept {
        if (ahead_ != 0) prefetch_frame(coming().runner);
    }

    /// For a turn that returns from its task, or leaves the lane.
    COFRAME_INLINE void add_callers(const page& current, std::size_t index) const noexcept {
        prefetch_frame(coming().runner);
        const script_table::entry* turn = soon_after(current, index);
        if (!turn) return;
        const strand& runner = *turn->runner;
        if (runner.leaf->parent) return prefetch_frame(runner.leaf->parent);
        if (!is_branch(runner)) return;
        const join* siblings = static_cast<const branch&>(runner).parent;
        for (std::size_t further = 0; further < 6; further += 2) prefetch_frame(siblings, further);
        if (const script_table::entry* sooner = soon_after(current, index - distance / 2))
            prefetch_frame(&owner_of(*sooner->runner));
    }

    COFRAME_INLINE void add_second() const noexcept {
        if (next_->seconds) prefetch_frame(next_->seconds->entries[coming_index()].target);
    }

    /// For a turn that reads its strands. The first branches of a chain's join lie behind it.
    COFRAME_INLINE void add_strands(const page& current, std::size_t index) const noexcept {
        if (current.kinds[index] != lane_turn::chain) return add_strand();
        for (std::size_t further = 2; further < 6; further += 2) prefetch_frame(coming().target, further);
        const script_table::entry* turn = soon_after(current, index);
        if (!turn || !is_chain(current, index)) return;
        const list<strand>& ticking = static_cast<const join*>(turn->target)->ticking;
        const strand* runner = ticking.front();
        for (int count = 0; count < 3 && runner; ++count, runner = ticking.after(*runner)) {
            prefetch_frame(runner->leaf);
            if (runner->wait) prefetch_frame(runner->leaf, 2);
        }
    }

private:
    static constexpr std::size_t distance = 8;

    /// The next page's first turn that step() has not come to, or else any entry.
    [[nodiscard]] COFRAME_INLINE std::size_t coming_index() const noexcept {
        return bit_tree::lowest(ahead_ | std::uint64_t{1} << 63);
    }
    [[nodiscard]] COFRAME_INLINE const script_table::entry& coming() const noexcept {
        return next_->entries[coming_index()];
    }

    [[nodiscard]] const page& page_of(const page& current, std::size_t index) const noexcept {
        return index + distance < script_table::page_size ? current : *next_;
    }

    [[nodiscard]] bool is_chain(const page& current, std::size_t index) const noexcept {
        return page_of(current, index).kinds[(index + distance) % script_table::page_size] ==
               lane_turn::chain;
    }

    /// Null unless that script has a turn to come, and so is alive.
    [[nodiscard]] const script_table::entry* soon_after(const page& current,
                                                        std::size_t index) const noexcept {
        const std::size_t soon = (index + distance) % script_table::page_size;
        const page& in = page_of(current, index);
        return (in.with_turns() >> soon & 1) != 0 ? &in.entries[soon] : nullptr;
    }

    const page* next_;
    std::uint64_t ahead_;
};

} // namespace coframe::detail
