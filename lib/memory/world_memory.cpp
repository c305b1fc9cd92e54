#include "world_memory.hpp"

#include "central_pool.hpp"
#include "world_map.hpp"

#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/support/errors.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>
#include <utility>

namespace coframe::detail {
namespace {

using world_map::tile;

constexpr std::size_t most_remains = 4;

world_memory::stretch claim_stretch(std::size_t capacity) {
    constexpr auto greatest = static_cast<std::size_t>(
        std::min<std::uint64_t>(world_heap::greatest_capacity, std::numeric_limits<std::size_t>::max() / 2));
    if (capacity < world_heap::least_capacity || capacity > greatest)
        bad_value(
            "the capacity of a rewindable world is in bytes, and must be from 4 KiB to 32 GiB, or to under "
            "2 GiB in a 32-bit program");

    const std::size_t bytes = (capacity + tile - 1) / tile * tile;
    const auto give_back = [bytes](void* allocation) { central_pool::give_raw(allocation, bytes + tile); };
    std::unique_ptr<void, decltype(give_back)> allocation{central_pool::take_raw(bytes + tile), give_back};
    void* start = allocation.get();
    std::size_t room = bytes + tile;
    std::align(tile, bytes, start, room);
    world_map::add(start, bytes);
    count_world(true);
    return {allocation.release(), start, bytes};
}

void release_stretch(const world_memory::stretch& stretch) noexcept {
    if (!stretch.allocation) return;
    count_world(false);
    world_map::remove(stretch.start, stretch.bytes);
    ASAN_UNPOISON_MEMORY_REGION(stretch.start, stretch.bytes);
    central_pool::give_raw(stretch.allocation, stretch.bytes + tile);
}

/// A block that outlives its world may be that of a log or a static which was filled inside by mistake. The
/// last few such worlds keep their memory and their border, so that freeing the block says so, and corrupts
/// nothing.
world_memory::stretch keep_in_place_of_oldest(world_memory::stretch stretch) noexcept {
    static std::mutex lock;
    static std::array<world_memory::stretch, most_remains> kept;
    static std::size_t count = 0;
    const std::scoped_lock guard{lock};
    return std::exchange(kept[count++ % kept.size()], stretch);
}

} // namespace

world_memory::world_memory(std::size_t capacity, bool clears_blocks)
    : stretch_(claim_stretch(capacity)),
      heap_(&world_heap::make_in(stretch_.start, capacity, clears_blocks)) {}

world_memory::~world_memory() {
    release_stretch(heap_->is_unused() ? stretch_ : keep_in_place_of_oldest(stretch_));
}

void world_memory::release_remains() noexcept {
    for (std::size_t i = 0; i < most_remains; ++i) release_stretch(keep_in_place_of_oldest({}));
}

} // namespace coframe::detail
