#include "arena.hpp"

#include <coframe/assert.hpp>

#include <algorithm>
#include <bit>
#include <span>

namespace coframe::detail {

arena::arena(std::byte* start, std::uint32_t first, std::uint32_t limit, marks* room_for_marks) noexcept
    : start_(start), marks_(room_for_marks), first_(first), limit_(limit) {
    COFRAME_ASSERT(first != 0 && first <= limit);
    raise_top(first);
}

void* arena::take_from_hole(std::uint32_t grains, std::size_t alignment) noexcept {
    for (auto bin = filled_bin_from(bin_of(grains)); bin != bin_count; bin = filled_bin_from(bin + 1))
        if (void* block = cut_from(bins_[bin], grains, alignment)) return block;
    return nullptr;
}

void* arena::take_from_any_hole(std::uint32_t grains, std::size_t alignment) noexcept {
    for (auto bin = filled_bin_from(bin_of(grains)); bin != bin_count; bin = filled_bin_from(bin + 1))
        for (std::uint32_t place = bins_[bin]; place != 0; place = hole_after(place))
            if (void* block = cut_from(place, grains, alignment)) return block;
    return nullptr;
}

void* arena::take_from_top(std::uint32_t grains, std::size_t alignment, std::uint32_t spared) noexcept {
    if (grains_to_align(top_, alignment) + grains + spared > limit_ - top_) return nullptr;
    const std::uint32_t old_top = top_;
    const auto gap = static_cast<std::uint32_t>(grains_to_align(top_, alignment));
    raise_top(old_top + gap + grains);
    if (gap != 0) add_hole(old_top, gap);
    return mark_block(old_top + gap, grains);
}

void arena::give(void* block, std::uint32_t grains) noexcept {
    COFRAME_ASSERT(grains == grains_of(block));
    std::uint32_t place = place_of(block);
    std::uint32_t end = place + grains;
    COFRAME_ASSERT((marks_of(end - 1).hole_edges & bit_of(end - 1)) == 0);
    marks_of(end - 1).block_ends &= ~bit_of(end - 1);

    if (is_hole_edge(place - 1)) {
        const std::uint32_t before = size_of_hole(place - 1);
        place -= before;
        remove_hole(place, before);
    }
    if (end == top_) {
        top_ = place;
        return;
    }
    if (is_hole_edge(end)) {
        const std::uint32_t after = size_of_hole(end);
        remove_hole(end, after);
        end += after;
    }
    add_hole(place, end - place);
}

std::uint32_t arena::grains_of(const void* block) const noexcept {
    const std::uint32_t first = place_of(block);
    COFRAME_ASSERT(first >= first_ && first < top_ && !is_hole_edge(first));
    std::uint32_t place = first;
    std::uint64_t ends = marks_of(place).block_ends >> (place % 64);
    while (ends == 0) {
        place += 64 - place % 64;
        COFRAME_ASSERT(place < top_);
        ends = marks_of(place).block_ends;
    }
    return place + static_cast<std::uint32_t>(std::countr_zero(ends)) + 1 - first;
}

std::size_t arena::count_tagged() const noexcept {
    std::size_t count = 0;
    for (const marks& some : std::span{marks_, (top_ + 63) / 64})
        if (const std::uint64_t tags = some.block_ends & some.hole_edges)
            count += static_cast<std::size_t>(std::popcount(tags));
    return count;
}

// Nothing is marked within a block or a hole, and the last grain of each is.
arena::extent arena::extent_at(std::uint32_t place) const noexcept {
    COFRAME_ASSERT(place >= first_ && place < top_);
    const auto bits_at = [&](std::uint32_t word) {
        return marks_[word].block_ends | marks_[word].hole_edges;
    };
    const std::uint64_t below = bit_of(place) - 1;

    std::uint32_t word = place / 64;
    std::uint64_t bits = bits_at(word) & ~below;
    while (bits == 0) bits = bits_at(++word);
    const std::uint32_t next = word * 64 + static_cast<std::uint32_t>(std::countr_zero(bits));

    word = place / 64;
    bits = bits_at(word) & below;
    while (bits == 0 && word != 0) bits = bits_at(--word);
    const std::uint32_t first =
        bits == 0 ? first_ : (word + 1) * 64 - static_cast<std::uint32_t>(std::countl_zero(bits));

    const bool is_hole = is_hole_edge(next);
    return {first, next + 1, is_hole, !is_hole && (marks_of(next).hole_edges & bit_of(next)) != 0};
}

void arena::poison_holes() const noexcept {
    for (auto bin = filled_bin_from(0); bin != bin_count; bin = filled_bin_from(bin + 1))
        for (std::uint32_t place = bins_[bin]; place != 0; place = hole_after(place))
            ASAN_POISON_MEMORY_REGION(address_of(place), size_of_hole(place) * grain);
}

bool arena::is_sound() const noexcept {
    std::uint32_t free_by_marks = 0;
    bool follows_hole = false;
    std::uint32_t place = first_;
    while (place < top_) {
        const bool is_hole = is_hole_edge(place);
        const std::uint32_t grains = is_hole ? size_of_hole(place) : grains_of(address_of(place));
        if (grains == 0 || grains > top_ - place) return false;
        place += grains;
        if (is_hole && (follows_hole || !is_hole_edge(place - 1) || size_of_hole(place - 1) != grains))
            return false;
        free_by_marks += is_hole ? grains : 0;
        follows_hole = is_hole;
    }

    std::uint32_t free_by_bins = 0;
    for (std::uint32_t bin = 0; bin < bin_count; ++bin) {
        if ((bins_[bin] != 0) != (filled_bin_from(bin) == bin)) return false;
        for (place = bins_[bin]; place != 0; place = hole_after(place)) {
            if (!is_hole_edge(place) || bin_of(size_of_hole(place)) != bin) return false;
            free_by_bins += size_of_hole(place);
        }
    }
    return !follows_hole && free_by_marks == in_holes_ && free_by_bins == in_holes_;
}

// Each size below 16 has a bin, and from there on each octave has four.
std::uint32_t arena::bin_of(std::uint32_t grains) noexcept {
    if (grains < 16) return grains;
    const auto octave = static_cast<std::uint32_t>(31 - std::countl_zero(grains));
    return 4 * octave + ((grains >> (octave - 2)) & 3);
}

std::uint32_t arena::place_of(const void* block) const noexcept {
    const auto offset = static_cast<std::size_t>(static_cast<const std::byte*>(block) - start_);
    COFRAME_ASSERT(offset % grain == 0);
    return static_cast<std::uint32_t>(offset / grain);
}

std::size_t arena::grains_to_align(std::uint32_t place, std::size_t alignment) const noexcept {
    return ((0 - reinterpret_cast<std::uintptr_t>(address_of(place))) & (alignment - 1)) / grain;
}

COFRAME_READS_POISON std::uint32_t arena::size_of_hole(std::uint32_t edge) const noexcept {
    return hole_at(edge).grains;
}

COFRAME_READS_POISON std::uint32_t arena::hole_after(std::uint32_t place) const noexcept {
    return hole_at(place).next;
}

COFRAME_READS_POISON void arena::add_hole(std::uint32_t place, std::uint32_t grains) noexcept {
    const std::uint32_t last = place + grains - 1;
    const std::uint32_t bin = bin_of(grains);
    hole_at(last).grains = grains;
    hole& added = hole_at(place);
    added.grains = grains;
    added.previous = 0;
    added.next = bins_[bin];
    if (added.next != 0) hole_at(added.next).previous = place;
    bins_[bin] = place;
    filled_bins_[bin / 64] |= bit_of(bin);
    marks_of(place).hole_edges |= bit_of(place);
    marks_of(last).hole_edges |= bit_of(last);
    in_holes_ += grains;
}

COFRAME_READS_POISON void arena::remove_hole(std::uint32_t place, std::uint32_t grains) noexcept {
    const std::uint32_t last = place + grains - 1;
    const std::uint32_t bin = bin_of(grains);
    const hole& removed = hole_at(place);
    COFRAME_ASSERT(removed.grains == grains && is_hole_edge(place) && is_hole_edge(last));
    (removed.previous != 0 ? hole_at(removed.previous).next : bins_[bin]) = removed.next;
    if (removed.next != 0) hole_at(removed.next).previous = removed.previous;
    if (bins_[bin] == 0) filled_bins_[bin / 64] &= ~bit_of(bin);
    marks_of(place).hole_edges &= ~bit_of(place);
    marks_of(last).hole_edges &= ~bit_of(last);
    in_holes_ -= grains;
}

std::uint32_t arena::filled_bin_from(std::uint32_t bin) const noexcept {
    for (; bin < bin_count; bin += 64 - bin % 64)
        if (const std::uint64_t filled = filled_bins_[bin / 64] >> (bin % 64))
            return bin + static_cast<std::uint32_t>(std::countr_zero(filled));
    return bin_count;
}

void* arena::cut_from(std::uint32_t place, std::uint32_t grains, std::size_t alignment) noexcept {
    const std::uint32_t size = size_of_hole(place);
    if (grains_to_align(place, alignment) + grains > size) return nullptr;
    const auto gap = static_cast<std::uint32_t>(grains_to_align(place, alignment));
    remove_hole(place, size);
    if (gap != 0) add_hole(place, gap);
    if (gap + grains != size) add_hole(place + gap + grains, size - gap - grains);
    return mark_block(place + gap, grains);
}

void* arena::mark_block(std::uint32_t place, std::uint32_t grains) noexcept {
    marks_of(place + grains - 1).block_ends |= bit_of(place + grains - 1);
    return address_of(place);
}

// Marks above the top are not saved, so they may be those of another time.
void arena::raise_top(std::uint32_t top) noexcept {
    constexpr std::size_t per_line = grains_per_mark_line / 64;
    std::fill(marks_ + mark_lines_for(top_) * per_line, marks_ + mark_lines_for(top) * per_line, marks{});
    top_ = top;
}

} // namespace coframe::detail
