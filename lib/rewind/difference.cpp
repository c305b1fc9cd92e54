#include "difference.hpp"

#include <coframe/assert.hpp>

#include <algorithm>
#include <cstring>

namespace coframe::detail {
namespace {

/// Cuts `runs` into pieces that `others` have whole or not at all, and calls `visit(first, end, is_shared)`.
template <class Visitor>
void for_each_piece(const std::vector<line_run>& runs, const std::vector<line_run>& others, Visitor visit) {
    auto other = others.begin();
    for (const line_run& run : runs) {
        for (std::uint32_t first = run.first; first != run.end;) {
            while (other != others.end() && other->end <= first) ++other;
            const bool is_shared = other != others.end() && other->first <= first;
            const std::uint32_t end =
                other == others.end() ? run.end : std::min(run.end, is_shared ? other->end : other->first);
            visit(first, end, is_shared);
            first = end;
        }
    }
}

} // namespace

world_difference::world_difference(const world_image& older, const world::view& now) {
    // Most of a world stays as it was, and comparing several lines at once passes over that sooner.
    constexpr std::uint32_t stride = 8;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        const image_line* before = older.parts[part].lines.data();
        const image_line* after = now.lines(part);
        std::vector<old_line>& lines = parts_[part].lines;
        const auto note_changes = [&](std::uint32_t from, std::uint32_t to, bool is_shared) {
            const auto are_same = [&](std::uint32_t first, std::uint32_t end) {
                return is_shared &&
                       std::memcmp(before + first, after + first, (end - first) * sizeof(image_line)) == 0;
            };
            for (std::uint32_t first = from; first < to; first += stride) {
                const std::uint32_t end = std::min(first + stride, to);
                if (are_same(first, end)) continue;
                for (std::uint32_t index = first; index < end; ++index)
                    if (!are_same(index, index + 1)) lines.push_back({index, before[index].bytes});
            }
        };
        parts_[part].runs = older.parts[part].runs;
        for_each_piece(parts_[part].runs, now.runs(part), note_changes);
        lines = std::vector<old_line>(lines); // with no room to spare
    }
}

void world_difference::bring_up_to_date(world_image& older, const world::view& now) const noexcept {
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        std::vector<image_line>& lines = older.parts[part].lines;
        const image_line* after = now.lines(part);
        COFRAME_ASSERT(lines.capacity() >= now.runs(part).back().end);
        lines.resize(now.runs(part).back().end);
        for (const old_line& changed : parts_[part].lines)
            if (changed.index < lines.size()) lines[changed.index] = after[changed.index];
        for_each_piece(now.runs(part), parts_[part].runs,
                       [&](std::uint32_t first, std::uint32_t end, bool was_there) {
                           if (!was_there) std::copy(after + first, after + end, &lines[first]);
                       });
        older.parts[part].runs = now.runs(part);
    }
}

void world_difference::undo(world_image& newer) const {
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        auto& [runs, lines] = newer.parts[part];
        runs = parts_[part].runs;
        lines.resize(runs.back().end);
        for (const old_line& changed : parts_[part].lines) lines[changed.index].bytes = changed.bytes;
    }
}

std::size_t world_difference::bytes() const noexcept {
    std::size_t total = sizeof *this;
    for (const old_part& part : parts_)
        total += part.runs.capacity() * sizeof(line_run) + part.lines.capacity() * sizeof(old_line);
    return total;
}

} // namespace coframe::detail
