#pragma once

#include "world.hpp"

#include <coframe/detail/rewind/image.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace coframe::detail {

/// What it takes to turn an image of a world back into an older one. The image is stored in place.
class world_difference {
public:
    /// Notes the lines of `older` that the world has changed or given up since.
    world_difference(const world_image& older, const world::view& now);

    /// Makes the image that it was made from equal to `now`, for which room has been reserved.
    void bring_up_to_date(world_image& older, const world::view& now) const noexcept;

    /// Allocates nothing in an image that has been the older one.
    void undo(world_image& newer) const;

    [[nodiscard]] std::size_t bytes() const noexcept;

private:
    struct old_line {
        std::uint32_t index;
        std::array<std::byte, sizeof(image_line)> bytes;
    };

    struct old_part {
        std::vector<line_run> runs;
        std::vector<old_line> lines; // in order
    };

    std::array<old_part, 2> parts_;
};

} // namespace coframe::detail
