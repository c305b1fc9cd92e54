// What the functions in rewind_runtime.hpp do about worlds.

#include "../memory/side.hpp"
#include "../memory/world_heap.hpp"
#include "../memory/world_ledger.hpp"
#include "../memory/world_map.hpp"

#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/rewind/allocation.hpp>
#include <coframe/detail/support/errors.hpp>
#include <coframe/rewind_allocate.hpp>

#include <array>
#include <atomic>
#include <cstdlib>
#include <exception>

namespace coframe::detail {
namespace {

constexpr std::size_t exception_alignment = 16;

/// Room to throw std::bad_alloc when malloc has nothing left, as the runtime's own functions have.
struct spare_exception {
    alignas(exception_alignment) std::array<std::byte, 1024> room;
    std::atomic<bool> is_taken;
};
constinit std::array<spare_exception, 64> spare_exceptions{};

/// A static that the thread has left a world to make. Its initializer may enter a world and meet another.
struct static_under_way {
    const void* guard;
    side left;
    static_under_way* outer;
};
constinit thread_local static_under_way* innermost_static = nullptr;

} // namespace

void* allocate_exception_outside(std::size_t size) noexcept {
    if (void* block = std::malloc(size)) return block;
    for (spare_exception& spare : spare_exceptions)
        if (size <= spare.room.size() && !spare.is_taken.exchange(true)) return spare.room.data();
    std::terminate();
}

void* allocate_exception(std::size_t size) noexcept {
    if (is_inside_world()) {
        world_ledger& ledger = *this_side.ledger;
        ledger.holds_exceptions = ledger.has_allocated = true;
        if (void* block =
                this_side.heap->take_tagged(size, exception_alignment, world_heap::urgency::failure))
            return block;
        ledger.has_outside_exception = true;
    }
    return allocate_exception_outside(size);
}

void free_exception(void* block) noexcept {
    if (any_world_exists() && world_map::has(block) && rewind_deallocate(block)) return;
    for (spare_exception& spare : spare_exceptions) {
        if (block != spare.room.data()) continue;
        spare.is_taken = false;
        return;
    }
    std::free(block);
}

void begin_static(const void* guard) noexcept {
    if (!is_inside_world()) return;
    const side left = std::exchange(this_side, {});
    innermost_static = new (std::nothrow) static_under_way{guard, left, innermost_static};
    if (!innermost_static) fatal("memory has run out");
}

void end_static(const void* guard, bool is_made) noexcept {
    if (!any_world_exists() || !innermost_static || innermost_static->guard != guard) return;
    const side left = innermost_static->left;
    delete std::exchange(innermost_static, innermost_static->outer);
    this_side = left;
    left.ledger->has_made_static = true;
    if (!is_made) left.ledger->has_outside_exception = true;
}

} // namespace coframe::detail
