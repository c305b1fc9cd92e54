#pragma once

#include <cstdint>

// The memory of the whole program, whoever takes it.

namespace compare {

struct heap_use {
    std::int64_t allocations = 0;
    std::int64_t bytes = 0;
    std::int64_t most_bytes = 0;
};

/// Where operator new and delete keep count. While it is null they are plain malloc and free, for timing.
extern heap_use* heap_meter;

/// The program's own pages that are in RAM, which unlike the heap includes what fibers have used of their
/// stacks.
[[nodiscard]] std::int64_t resident_bytes();

/// Hands free memory back to the system, so that the next style cannot live on what the last one left.
void release_free_memory();

} // namespace compare
