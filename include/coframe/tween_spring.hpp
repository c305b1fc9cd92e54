#pragma once

#include <coframe/detail/waits/spring_wait.hpp>

#include <type_traits>
#include <utility>

namespace coframe {

/// How a spring moves.
struct spring_options {
    /// The swings in a second that it would make with no damping. A higher one is stiffer.
    double frequency = 4;
    /// Below 1 it overshoots and swings. At 1 it arrives soonest without overshooting, and above 1 it creeps.
    double damping = 0.7;
};

/// A task that pulls a floating value, or an accessor's, from rest to `target` as a spring would. It ends by
/// assigning the target, once the value stays within 1/10,000 of the way from it. Cancelling leaves the
/// value.
///
/// Throws std::invalid_argument unless both options are finite and over 0, and settle within 100 years.
/// The task throws it for the ends that tween() refuses.
template <class Place>
task<> tween_spring(Place&& value, detail::value_at<Place> target, spring_options options = {},
                    detail::call_site where = {}) {
    if constexpr (detail::is_place<Place>()) {
        detail::require_springy<detail::value_at<Place>>();
        return detail::animation_task<detail::spring_wait<detail::finder_for<Place>>>(
            "tween_spring", where, detail::place_traits<Place>::finder_of(std::forward<Place>(value)),
            std::move(target), detail::spring_curve{options.frequency, options.damping});
    } else {
        return {};
    }
}

/// The same for a target that moves. It calls `target()` in each tick, keeps its speed when that gives
/// another value, and ends once it is at rest there. If it starts on the target, it waits a frame for a move.
template <class Place, class Target>
    requires std::is_invocable_r_v<detail::value_at<Place>, std::decay_t<Target>&>
task<> tween_spring(Place&& value, Target&& target, spring_options options = {},
                    detail::call_site where = {}) {
    detail::refuse_temporary_closure<Target>();
    if constexpr (detail::is_place<Place>()) {
        detail::require_springy<detail::value_at<Place>>();
        static_assert(detail::can_be_compared<detail::value_at<Place>>,
                      "coframe: to see that its target is at rest, tween_spring needs a == for this type");
        return detail::animation_task<
            detail::following_spring_wait<detail::finder_for<Place>, std::decay_t<Target>>>(
            "tween_spring", where, detail::place_traits<Place>::finder_of(std::forward<Place>(value)),
            std::forward<Target>(target), detail::spring_curve{options.frequency, options.damping});
    } else {
        return {};
    }
}

} // namespace coframe
