#include "stray_search.hpp"

#include "../memory/sanitizer.hpp"

#include <coframe/detail/support/errors.hpp>

#include <algorithm>
#include <bit>

namespace coframe::detail {
namespace {

/// Some programs keep a tag in the top bits of a pointer.
constexpr auto address_bits = static_cast<std::uintptr_t>(0xFFFF'FFFF'FFFF);

COFRAME_READS_POISON char character_at(const std::byte* place) noexcept {
    return static_cast<char>(*place);
}

/// The longest run of printable characters near the block's start, unless it is short enough to be chance.
std::string text_in(const arena& blocks, arena::extent block) {
    constexpr std::size_t shortest = 8, longest = 60, furthest = 256;
    const std::byte* start = blocks.address_of(block.first);
    std::string best, run;
    for (std::size_t at = 0; at < std::min(furthest, (block.end - block.first) * arena::grain); ++at) {
        const char next = character_at(start + at);
        next >= ' ' && next <= '~' ? run.push_back(next) : run.clear();
        if (run.size() > best.size()) best = run;
    }
    return best.size() < shortest ? "" : best.substr(0, longest);
}

} // namespace

std::string describe_block(const arena& blocks, arena::extent block) {
    const std::string text = text_in(blocks, block);
    return "a block of about " + std::to_string((block.end - block.first) * arena::grain) + " bytes" +
           (text.empty() ? "" : " with the text \"" + text + '"');
}

void stray_search::require_none(const world_heap& heap, const void* game, searched which) {
    // The second try is for the pointers in packed structs.
    if (reach_all(heap, game, which, sizeof(void*)) || reach_all(heap, game, which, 1)) return;
    const arena& blocks = heap.blocks();
    const std::vector<arena::extent> strays = unseen(blocks, which);
    const auto telling = std::find_if(strays.begin(), strays.end(),
                                      [&](arena::extent block) { return !text_in(blocks, block).empty(); });
    wrong_state("a restore would lose " +
                describe_block(blocks, telling == strays.end() ? strays[0] : *telling) +
                (strays.size() == 1 ? "" : ", and " + std::to_string(strays.size() - 1) + " more") +
                ". It was allocated inside the rewindable world, but the game does not point to it, so "
                "something outside owns it, or it has leaked. Fill logs and caches within outside_rewind, "
                "and copy values out of a world, rather than move them");
}

bool stray_search::reach_all(const world_heap& heap, const void* game, searched which, std::size_t step) {
    const arena& blocks = heap.blocks();
    tagged_left_ = blocks.count_tagged();
    if (which == searched::tagged && tagged_left_ == 0) return true;

    seen_.assign(blocks.top() / 64 + 1, 0);
    tagged_.clear();
    pooled_.clear();
    set_seen(0, blocks.first());
    heap.for_each_shelved([&](const void* block, std::uint32_t grains) {
        set_seen(blocks.place_of(block), blocks.place_of(block) + grains);
    });

    reach(blocks, blocks.place_of(game));
    while (!tagged_.empty() || !pooled_.empty()) {
        if (which == searched::tagged && tagged_left_ == 0) return true;
        std::vector<arena::extent>& waiting = tagged_.empty() ? pooled_ : tagged_;
        const arena::extent next = waiting.back();
        waiting.pop_back();
        scan(blocks, next, step);
    }
    return tagged_left_ == 0 && (which == searched::tagged || unseen(blocks, which).empty());
}

COFRAME_READS_ANYTHING void stray_search::scan(const arena& blocks, arena::extent block, std::size_t step) {
    const auto start = reinterpret_cast<std::uintptr_t>(blocks.address_of(0));
    const std::uintptr_t bytes = blocks.top() * arena::grain;
    const std::uint64_t* seen = seen_.data();
    const std::byte* last = blocks.address_of(block.end) - sizeof(void*);
    for (const std::byte* at = blocks.address_of(block.first); at <= last; at += step) {
        const std::uintptr_t offset = (reinterpret_cast<const raw_word*>(at)->value - start) & address_bits;
        if (offset >= bytes) continue;
        const auto place = static_cast<std::uint32_t>(offset / arena::grain);
        if ((seen[place / 64] >> place % 64 & 1) == 0) reach(blocks, place);
    }
}

void stray_search::reach(const arena& blocks, std::uint32_t place) {
    const arena::extent found = blocks.extent_at(place);
    set_seen(found.first, found.end);
    if (found.is_hole) return;
    if (found.is_tagged) --tagged_left_;
    (found.is_tagged ? tagged_ : pooled_).push_back(found);
}

void stray_search::set_seen(std::uint32_t first, std::uint32_t end) noexcept {
    std::uint64_t* seen = seen_.data();
    for (; first / 64 != end / 64; first += 64 - first % 64) seen[first / 64] |= UINT64_MAX << first % 64;
    seen[end / 64] |= (std::uint64_t{1} << end % 64) - (std::uint64_t{1} << first % 64);
}

std::vector<arena::extent> stray_search::unseen(const arena& blocks, searched which) const {
    std::vector<arena::extent> found;
    const std::uint64_t* seen = seen_.data();
    for (std::uint32_t place = 0; place < blocks.top();) {
        const std::uint64_t rest = ~seen[place / 64] >> place % 64;
        if ((rest & 1) == 0) {
            place += rest == 0 ? 64 - place % 64 : static_cast<std::uint32_t>(std::countr_zero(rest));
            continue;
        }
        const arena::extent block = blocks.extent_at(place);
        if (!block.is_hole && (block.is_tagged || which == searched::all)) found.push_back(block);
        place = block.end;
    }
    return found;
}

} // namespace coframe::detail
