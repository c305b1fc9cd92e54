#pragma once

#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/scheduler/script_body.hpp>
#include <coframe/script_handle.hpp>

#include <string_view>
#include <utility>

namespace coframe {
class scope;
}

namespace coframe::detail {

class scope_state;
void retain(scope_state& state) noexcept;
void release(scope_state& state) noexcept;

[[nodiscard]] ref<scope_state> home_of(const strand& runner) noexcept;

/// Starts a script in a scope, or cancels it if the scope is null or closed.
void launch(scope_state* home, script& record);

/// Throws std::logic_error for a scope that is across the border of a rewindable world.
inline void require_same_side(const ref<scope_state>& home) {
    require_same_side(home.get(), "a scheduler or scope");
}

/// What a scheduler, a scope and `this_script` have in common: a place to start things in.
class spawner {
public:
    /// Runs a script at once, up to its first wait. In a paused scope it starts when the pause ends, and in
    /// a closed one never. It takes an optional name, and then either
    ///
    /// - anything that can be awaited, or
    /// - a callable and its arguments. Copies of both live as long as the script, which calls the callable
    ///   with them as rvalues, and awaits the result if that can be awaited. What they are converted to
    ///   lives as long.
    ///
    /// Pass a coroutine lambda itself, not the task from calling it, or its captures dangle once it is gone.
    /// A failure of the script is never thrown from here.
    template <class First, class... Rest>
    auto spawn(First&& first, Rest&&... rest) const {
        require_same_side(home_);
        auto made = detail::prepare_script(std::forward<First>(first), std::forward<Rest>(rest)...);
        launch(home_.get(), *made.record);
        return script_handle<typename decltype(made)::result_type>{std::move(made.record)};
    }

    /// A scope inside this one. It is closed if this one is.
    scope make_scope(std::string_view name = {}) const;

protected:
    friend struct scope_access;
    spawner() noexcept = default;
    explicit spawner(ref<scope_state> home) noexcept : home_(std::move(home)) {}

    user_ref<scope_state> home_;
};

/// Lets coframe's own waits keep hold of a scope, whatever becomes of the object.
struct scope_access {
    static const ref<scope_state>& state_of(const spawner& place) noexcept { return place.home_; }
};

} // namespace coframe::detail
