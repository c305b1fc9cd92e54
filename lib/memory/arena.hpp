#pragma once

#include "sanitizer.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace coframe::detail {

/// Hands out parts of one stretch of memory, splitting holes to fit and merging them as they are freed. What
/// is in use stays near the start, below `top()`, so that there is little to copy.
///
/// Blocks have no headers, which would waste 64 bytes on each aligned one. Two bits for each grain, kept
/// apart in the marks, say where blocks and holes end. Both bits at once end a block that is tagged. The
/// arena, its memory and its marks hold all of its state.
class arena {
public:
    /// The unit of places and sizes, in bytes.
    static constexpr std::size_t grain = 16;
    /// The marks of this many grains fill 64 bytes.
    static constexpr std::uint32_t grains_per_mark_line = 256;
    /// A hole of this many grains is worth leaving out of a copy.
    static constexpr std::uint32_t large_hole = 1024;

    /// Of 64 grains.
    struct marks {
        std::uint64_t block_ends;
        std::uint64_t hole_edges; // the first and the last grain of each
    };

    /// A block or a hole.
    struct extent {
        std::uint32_t first;
        std::uint32_t end;
        bool is_hole;
        bool is_tagged;
    };

    /// Grains `first` to `limit` of `start` are its to give. `first` is not 0.
    arena(std::byte* start, std::uint32_t first, std::uint32_t limit, marks* room_for_marks) noexcept;

    // Each gives null if it finds no room. `alignment` is a power of two, in bytes.
    /// Looks at one hole of each size.
    [[nodiscard]] void* take_from_hole(std::uint32_t grains, std::size_t alignment) noexcept;
    /// Looks at every hole.
    [[nodiscard]] void* take_from_any_hole(std::uint32_t grains, std::size_t alignment) noexcept;
    /// Leaves `spared` grains below the limit.
    [[nodiscard]] void* take_from_top(std::uint32_t grains, std::size_t alignment,
                                      std::uint32_t spared) noexcept;

    void give(void* block, std::uint32_t grains) noexcept;

    /// The size that a block was taken with.
    [[nodiscard]] std::uint32_t grains_of(const void* block) const noexcept;

    /// A tag means what the caller likes, and must be off when the block is given back.
    void set_tag(const void* block, std::uint32_t grains, bool is_tagged) noexcept {
        const std::uint32_t last = place_of(block) + grains - 1;
        std::uint64_t& bits = marks_of(last).hole_edges;
        bits = is_tagged ? bits | bit_of(last) : bits & ~bit_of(last);
    }
    [[nodiscard]] std::size_t count_tagged() const noexcept;

    /// What covers a place from first() to top(). It takes time in proportion to that thing's size.
    [[nodiscard]] extent extent_at(std::uint32_t place) const noexcept;

    /// Calls `visit(first, end)` for each large hole, in no order.
    template <class Visitor>
    void for_each_large_hole(Visitor visit) const {
        for (auto bin = filled_bin_from(bin_of(large_hole)); bin != bin_count; bin = filled_bin_from(bin + 1))
            for (std::uint32_t place = bins_[bin]; place != 0; place = hole_after(place))
                visit(place, place + size_of_hole(place));
    }

    [[nodiscard]] std::byte* address_of(std::uint32_t place) const noexcept { return start_ + place * grain; }
    [[nodiscard]] std::uint32_t place_of(const void* block) const noexcept;

    [[nodiscard]] std::uint32_t first() const noexcept { return first_; }
    [[nodiscard]] std::uint32_t top() const noexcept { return top_; }
    [[nodiscard]] std::uint32_t limit() const noexcept { return limit_; }
    [[nodiscard]] std::uint32_t grains_in_holes() const noexcept { return in_holes_; }
    [[nodiscard]] bool is_unused() const noexcept { return top_ == first_; }

    /// The cache lines of the marks that mean something.
    [[nodiscard]] std::uint32_t mark_lines() const noexcept { return mark_lines_for(top_); }
    [[nodiscard]] marks* first_marks() const noexcept { return marks_; }

    /// Tells AddressSanitizer where the holes are.
    void poison_holes() const noexcept;

    /// Whether the marks, the bins and the counts agree, and no two holes could be merged.
    [[nodiscard]] bool is_sound() const noexcept;

private:
    /// The first grain of a hole. Its last one repeats the size.
    struct hole {
        std::uint32_t grains;
        std::uint32_t next; // in its bin; 0 is none
        std::uint32_t previous;
    };

    static constexpr std::uint32_t bin_count = 128;

    static std::uint32_t bin_of(std::uint32_t grains) noexcept;
    static std::uint32_t mark_lines_for(std::uint32_t top) noexcept {
        return (top + grains_per_mark_line - 1) / grains_per_mark_line;
    }
    static std::uint64_t bit_of(std::uint32_t place) noexcept { return std::uint64_t{1} << (place % 64); }

    [[nodiscard]] marks& marks_of(std::uint32_t place) const noexcept { return marks_[place / 64]; }
    [[nodiscard]] bool is_hole_edge(std::uint32_t place) const noexcept {
        return (marks_of(place).hole_edges & ~marks_of(place).block_ends & bit_of(place)) != 0;
    }
    [[nodiscard]] std::size_t grains_to_align(std::uint32_t place, std::size_t alignment) const noexcept;

    [[nodiscard]] hole& hole_at(std::uint32_t place) const noexcept {
        return *reinterpret_cast<hole*>(address_of(place));
    }
    [[nodiscard]] std::uint32_t size_of_hole(std::uint32_t edge) const noexcept;
    [[nodiscard]] std::uint32_t hole_after(std::uint32_t place) const noexcept;
    void add_hole(std::uint32_t place, std::uint32_t grains) noexcept;
    void remove_hole(std::uint32_t place, std::uint32_t grains) noexcept;

    /// The first bin from `bin` on that has a hole, or else `bin_count`.
    [[nodiscard]] std::uint32_t filled_bin_from(std::uint32_t bin) const noexcept;
    [[nodiscard]] void* cut_from(std::uint32_t place, std::uint32_t grains, std::size_t alignment) noexcept;
    [[nodiscard]] void* mark_block(std::uint32_t place, std::uint32_t grains) noexcept;
    void raise_top(std::uint32_t top) noexcept;

    std::byte* start_;
    marks* marks_;
    std::uint32_t first_;
    std::uint32_t limit_;
    std::uint32_t top_ = 0; // no hole touches it
    std::uint32_t in_holes_ = 0;
    std::array<std::uint64_t, bin_count / 64> filled_bins_{};
    std::array<std::uint32_t, bin_count> bins_{};
};

} // namespace coframe::detail
