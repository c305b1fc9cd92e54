#pragma once

#include "../memory/side.hpp"

#include <coframe/detail/rewind/image.hpp>

#include <cstdint>
#include <vector>

namespace coframe::detail {

/// Finds the globals that point to a block which a restore would take away, such as a cache that the game
/// also points into. It reads the writable data of the program and its libraries, on 64-bit Linux only.
class global_search {
public:
    /// A global, and the address that it holds.
    struct pointer {
        const void* place;
        std::uintptr_t value;
        bool operator==(const pointer&) const = default;
    };

    /// For a new world. What points into it already is left over from an earlier use of that memory.
    void ignore_present(const side& world);

    /// Throws std::logic_error.
    void require_none_dangles(const side& world, const world_image& restored) const;

private:
    std::vector<pointer> ignored_;
};

} // namespace coframe::detail
