#include "world.hpp"

#include "crossing.hpp"

#include <coframe/assert.hpp>
#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/support/errors.hpp>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <new>
#include <stdexcept>
#include <utility>

namespace coframe::detail {
namespace {

// A world can take the place of one that is gone, so points know theirs by a number.
constinit std::atomic<std::size_t> worlds_made = 0;

#if defined(COFRAME_ASSERTIONS) ? COFRAME_ASSERTIONS : !defined(NDEBUG)
constexpr bool searches_thoroughly = true;
#else
constexpr bool searches_thoroughly = false;
#endif

} // namespace

world::world(std::size_t capacity, bool checks_strays)
    : memory_(capacity, checks_strays), ledger_(memory_.heap(), memory_.bytes(), checks_strays, errors_),
      id_(++worlds_made) {
    try_runtime();
    if (checks_strays && searches_thoroughly) globals_.ignore_present(ledger_.inside);
}

world::~world() {
    COFRAME_ASSERT(!is_visited());
    if (game_) memory_.heap().give(game_);
}

void world::try_runtime() {
    bool reaches_program = false;
    bool reaches_library = true;
    {
        const side_guard guard{ledger_.inside};
        void* volatile block = ::operator new(1);
        reaches_program = this_side.holds(block);
        ::operator delete(block);
#if defined(__GLIBCXX__) || (defined(_LIBCPP_VERSION) && defined(__linux__))
        reaches_library = this_side.holds(std::runtime_error{"allocated by the library's own code"}.what());
#endif
#if COFRAME_HAS_EXCEPTIONS && defined(__GLIBCXX__)
        static_cast<void>(std::make_exception_ptr(0)); // the ledger learns where exceptions are made
#endif
    }
    if (!reaches_program)
        wrong_state("a rewindable world needs the global operator new, and the one in use does not reach it; "
                    "link the program with coframe::rewind_new, or a plug-in whose host does not have that "
                    "with coframe::rewind_plugin, or call rewind_allocate from your own operators");
    if (!reaches_library)
        wrong_state("a rewindable world needs the global operator new, but the shared standard library uses "
                    "another; link with -static-libstdc++, as coframe::rewind_plugin does");
}

void world::visit(borrowed_action action) {
    struct visit_guard {
        ~visit_guard() { host.end_visit(); }
        world& host;
    };
    if (visits_ == 0) locales_.prepare_global();
    ++visits_;
    ++with_depth;
    const visit_guard guard{*this};
    cross_to(ledger_.inside, action);
}

void world::end_visit() noexcept {
    if (visits_ == 1) {
        const auto summarise = [&] { errors_.let_go_of_originals(); };
        if (errors_.has_originals()) cross_to(ledger_.inside, borrowed_action{summarise});
        ledger_.has_made_static = ledger_.has_outside_exception = false;
        memory_.heap().tidy();
    }
    --with_depth;
    --visits_;
}

void* world::make_room_for_game(std::size_t bytes, std::size_t alignment) {
    COFRAME_ASSERT(!game_ && this_side.heap == &memory_.heap());
    // With the spare byte, the end of an array in the game is no pointer to the next block.
    game_ = memory_.heap().take(bytes + 1, alignment);
    if (!game_) refuse_for_full_world();
    return game_;
}

void world::require_rest() const {
    if (is_visited() || is_inside_world())
        wrong_state("a rewindable world cannot be saved or restored within with(); do it between the calls");
}

void world::require_no_refs_across() const {
    if (ledger_.checks_strays && ledger_.refs_across != 0)
        wrong_state("a script's handle, a hold, a scope or a signal is kept on the other side of a "
                    "rewindable world's "
                    "border, where a restore would leave it wrong; keep the world's in the game, and use "
                    "the others within outside_rewind");
}

void world::save(world_image& image, image_layout layout) const {
    require_rest();
    const view now{*this};
    now.reserve_in(image, layout);
    image.world_id = id_;
    for (std::size_t index = 0; index < image.parts.size(); ++index) {
        auto& [runs, lines] = image.parts[index];
        runs = now.runs(index);
        lines.clear();
        for (line_run& run : runs) {
            if (layout == image_layout::in_place) lines.resize(run.first);
            run.stored_at = static_cast<std::uint32_t>(lines.size());
            lines.insert(lines.end(), now.lines(index) + run.first, now.lines(index) + run.end);
        }
    }
}

void world::require_restorable(const world_image& image) const {
    require_rest();
    if (image.empty()) wrong_state("the rewind_point is empty; save into it before restoring it");
    if (image.world_id != id_) wrong_state("the rewind_point was saved by another world");
}

bool world::will_search_globals() const noexcept {
    return searches_thoroughly && ledger_.checks_strays && ledger_.has_allocated;
}

void world::require_nothing_lost(const world_image& image) {
    require_no_refs_across();
    if (!ledger_.checks_strays || !ledger_.has_allocated) return;
    strays_.require_none(memory_.heap(), game_, searches_thoroughly ? searched::all : searched::tagged);
    if (searches_thoroughly) globals_.require_none_dangles(ledger_.inside, image);
    ledger_.has_allocated = false;
}

void world::require_no_strays() {
    require_rest();
    require_no_refs_across();
    if (!ledger_.checks_strays) return;
    strays_.require_none(memory_.heap(), game_, searched::all);
    if (!searches_thoroughly) ledger_.has_allocated = false;
}

void world::overwrite(const world_image& image) noexcept {
    world_heap& heap = memory_.heap();
    const world_heap::part_list parts = heap.parts();
    const std::size_t touched =
        std::max(parts.front().size(), image.parts.front().runs.back().end * sizeof(image_line));
    heap.unpoison(touched);
    for (std::size_t index = 0; index < parts.size(); ++index)
        for (const line_run& run : image.parts[index].runs)
            std::memcpy(parts[index].data() + run.first * sizeof(image_line),
                        &image.parts[index].lines[run.stored_at], (run.end - run.first) * sizeof(image_line));
    heap.poison_free_blocks(touched);
    locales_.count_revived(image.parts.front());
    COFRAME_ASSERT(heap.parts().front().size() == image.parts.front().runs.back().end * sizeof(image_line));
}

std::size_t world::used() const noexcept {
    const auto [blocks, marks] = memory_.heap().parts();
    return blocks.size() - memory_.heap().bytes_in_gaps() + marks.size();
}

world::view::view(const world& source) : source_(source), parts_(source.memory_.heap().parts()) {
    source.require_no_refs_across();
    const auto end_of = [&](std::size_t part) {
        return static_cast<std::uint32_t>(parts_[part].size() / sizeof(image_line));
    };
    auto& [blocks, marks] = source.runs_;
    marks = {{0, end_of(1), 0}};

    // Each gap ends one run and begins the next.
    blocks = {{0, 0, 0}};
    source.memory_.heap().for_each_gap(
        [&runs = blocks](std::uint32_t first, std::uint32_t end) { runs.push_back({end, first, end}); });
    std::sort(blocks.begin(), blocks.end(), [](line_run a, line_run b) { return a.first < b.first; });
    for (std::size_t index = 0; index < blocks.size(); ++index)
        blocks[index].end = index + 1 < blocks.size() ? blocks[index + 1].end : end_of(0);

    source_.memory_.heap().unpoison(parts_.front().size());
}

world::view::~view() {
    source_.memory_.heap().poison_free_blocks(parts_.front().size());
}

const image_line* world::view::lines(std::size_t part) const noexcept {
    return reinterpret_cast<const image_line*>(parts_[part].data());
}

void world::view::reserve_in(world_image& image, image_layout layout) const {
    for (std::size_t index = 0; index < image.parts.size(); ++index) {
        std::size_t count = 0;
        for (const line_run& run : runs(index))
            count = layout == image_layout::packed ? count + (run.end - run.first) : run.end;
        image_part& part = image.parts[index];
        if (part.lines.capacity() < count) part.lines.reserve(count + count / 8);
        part.runs.reserve(runs(index).capacity());
    }
}

} // namespace coframe::detail
