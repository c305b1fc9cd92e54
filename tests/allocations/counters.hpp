#pragma once

#include <cstddef>
#include <memory_resource>

/// The calls of any global operator new so far.
std::size_t global_allocations();

/// The blocks from any global operator new that have not been deleted.
std::size_t global_blocks_out();

/// If it is set, it is asked before each allocation of either kind, and true makes that one fail.
extern bool (*refuse_allocation)();

/// The resource that this program has given to coframe. It does not use operator new.
struct counting_resource final : std::pmr::memory_resource {
    std::size_t allocations = 0;
    std::size_t bytes_out = 0;
    bool exhausted = false; ///< Makes each of its allocations throw.

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override;
    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

extern counting_resource host_memory;
