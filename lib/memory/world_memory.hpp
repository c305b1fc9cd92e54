#pragma once

#include "world_heap.hpp"

#include <cstddef>

namespace coframe::detail {

/// The block that a world lives in. It comes from the memory resource, and the border runs around it.
class world_memory {
public:
    /// Throws std::invalid_argument for a capacity out of range, and std::bad_alloc.
    world_memory(std::size_t capacity, bool clears_blocks);
    world_memory(const world_memory&) = delete;
    ~world_memory();

    [[nodiscard]] world_heap& heap() const noexcept { return *heap_; }
    [[nodiscard]] std::size_t bytes() const noexcept { return stretch_.bytes; }

    /// Frees the blocks of dead worlds that were kept because something in them had not been freed.
    static void release_remains() noexcept;

    /// Whole tiles of the world map, somewhere within a larger allocation.
    struct stretch {
        void* allocation = nullptr;
        void* start = nullptr;
        std::size_t bytes = 0;
    };

private:
    stretch stretch_;
    world_heap* heap_;
};

} // namespace coframe::detail
