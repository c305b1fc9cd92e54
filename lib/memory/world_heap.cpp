#include "world_heap.hpp"

#include <coframe/assert.hpp>

#include <algorithm>
#include <bit>
#include <new>

namespace coframe::detail {
namespace {

/// A world that frees most of itself in each frame, only to fill up again, is tidied this seldom.
constexpr std::uint32_t visits_between_tidying = 64;
constexpr std::uint32_t idle_grains_to_ignore = 16'384 / arena::grain;

constexpr std::uint32_t most_grains_for_failures = 4096 / arena::grain;

} // namespace

world_heap& world_heap::make_in(void* memory, std::size_t capacity, bool clears) noexcept {
    static_assert(sizeof(world_heap) < least_capacity / 2);
    COFRAME_ASSERT(capacity >= least_capacity);
    // One cache line of marks serves 64 of blocks.
    const std::size_t cache_lines = capacity / block_alignment;
    const std::size_t for_blocks = cache_lines - (cache_lines + 64) / 65;
    auto* marks_start = static_cast<std::byte*>(memory) + for_blocks * block_alignment;
    auto* heap = ::new (memory) world_heap{static_cast<std::uint32_t>(for_blocks * grains_per_line),
                                           reinterpret_cast<arena::marks*>(marks_start), clears};
    heap->poison_free_blocks(for_blocks * block_alignment);
    return *heap;
}

world_heap::world_heap(std::uint32_t limit, arena::marks* room_for_marks, bool clears) noexcept
    : clears_(clears),
      arena_(reinterpret_cast<std::byte*>(this), sizeof(world_heap) / arena::grain, limit, room_for_marks) {}

void* world_heap::take(std::size_t bytes, std::size_t alignment, urgency need) noexcept {
    COFRAME_ASSERT(std::has_single_bit(alignment));
    if (bytes > arena_.limit() * arena::grain) return nullptr;
    const std::uint32_t grains = grains_for(bytes);
    if (grains <= largest_shelved && alignment <= arena::grain)
        if (void* block = pop(shelves_[grains - 1], grains)) return block;

    void* block = take_from_arena(grains, alignment, need);
    if (!block) return nullptr;
    hand_out(block, grains);
    ASAN_POISON_MEMORY_REGION(static_cast<std::byte*>(block) + bytes, grains * arena::grain - bytes);
    return block;
}

void* world_heap::take_tagged(std::size_t bytes, std::size_t alignment, urgency need) noexcept {
    void* block = take(bytes, alignment, need);
    if (block) arena_.set_tag(block, grains_for(bytes), true);
    return block;
}

std::size_t world_heap::claim_whole(void* block) const noexcept {
    const std::size_t bytes = arena_.grains_of(block) * arena::grain;
    ASAN_UNPOISON_MEMORY_REGION(block, bytes);
    return bytes;
}

void* world_heap::take_from_arena(std::uint32_t grains, std::size_t alignment, urgency need) noexcept {
    if (void* block = arena_.take_from_hole(grains, alignment)) return block;
    if (arena_.top() + std::uint64_t{grains} > peak_ && shelved_ > arena_.top() / 8) {
        empty_shelves();
        if (void* block = arena_.take_from_hole(grains, alignment)) return block;
    }

    const std::uint32_t spared =
        need == urgency::failure ? 0 : std::min(most_grains_for_failures, arena_.limit() / 16);
    void* block = arena_.take_from_top(grains, alignment, spared);
    if (!block) {
        empty_shelves();
        block = arena_.take_from_any_hole(grains, alignment);
        if (!block) block = arena_.take_from_top(grains, alignment, spared);
    }
    peak_ = std::max(peak_, arena_.top());
    return block;
}

void world_heap::give(void* block) noexcept {
    const std::uint32_t grains = arena_.grains_of(block);
    arena_.set_tag(block, grains, false);
    if (grains <= largest_shelved) return push(shelves_[grains - 1], block, grains);
    ASAN_POISON_MEMORY_REGION(block, grains * arena::grain);
    arena_.give(block, grains);
}

void world_heap::empty_shelves() noexcept {
    for_each_shelved([&](free_block* block, std::uint32_t grains) {
        arena_.give(block, grains);
        shelved_ -= grains;
    });
    COFRAME_ASSERT(shelved_ == 0);
    pooled_shelves_ = {};
    shelves_ = {};
}

void world_heap::tidy() noexcept {
    if (visits_until_tidy_ != 0) {
        --visits_until_tidy_;
        return;
    }
    const std::uint32_t idle = shelved_ + arena_.grains_in_holes();
    if (shelved_ == 0 || idle < idle_grains_to_ignore) return;
    const auto left_out = static_cast<std::uint32_t>(bytes_in_gaps() / arena::grain);
    if (idle - left_out < std::max(idle_grains_to_ignore, (arena_.top() - left_out) / 4)) return;
    empty_shelves();
    peak_ = arena_.top();
    visits_until_tidy_ = visits_between_tidying;
}

bool world_heap::is_unused() noexcept {
    empty_shelves();
    return arena_.is_unused();
}

bool world_heap::is_sound() const noexcept {
    std::uint32_t total = 0;
    bool sizes_agree = true;
    for_each_shelved([&](const free_block* block, std::uint32_t grains) {
        total += grains;
        sizes_agree = sizes_agree && arena_.grains_of(block) == grains;
    });
    return sizes_agree && total == shelved_ && arena_.is_sound();
}

world_heap::part_list world_heap::parts() noexcept {
    const std::size_t for_blocks = (arena_.top() + grains_per_line - 1) / grains_per_line;
    return {
        std::span{reinterpret_cast<std::byte*>(this), for_blocks * block_alignment},
        std::span{reinterpret_cast<std::byte*>(arena_.first_marks()), arena_.mark_lines() * block_alignment}};
}

std::size_t world_heap::bytes_in_gaps() const noexcept {
    std::size_t cache_lines = 0;
    for_each_gap([&](std::uint32_t first, std::uint32_t end) { cache_lines += end - first; });
    return cache_lines * block_alignment;
}

void world_heap::unpoison(std::size_t bytes_of_blocks) noexcept {
    ASAN_UNPOISON_MEMORY_REGION(this, bytes_of_blocks);
}

void world_heap::poison_free_blocks([[maybe_unused]] std::size_t bytes_of_blocks) noexcept {
#if defined(COFRAME_POISONS)
    const std::size_t top = arena_.top() * arena::grain;
    COFRAME_ASSERT(top <= bytes_of_blocks);
    ASAN_POISON_MEMORY_REGION(reinterpret_cast<std::byte*>(this) + top, bytes_of_blocks - top);
    arena_.poison_holes();
    for_each_shelved([](free_block* block, std::uint32_t grains) {
        ASAN_POISON_MEMORY_REGION(block, grains * arena::grain);
    });
#endif
}

void refuse_for_full_world() {
#if COFRAME_HAS_EXCEPTIONS
    throw std::bad_alloc{};
#else
    fatal("a rewindable world is full; give it a larger capacity in its rewind_options");
#endif
}

} // namespace coframe::detail
