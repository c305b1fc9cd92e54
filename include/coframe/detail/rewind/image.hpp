#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace coframe::detail {

/// The unit in which a world is copied and compared. Copying is several times slower if it is not aligned.
struct alignas(64) image_line {
    std::array<std::byte, 64> bytes;
};

/// Lines of a world that are in use, or that lie close between such lines.
struct line_run {
    std::uint32_t first;
    std::uint32_t end;
    std::uint32_t stored_at; // in its image
};

/// The runs of one part of a world, in order, with their lines.
struct image_part {
    std::vector<line_run> runs;
    std::vector<image_line> lines;
};

/// All that a world was at one time.
struct world_image {
    [[nodiscard]] bool empty() const noexcept { return parts.front().runs.empty(); }

    std::uint64_t world_id = 0;
    std::array<image_part, 2> parts;
};

} // namespace coframe::detail
