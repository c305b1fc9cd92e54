#include "global_search.hpp"

#include "../memory/sanitizer.hpp"
#include "../memory/world_heap.hpp"
#include "stray_search.hpp"

#include <coframe/detail/support/errors.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <span>

#if defined(__linux__) && !defined(__wasm__)
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace coframe::detail {
namespace {

using global_pointers = std::vector<global_search::pointer>;

#if defined(__linux__) && !defined(__wasm__)

// NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as numbers
COFRAME_READS_ANYTHING void scan_words(std::uintptr_t first, std::uintptr_t end, const side& world,
                                       global_pointers& found) {
    const auto start = reinterpret_cast<std::uintptr_t>(world.heap);
    const std::size_t bytes = world.bytes;
    const auto* last = reinterpret_cast<const raw_word*>(end - end % sizeof(raw_word));
    for (const auto* word = reinterpret_cast<const raw_word*>(first - first % sizeof(raw_word)); word < last;
         ++word)
        if (word->value - start < bytes) found.push_back({word, word->value});
}

/// Passes over the pages that have never been used. A sanitizer has megabytes of them.
void scan_used_pages(std::uintptr_t first, std::uintptr_t end, const side& world, global_pointers& found) {
    const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
    const std::uintptr_t start = first - first % page;
    std::vector<unsigned char> pages((end - start + page - 1) / page);
    if (mincore(reinterpret_cast<void*>(start), end - start, pages.data()) != 0) return;
    std::uintptr_t next = start;
    for (const unsigned char state : pages) {
        if ((state & 1) != 0) scan_words(std::max(first, next), std::min(end, next + page), world, found);
        next += page;
    }
}
// NOLINTEND(performance-no-int-to-ptr)

global_pointers pointers_into(const side& world) {
    // So low an address cannot be told from a number.
    if (std::uint64_t{reinterpret_cast<std::uintptr_t>(world.heap)} >> 32 == 0) return {};
    struct search {
        const side& world;
        global_pointers found;
    } state{world, {}};
    // The loader holds a lock during the calls, so that no library goes meanwhile.
    const auto scan_library = [](dl_phdr_info* library, std::size_t, void* data) noexcept {
        search& running = *static_cast<search*>(data);
        const std::span segments{library->dlpi_phdr, library->dlpi_phnum};
        std::uintptr_t constants_end = 0;
        for (const auto& segment : segments)
            if (segment.p_type == PT_GNU_RELRO)
                constants_end = library->dlpi_addr + segment.p_vaddr + segment.p_memsz;
        for (const auto& segment : segments) {
            const std::uintptr_t start = library->dlpi_addr + segment.p_vaddr;
            const std::uintptr_t first = std::max(start, constants_end), end = start + segment.p_memsz;
            if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0 || first >= end) continue;
            // The C library owns nothing in a world, but strtok and its like remember where they were.
            const bool is_libc =
                *library->dlpi_name != 0 && reinterpret_cast<std::uintptr_t>(stdout) - first < end - first;
            if (!is_libc) exception_from([&] { scan_used_pages(first, end, running.world, running.found); });
        }
        return 0;
    };
    dl_iterate_phdr(scan_library, &state);
    return std::move(state.found);
}

#else

global_pointers pointers_into(const side&) {
    return {};
}

#endif

/// Whether the image has a tagged block that ends where this one does.
bool has_block_like(const world_image& image, arena::extent block) noexcept {
    const std::uint32_t last = block.end - 1;
    const std::vector<image_line>& lines = image.parts.back().lines;
    const std::size_t offset = last / 64 * sizeof(arena::marks);
    if (last / (sizeof(image_line) / arena::grain) >= image.parts.front().runs.back().end) return false;
    arena::marks marks{};
    std::memcpy(&marks, &lines[offset / sizeof(image_line)].bytes[offset % sizeof(image_line)], sizeof marks);
    return ((marks.block_ends & marks.hole_edges) >> last % 64 & 1) != 0;
}

} // namespace

void global_search::ignore_present(const side& world) {
    ignored_ = pointers_into(world);
}

void global_search::require_none_dangles(const side& world, const world_image& restored) const {
    const arena& blocks = world.heap->blocks();
    for (const pointer& global : pointers_into(world)) {
        const auto place = static_cast<std::uint32_t>(
            (global.value - reinterpret_cast<std::uintptr_t>(world.heap)) / arena::grain);
        if (place < blocks.first() || place >= blocks.top()) continue;
        if (std::find(ignored_.begin(), ignored_.end(), global) != ignored_.end()) continue;
        const arena::extent block = blocks.extent_at(place);
        if (!block.is_tagged || has_block_like(restored, block)) continue;
        std::array<char, 32> address{};
        std::snprintf(address.data(), address.size(), "%p", global.place);
        wrong_state("a restore would lose " + describe_block(blocks, block) + ", to which the global at " +
                    address.data() +
                    " points. It was allocated inside the rewindable world; fill caches within "
                    "outside_rewind, and keep pointers to the game's things in the game");
    }
}

} // namespace coframe::detail
