#pragma once

#include <coframe/detail/rewind/world_base.hpp>

#include <concepts>
#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace coframe {

/// The settings of a rewindable.
struct rewind_options {
    /// The most that the world can hold, in bytes: from 4 KiB to 32 GiB. Only what is in use is copied.
    std::size_t capacity = std::size_t{16} << 20;
    /// Whether a restore first looks for strays: things of the world that something outside owns, and that
    /// it would lose. Without the search such a mistake corrupts memory.
    bool checks_strays = true;
};

/// A saved state of one world. It is empty until it is saved into, and saving into it again reuses its
/// memory.
class rewind_point {
public:
    /// True if nothing has been saved into it, or it has been moved from.
    [[nodiscard]] bool empty() const noexcept { return image_.empty(); }

private:
    template <class>
    friend class rewindable;

    detail::world_image image_;
};

/// A `Game`, with its scheduler, its running scripts and all that it allocates, in one block of memory that
/// can be saved and restored. The program must link coframe::rewind_new, or call rewind_allocate() itself.
///
/// A world does not move, and is used by one thread at a time.
template <class Game>
class rewindable : public detail::world_base {
public:
    /// Makes `Game(arguments...)` inside the world. Temporaries are copied, unless `Game` can only move them.
    ///
    /// Throws std::invalid_argument for a capacity out of range, and std::logic_error inside another world or
    /// if operator new does not reach the world. What the game's constructor throws leaves as it would leave
    /// with().
    template <class... Arguments>
        requires std::constructible_from<Game, Arguments...>
    explicit rewindable(rewind_options options, Arguments&&... arguments)
        : world_base(options.capacity, options.checks_strays) {
        const auto make = [&] {
            void* room = make_room_for_game(sizeof(Game), alignof(Game));
            if constexpr (std::constructible_from<Game, detail::unmoved<Arguments>...>)
                game_ = ::new (room) Game(static_cast<detail::unmoved<Arguments>>(arguments)...);
            else
                game_ = ::new (room) Game(std::forward<Arguments>(arguments)...);
        };
        run_inside(detail::borrowed_action{make});
    }

    /// The same, with the default options.
    rewindable() : rewindable(rewind_options{}) {}

    /// The same, with the default options.
    template <class First, class... Rest>
        requires(!std::same_as<std::remove_cvref_t<First>, rewind_options> &&
                 !std::same_as<std::remove_cvref_t<First>, rewindable> &&
                 std::constructible_from<Game, First, Rest...>)
    explicit rewindable(First&& first, Rest&&... rest)
        : rewindable(rewind_options{}, std::forward<First>(first), std::forward<Rest>(rest)...) {}

    /// Destroys the game inside the world. Aborts if it is called within this world's with().
    ~rewindable() {
        const auto destroy = [&] { game_->~Game(); };
        run_last(detail::borrowed_action{destroy});
    }

    /// Calls `change(game)` inside the world, and gives its result, which must be trivially copyable. All
    /// memory that it allocates belongs to the world. Calls may nest.
    ///
    /// An exception that leaves it is made anew outside, so the world may be restored in the `catch`.
    /// coframe's own, std::bad_alloc and the types of <stdexcept> keep their type. Others become the nearest
    /// of those bases, or std::runtime_error. In a full world an allocation throws std::bad_alloc.
    template <std::invocable<Game&> Change>
    auto with(Change&& change) {
        return detail::call_across([this](detail::borrowed_action action) { run_inside(action); },
                                   std::forward<Change>(change), *game_);
    }

    /// The game, to read. Its address never changes, but a restore changes all that it holds.
    [[nodiscard]] const Game& get() const noexcept { return *game_; }

    /// The number of bytes that a save copies.
    [[nodiscard]] std::size_t used() const noexcept { return bytes_used(); }

    /// Copies the world into `point`. Throws std::logic_error within with(), and while a handle, a hold or a
    /// scope is kept on the other side of the border.
    void save(rewind_point& point) const { save_image(point.image_); }

    /// Makes the world what it was when `point` was saved. No destructor and no script runs.
    /// Throws std::logic_error, and changes nothing, within with(), for a point that is empty or another
    /// world's, and if something outside owns a part of the world.
    void restore(const rewind_point& point) { restore_image(point.image_); }

private:
    Game* game_ = nullptr;
};

/// Calls `action()` outside any world, for what must not be rewound: logs, sounds and caches. Its
/// result and its exceptions come back as those of rewindable::with() do. Outside a world it is a plain call.
template <std::invocable Action>
auto outside_rewind(Action&& action) {
    return detail::call_across(detail::run_outside_worlds, std::forward<Action>(action));
}

} // namespace coframe
