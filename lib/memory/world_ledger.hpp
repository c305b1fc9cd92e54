#pragma once

#include "side.hpp"

#include <coframe/detail/memory/kept_error.hpp>

#include <cstddef>
#include <exception>

namespace coframe::detail {

/// Stands in for the exceptions that lie outside a world's memory.
class error_keeper {
public:
    /// Null if the world has no room at all.
    [[nodiscard]] virtual ref<error_stand_in> stand_in_for(const std::exception_ptr& error) noexcept = 0;

protected:
    ~error_keeper() = default;
};

/// What has happened at one world's border. It lies outside, and is not rewound.
class world_ledger {
public:
    world_ledger(world_heap& heap, std::size_t bytes, bool is_checked, error_keeper& keeper) noexcept;
    world_ledger(const world_ledger&) = delete;
    ~world_ledger();

    /// Of the living world that holds the address, on any thread; else null.
    [[nodiscard]] static world_ledger* find(const void* address) noexcept;

    const side inside;
    const bool checks_strays;
    error_keeper& errors;

    /// Whether the game's own code has allocated since the last search for strays.
    bool has_allocated = false;
    /// The handles, holds, scopes and signals that are on another side than what they refer to.
    std::ptrdiff_t refs_across = 0;

    /// Whether the runtime takes the memory of exceptions from the world.
    bool holds_exceptions = false;

    // These two last until the outermost with() ends.
    /// The temporaries of a static's initializer, and what it throws, are made outside and may end inside.
    bool has_made_static = false;
    bool has_outside_exception = false;

private:
    world_ledger* next_;
};

} // namespace coframe::detail
