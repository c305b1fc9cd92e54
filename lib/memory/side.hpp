#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace coframe::detail {

class world_heap;
class world_ledger;

/// Where a thread is: inside one world, or, as it is made, outside all.
struct side {
    [[nodiscard]] bool holds(const void* address) const noexcept {
        return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(heap) < bytes;
    }

    world_heap* heap = nullptr; // at the start of the world's memory
    std::size_t bytes = 0;
    world_ledger* ledger = nullptr;
    /// Where the thread's stack stood as it entered. Deeper variables are inside.
    const void* stack = nullptr;
};

extern constinit thread_local side this_side;

/// How many calls of with() the thread is in, on whichever side it is now.
extern constinit thread_local std::size_t with_depth;

/// Puts the thread on a side while it lives.
class side_guard {
public:
    explicit side_guard(const side& target) noexcept : before_(std::exchange(this_side, target)) {}
    side_guard(const side_guard&) = delete;
    ~side_guard() { this_side = before_; }

    [[nodiscard]] const side& before() const noexcept { return before_; }

private:
    side before_;
};

/// For a block that the thread's world, if it is in one, does not hold: aborts unless both are outside.
void require_outside_to_free(const void* block) noexcept;

} // namespace coframe::detail
