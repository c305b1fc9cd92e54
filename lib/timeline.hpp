#pragma once

#include "hints.hpp"

#include <coframe/detail/list.hpp>
#include <coframe/detail/pool.hpp>
#include <coframe/detail/strand.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace coframe::detail {

/// A count of ticks, and the strands that wait for them: a scheduler's own, or those of one skip.
///
/// Sleepers are in a timing wheel. Ticks come in pages. This page and the next have lists for each tick,
/// and later pages one list each. That list is handed out a little in each tick of the page before, to be
/// filed again, so a tick's work does not depend on how many sleep.
class timeline {
public:
    timeline() noexcept = default;
    timeline(const timeline&) = delete;

    std::uint64_t now = 0;
    list<strand> next_tick;

    /// Has advance() hand out the strand within that many ticks, 1 or more.
    void file(strand& sleeper, std::uint64_t ticks) noexcept {
        const std::uint64_t due = now + ticks;
        if (due < near_end_) return near_lists(due)[next_lane_++ % lanes].push_back(sleeper);
        ++filed_[far_index(due)];
        far_list(due).push_back(sleeper);
    }

    /// Counts a tick, and calls `visit` with each sleeper that has to be looked at in it, in no particular
    /// order. `visit` must take the sleeper out of its list.
    template <class Visitor>
    void advance(Visitor visit) noexcept {
        ++now;
        list<strand>* const due = near_lists(now);
        bring_closer(due[0]);
        // Walking a list waits for memory at each step. Both ends of several lists wait at the same time.
        for (bool any = true; any;) {
            any = false;
            for (list<strand>* lane = due; lane != due + lanes; ++lane) {
                if (lane->empty()) continue;
                any = true;
                visit(*lane->front());
                if (!lane->empty()) visit(*lane->back());
                COFRAME_PREFETCH(lane->front());
                COFRAME_PREFETCH(lane->back());
            }
        }
    }

    /// One of the sleepers, if there is any.
    [[nodiscard]] strand* any_sleeper() noexcept;

    /// The wheel starts small, so that a scheduler and a skip are cheap to make. This gives it its full size
    /// if there are that many strands, and if there is memory for it.
    void fit(std::size_t strands) noexcept {
        if (strands > 64 && page_bits_ == small_page_bits) widen();
    }

private:
    static constexpr std::size_t lanes = 4; // lists for each near tick
    static constexpr unsigned small_page_bits = 3;
    static constexpr unsigned wide_page_bits = 10;
    static constexpr std::size_t small_page = std::size_t{1} << small_page_bits;

    [[nodiscard]] std::size_t page() const noexcept { return std::size_t{1} << page_bits_; }
    [[nodiscard]] std::size_t far_index(std::uint64_t tick) const noexcept {
        return static_cast<std::size_t>(tick >> page_bits_) & (page() - 1);
    }
    [[nodiscard]] std::size_t near_count() const noexcept { return 2 * page() * lanes; }
    list<strand>* near_lists(std::uint64_t tick) noexcept { return lists_ + (tick & near_mask_) * lanes; }
    list<strand>& far_list(std::uint64_t tick) noexcept { return lists_[near_count() + far_index(tick)]; }
    void bring_closer(list<strand>& due) noexcept;
    void widen() noexcept;

    std::array<list<strand>, (2 * lanes + 1) * small_page> small_lists_;
    std::array<std::size_t, small_page> small_filed_{};
    pooled_array<list<strand>> wide_lists_;
    pooled_array<std::size_t> wide_filed_;

    list<strand>* lists_ = small_lists_.data();
    std::size_t* filed_ = small_filed_.data(); // for each far list: at least its length
    unsigned page_bits_ = small_page_bits;
    std::uint64_t near_mask_ = 2 * small_page - 1;
    std::uint64_t near_end_ = 2 * small_page;
    unsigned next_lane_ = 0;

    list<strand> approaching_;
    std::size_t share_per_tick_ = 0;
    std::size_t last_found_ = 0;
};

} // namespace coframe::detail
