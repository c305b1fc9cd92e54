#pragma once

#include <coframe/detail/scheduler/spawner.hpp>
#include <coframe/scope.hpp>

namespace coframe {

/// Somewhere to spawn() and make_scope(), for a function that does not care where. It can be copied and kept.
/// It owns nothing, and acts as a closed scope once its target is gone.
class spawn_target : public detail::spawner {
public:
    /// Acts as a closed scope.
    spawn_target() noexcept = default;

    /// From a scheduler, a scope or a script_context. It follows a scope that moves.
    spawn_target(const detail::spawner& place) noexcept : spawner(place) {}

    /// Throws std::logic_error for a scope that was never made.
    spawn_target(const scope& place) : spawner(place) { place.require_made(); }
};

} // namespace coframe
