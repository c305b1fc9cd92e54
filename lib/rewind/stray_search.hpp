#pragma once

#include "../memory/world_heap.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace coframe::detail {

/// Which blocks must be reached: those of the game's own code, or also those of coframe's pools.
enum class searched : std::uint8_t { tagged, all };

/// Finds strays: blocks of a world that are in use, but to which no pointers lead from the game. Something
/// outside must own them, and would be left with freed memory by a restore.
///
/// Any word that looks like a pointer into a block counts as one. So an old pointer can hide a stray, but a
/// block that the game owns is never taken for one. It changes no byte of the world.
class stray_search {
public:
    /// Throws std::logic_error, which describes a stray.
    void require_none(const world_heap& heap, const void* game, searched which);

private:
    /// `step` is the distance between the places where pointers may be. True if all blocks were reached.
    [[nodiscard]] bool reach_all(const world_heap& heap, const void* game, searched which, std::size_t step);
    void scan(const arena& blocks, arena::extent block, std::size_t step);
    void reach(const arena& blocks, std::uint32_t place);
    void set_seen(std::uint32_t first, std::uint32_t end) noexcept;
    [[nodiscard]] std::vector<arena::extent> unseen(const arena& blocks, searched which) const;

    std::vector<std::uint64_t>
        seen_; // a bit for each grain that is free, or in a block that has been reached
    // Blocks that are still to be scanned. The game's own come first, since they mostly lead to the others.
    std::vector<arena::extent> tagged_, pooled_;
    std::size_t tagged_left_ = 0;
};

/// "a block of about 48 bytes", and the text in it if it has any.
[[nodiscard]] std::string describe_block(const arena& blocks, arena::extent block);

} // namespace coframe::detail
