#pragma once

#include "../../support/hints.hpp"
#include "../state/script_table.hpp"

#include <cstddef>
#include <cstdint>

namespace coframe::detail {

/// Asks for the memory of turns that are to come, and changes no result. It takes the turn at `index` as a
/// guide to what the same place of the next page will need, since crowds tend to be alike. What that memory
/// points to it asks for later, a few turns before it is needed.
class prefetcher {
public:
    using page = script_table::page;

    /// Where the next page's turns in the lane are in other places than this one's, it asks for them at once.
    prefetcher(const page& current, const page* next) noexcept : next_(next ? next : &current) {
        for (std::uint64_t unlike = next_->due & ~current.due; unlike != 0; unlike &= unlike - 1)
            COFRAME_PREFETCH(next_->entries.targets[bit_tree::lowest(unlike)]);
    }

    COFRAME_INLINE void add_target(std::size_t index) const noexcept {
        prefetch_frame(next_->entries.targets[index]);
    }

    COFRAME_INLINE void add_strand(std::size_t index) const noexcept {
        COFRAME_PREFETCH(next_->entries.runners[index]);
    }

    /// For a turn that reads both cache lines of its script's record, and waits for a signal in a larger
    /// frame.
    COFRAME_INLINE void add_record(std::size_t index) const noexcept {
        prefetch_frame(next_->entries.runners[index]);
        prefetch_frame(next_->entries.targets[index], 1);
    }

    /// For a turn in the general form. It gives the next page's ready scripts that are left, of `left`.
    [[nodiscard]] COFRAME_INLINE std::uint64_t add_ready(std::uint64_t left) const noexcept {
        if (left == 0) return 0;
        add_target(bit_tree::lowest(left));
        prefetch_frame(next_->entries.runners[bit_tree::lowest(left)]);
        return left & (left - 1);
    }

    /// For a turn that returns from its task, or leaves the lane.
    COFRAME_INLINE void add_callers(const page& current, std::size_t index) const noexcept {
        prefetch_frame(next_->entries.runners[index]);
        if (!is_due_soon_after(current, index)) return;
        const strand& runner = soon_after(current, index);
        if (runner.leaf->parent) return prefetch_frame(runner.leaf->parent);
        if (!is_branch(runner)) return;
        const join* siblings = static_cast<const branch&>(runner).parent;
        for (std::size_t further = 0; further < 6; further += 2) prefetch_frame(siblings, further);
        if (const std::size_t earlier = index - distance / 2; is_due_soon_after(current, earlier))
            prefetch_frame(&owner_of(soon_after(current, earlier)));
    }

    COFRAME_INLINE void add_second(std::size_t index) const noexcept {
        if (next_->seconds) prefetch_frame(next_->seconds->entries.targets[index]);
    }

    /// For a turn that reads its strands. The first branches of a chain's join lie behind it.
    COFRAME_INLINE void add_strands(const page& current, std::size_t index) const noexcept {
        if (current.kinds[index] != lane_turn::chain) return add_strand(index);
        for (std::size_t further = 2; further < 6; further += 2)
            prefetch_frame(next_->entries.targets[index], further);
        const page& later = page_of(current, index);
        const std::size_t soon = (index + distance) % script_table::page_size;
        if (!is_due_soon_after(current, index) || later.kinds[soon] != lane_turn::chain) return;
        const list<strand>& ticking = static_cast<const join*>(later.entries.targets[soon])->ticking;
        const strand* runner = ticking.front();
        for (int count = 0; count < 3 && runner; ++count, runner = ticking.after(*runner)) {
            prefetch_frame(runner->leaf);
            if (runner->wait) prefetch_frame(runner->leaf, 2);
        }
    }

private:
    static constexpr std::size_t distance = 8;

    [[nodiscard]] const page& page_of(const page& current, std::size_t index) const noexcept {
        return index + distance < script_table::page_size ? current : *next_;
    }

    /// Whether that script has a turn to come in the lane, and so is alive.
    [[nodiscard]] bool is_due_soon_after(const page& current, std::size_t index) const noexcept {
        return (page_of(current, index).due >> (index + distance) % script_table::page_size & 1) != 0;
    }

    [[nodiscard]] const strand& soon_after(const page& current, std::size_t index) const noexcept {
        return *page_of(current, index).entries.runners[(index + distance) % script_table::page_size];
    }

    const page* next_;
};

} // namespace coframe::detail
