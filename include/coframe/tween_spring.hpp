#pragma once

#include <coframe/detail/waits/spring_wait.hpp>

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
        using type = detail::value_at<Place>;
        static_assert(!detail::has_integer_parts<type> || !detail::blends_unaided<type>,
                      "coframe: tween_spring needs a floating value; keep a float, and round it to draw");
        return detail::animation_task<detail::spring_wait<detail::finder_for<Place>>>(
            "tween_spring", where, detail::place_traits<Place>::finder_of(std::forward<Place>(value)),
            std::move(target), detail::spring_curve{options.frequency, options.damping});
    } else {
        return {};
    }
}

} // namespace coframe
