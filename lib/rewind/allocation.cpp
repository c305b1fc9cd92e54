#include "../memory/side.hpp"
#include "../memory/world_heap.hpp"
#include "../memory/world_ledger.hpp"

#include <coframe/assert.hpp>
#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/rewind/allocation.hpp>
#include <coframe/rewind_allocate.hpp>
#include <coframe/rewind_malloc.hpp>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>

namespace coframe {

void* detail::try_allocate_in_world(std::size_t size, std::size_t alignment, block_use use) noexcept {
    COFRAME_ASSERT(this_side.heap);
    world_ledger& ledger = *this_side.ledger;
    ledger.has_allocated = true;
    const bool is_padded = use == block_use::container && ledger.checks_strays && size % arena::grain == 0;
    return this_side.heap->take_tagged(size + (is_padded ? 1 : 0), alignment, world_heap::urgency::usual);
}

void* detail::allocate_in_world(std::size_t size, std::size_t alignment, block_use use) {
    void* block = try_allocate_in_world(size, alignment, use);
    if (!block) refuse_for_full_world();
    return block;
}

void* rewind_allocate(std::size_t size, std::size_t alignment) {
    if (!detail::is_inside_world()) return nullptr;
    if (!std::has_single_bit(alignment))
        detail::bad_value("the alignment for rewind_allocate is not a power of two");
    return allocate_in_world(size, alignment, detail::block_use::container);
}

std::optional<void*> rewind_allocate(std::size_t size, std::size_t alignment,
                                     const std::nothrow_t&) noexcept {
    if (!detail::is_inside_world()) return std::nullopt;
    return std::has_single_bit(alignment)
               ? try_allocate_in_world(size, alignment, detail::block_use::container)
               : nullptr;
}

bool rewind_deallocate(void* block) noexcept {
    if (!detail::any_world_exists() || !block) return false;
    if (!detail::this_side.holds(block)) {
        detail::require_outside_to_free(block);
        return false;
    }
    detail::this_side.heap->give(block);
    return true;
}

void* rewind_malloc(std::size_t size) noexcept {
    if (!detail::is_inside_world()) return std::malloc(size);
    return try_allocate_in_world(size, alignof(std::max_align_t), detail::block_use::plain);
}

void* rewind_realloc(void* block, std::size_t size) noexcept {
    if (size == 0) {
        rewind_free(block);
        return nullptr;
    }
    if (!block) return rewind_malloc(size);
    if (!detail::this_side.holds(block)) {
        detail::require_outside_to_free(block);
        return std::realloc(block, size);
    }

    const std::size_t room = detail::this_side.heap->claim_whole(block);
    if (size <= room && size + detail::arena::grain > room / 2) return block;
    void* moved = rewind_malloc(size);
    if (!moved) return size <= room ? block : nullptr;
    std::memcpy(moved, block, std::min(size, room));
    detail::this_side.heap->give(block);
    return moved;
}

void rewind_free(void* block) noexcept {
    if (!rewind_deallocate(block)) std::free(block);
}

} // namespace coframe
