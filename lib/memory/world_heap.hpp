#pragma once

#include "arena.hpp"
#include "free_block.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

namespace coframe::detail {

/// The allocator of a rewindable world. It lies at the start of the memory that it hands out, so that its
/// free lists are rewound with all else.
///
/// Small blocks that are freed wait on shelves for the next request of their size, as in the pools. They go
/// back to the arena, and merge, before the world grows or when much of it lies idle.
///
/// The blocks of the game's own code are tagged, to tell them from those of coframe's pools.
class alignas(block_alignment) world_heap {
public:
    /// The largest of the pools' blocks that has a shelf. Its kind is its number of cache lines less one.
    static constexpr std::size_t largest_pooled = 4096;
    static constexpr std::size_t least_capacity = 4096;
    static constexpr std::uint64_t greatest_capacity = std::uint64_t{32} << 30;

    /// The blocks, and the arena's marks. Each is a whole number of aligned cache lines, and only its end
    /// moves.
    using part_list = std::array<std::span<std::byte>, 2>;

    /// The last of the world is kept for exceptions, so that one which is full can still throw.
    enum class urgency : std::uint8_t { usual, failure };

    /// `memory` is aligned to 64. A heap that `clears` gives blocks full of zeros, with no old pointers.
    static world_heap& make_in(void* memory, std::size_t capacity, bool clears) noexcept;

    world_heap(const world_heap&) = delete;

    // Each gives null if the world is full.
    [[nodiscard]] void* take(std::size_t bytes, std::size_t alignment, urgency = urgency::usual) noexcept;
    [[nodiscard]] void* take_tagged(std::size_t bytes, std::size_t alignment, urgency) noexcept;
    void give(void* block) noexcept;

    /// How much of a block may be used. It is at least what was asked for.
    [[nodiscard]] std::size_t claim_whole(void* block) const noexcept;

    /// A block for the pools, or null if none is on the shelf.
    [[nodiscard]] void* take_shelved(std::size_t kind) noexcept {
        return pop(pooled_shelves_[kind], grains_of_kind(kind));
    }
    void give_pooled(void* block, std::size_t kind) noexcept {
        push(pooled_shelves_[kind], block, grains_of_kind(kind));
    }

    /// Returns all shelved blocks to the arena.
    void empty_shelves() noexcept;

    /// For the end of a visit: shrinks the world if much of it is idle, though not at each visit.
    void tidy() noexcept;

    /// Whether every block has been freed.
    [[nodiscard]] bool is_unused() noexcept;
    [[nodiscard]] bool is_sound() const noexcept;

    /// All of the heap's state and contents.
    [[nodiscard]] part_list parts() noexcept;

    /// Calls `visit(first, end)`, in no order, with the long runs of cache lines of the first part that are
    /// free.
    template <class Visitor>
    void for_each_gap(Visitor visit) const {
        // The two ends of a hole hold its size and its links.
        arena_.for_each_large_hole([&](std::uint32_t first, std::uint32_t end) {
            visit(first / grains_per_line + 1, (end - 1) / grains_per_line);
        });
    }
    [[nodiscard]] std::size_t bytes_in_gaps() const noexcept;

    [[nodiscard]] const arena& blocks() const noexcept { return arena_; }

    /// Calls `visit(block, grains)`, which may free the block.
    template <class Visitor>
    void for_each_shelved(Visitor visit) const {
        const auto visit_shelf = [&](free_block* block, std::uint32_t grains) {
            while (block) visit(std::exchange(block, block->next()), grains);
        };
        for (std::size_t kind = 0; kind < pooled_shelves_.size(); ++kind)
            visit_shelf(pooled_shelves_[kind], grains_of_kind(kind));
        for (std::uint32_t grains = 1; grains <= largest_shelved; ++grains)
            visit_shelf(shelves_[grains - 1], grains);
    }

    // Under AddressSanitizer free blocks are poisoned, so the parts are copied between these two calls.
    void unpoison(std::size_t bytes_of_blocks) noexcept;
    void poison_free_blocks(std::size_t bytes_of_blocks) noexcept;

private:
    static constexpr std::uint32_t largest_shelved = 32; // in grains, of blocks that are not the pools'
    static constexpr std::uint32_t grains_per_line = block_alignment / arena::grain;

    world_heap(std::uint32_t limit, arena::marks* room_for_marks, bool clears) noexcept;

    static std::uint32_t grains_for(std::size_t bytes) noexcept {
        return static_cast<std::uint32_t>(bytes == 0 ? 1 : (bytes - 1) / arena::grain + 1);
    }

    static std::uint32_t grains_of_kind(std::size_t kind) noexcept {
        return static_cast<std::uint32_t>((kind + 1) * grains_per_line);
    }

    void* pop(free_block*& shelf, std::uint32_t grains) noexcept {
        free_block* block = shelf;
        if (!block) [[unlikely]]
            return nullptr;
        shelf = block->next();
        shelved_ -= grains;
        return hand_out(block, grains);
    }

    void* hand_out(void* block, std::uint32_t grains) const noexcept {
        ASAN_UNPOISON_MEMORY_REGION(block, grains * arena::grain);
        return clears_ ? std::memset(block, 0, grains * arena::grain) : block;
    }

    void push(free_block*& shelf, void* block, std::uint32_t grains) noexcept {
        ASAN_POISON_MEMORY_REGION(block, grains * arena::grain);
        auto* freed = static_cast<free_block*>(block);
        freed->set_next(std::exchange(shelf, freed));
        shelved_ += grains;
    }

    [[nodiscard]] void* take_from_arena(std::uint32_t grains, std::size_t alignment, urgency) noexcept;

    std::uint32_t shelved_ = 0; // grains
    std::uint32_t peak_ = 0;    // the highest top since the world was last tidied
    std::uint32_t visits_until_tidy_ = 0;
    bool clears_;
    std::array<free_block*, largest_pooled / block_alignment> pooled_shelves_{};
    std::array<free_block*, largest_shelved> shelves_{};
    arena arena_;
};

/// Throws std::bad_alloc. Without exceptions it says that a world is full, and aborts.
[[noreturn]] void refuse_for_full_world();

} // namespace coframe::detail
