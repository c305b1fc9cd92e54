#pragma once

#include <coframe/detail/waits/run_skippable.hpp>
#include <coframe/task.hpp>

#include <utility>

namespace coframe {

/// A task that runs `scene` as scope::run would, in a scope of its own inside the caller's, and gives its
/// result. If `trigger` ends first, that scope is skipped. What `scene` spawns there is cancelled when it
/// ends.
///
/// If the skip is blocked, or passes ten minutes, `scene` goes on from there at its usual pace, until the
/// trigger comes anew. A task, a handle or a completion comes only once, but `trigger` may also be a function
/// that makes the wait. A trigger that is abandoned does nothing. Credit passes neither in nor out.
template <class Scene, class Trigger>
auto skippable(Scene&& scene, Trigger&& trigger) {
    detail::refuse_temporary_closure<Scene>();
    detail::refuse_temporary_closure<Trigger>();
    return detail::hide("skippable",
                        detail::run_skippable(detail::make_body(std::forward<Scene>(scene)),
                                              detail::keep_trigger(std::forward<Trigger>(trigger))));
}

} // namespace coframe
