#pragma once

#include <coframe/detail/rewind/action.hpp>
#include <coframe/detail/rewind/image.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <type_traits>

namespace coframe {
class rewind_history;
} // namespace coframe

namespace coframe::detail {

class world;

/// The part of a rewindable that does not depend on the game's type.
class world_base {
public:
    world_base(const world_base&) = delete;
    world_base& operator=(const world_base&) = delete;

protected:
    world_base(std::size_t capacity, bool checks_strays);
    ~world_base();

    /// Only for use inside. Throws std::bad_alloc if the game does not fit.
    [[nodiscard]] void* make_room_for_game(std::size_t bytes, std::size_t alignment);
    void run_inside(borrowed_action action);
    /// Aborts if the world is being visited.
    void run_last(borrowed_action action) noexcept;

    void save_image(world_image& image) const;
    void restore_image(const world_image& image);
    [[nodiscard]] std::size_t bytes_used() const noexcept;

private:
    friend rewind_history;
    friend bool change_or_undo(world_base& base, const std::function<bool()>& change);
    friend bool is_sound(const world_base& base) noexcept;
    friend void require_no_strays(world_base& base);

    std::shared_ptr<world> world_; // its histories watch it
};

/// Calls `change`, which is outside and may use with(). If it throws or gives false, the world is put back as
/// it was, with no search for what the change has leaked. Throws std::logic_error within with().
bool change_or_undo(world_base& base, const std::function<bool()>& change);

/// Whether the world's allocator is consistent. It takes linear time, and is for tests.
[[nodiscard]] bool is_sound(const world_base& base) noexcept;

/// Searches as a restore does, but whether or not anything has been allocated since. It also
/// looks for coframe's own blocks, such as tasks.
void require_no_strays(world_base& base);

/// An argument as the game's constructor gets it if it can: a temporary is copied in, and not moved.
template <class Argument>
using unmoved = std::conditional_t<std::is_reference_v<Argument>, Argument, const Argument&>;

} // namespace coframe::detail
