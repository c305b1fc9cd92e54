#pragma once

#include "../memory/world_ledger.hpp"
#include "../memory/world_memory.hpp"
#include "error_summaries.hpp"
#include "global_search.hpp"
#include "locales.hpp"
#include "stray_search.hpp"

#include <coframe/detail/rewind/action.hpp>
#include <coframe/detail/rewind/image.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace coframe::detail {

enum class image_layout : std::uint8_t {
    packed,   // each run follows the one before
    in_place, // each line has the index that it has in the world, so that it can be changed by itself
};

/// A rewindable world, whatever its game. The object itself is outside, and is not rewound.
class world {
public:
    class view;

    world(std::size_t capacity, bool checks_strays);
    world(const world&) = delete;
    ~world();

    void visit(borrowed_action action);
    [[nodiscard]] bool is_visited() const noexcept { return visits_ != 0; }

    /// Only for use inside, and once.
    [[nodiscard]] void* make_room_for_game(std::size_t bytes, std::size_t alignment);

    /// Throws std::logic_error during a visit, or inside another world.
    void require_rest() const;

    /// Changes nothing if it throws.
    void save(world_image& image, image_layout layout = image_layout::packed) const;

    // A restore is these three. The first two throw std::logic_error.
    void require_restorable(const world_image& image) const;
    void require_nothing_lost(const world_image& image);
    void overwrite(const world_image& image) noexcept;

    /// Whether require_nothing_lost() is going to read its image.
    [[nodiscard]] bool will_search_globals() const noexcept;
    /// The most thorough search that needs no image.
    void require_no_strays();

    [[nodiscard]] std::size_t used() const noexcept;
    [[nodiscard]] bool is_sound() const noexcept { return memory_.heap().is_sound(); }

private:
    void try_runtime();
    void require_no_refs_across() const;
    void end_visit() noexcept;

    world_memory memory_;
    error_summaries errors_;
    world_ledger ledger_;
    world_locales locales_;
    stray_search strays_;
    global_search globals_;
    mutable std::array<std::vector<line_run>, 2> runs_; // a view's, kept here so that it need not allocate
    std::uint64_t id_;
    void* game_ = nullptr;
    std::size_t visits_ = 0;
};

/// What there is to copy of a world at rest. While it lives, free blocks may be read too.
class world::view {
public:
    /// Throws std::logic_error if a copy would not be whole.
    explicit view(const world& source);
    view(const view&) = delete;
    ~view();

    [[nodiscard]] const image_line* lines(std::size_t part) const noexcept;
    /// They are stored in place.
    [[nodiscard]] const std::vector<line_run>& runs(std::size_t part) const noexcept {
        return source_.runs_[part];
    }

    /// Makes each of the image's parts able to take the world's. It leaves some room for growth.
    void reserve_in(world_image& image, image_layout layout) const;

private:
    const world& source_;
    world_heap::part_list parts_;
};

} // namespace coframe::detail
