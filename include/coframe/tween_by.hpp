#pragma once

#include <coframe/animate.hpp>
#include <coframe/detail/waits/adding_waits.hpp>

#include <type_traits>
#include <utility>

// Like tween(), these take a variable or an accessor, and are timed like animate(). They add to the value and
// do not assign it, so several of them, and the game's own writes, add up.

namespace coframe {

/// A task that adds `change` to the value, a share in each tick. An integer gets exactly `change`, as far as
/// its type's range allows. Cancelling keeps what has been added.
/// The task throws std::invalid_argument if `change` is NaN or infinite.
template <class Place, easing Easing = detail::easing_function>
task<> tween_by(Place&& value, detail::change_of<detail::value_at<Place>> change, length time,
                Easing&& curve = &ease::linear, detail::call_site where = {}) {
    detail::refuse_temporary_closure<Easing>();
    if constexpr (detail::is_place<Place>()) {
        if constexpr (detail::can_add<detail::value_at<Place>>())
            return detail::animation_task<detail::by_wait<detail::finder_for<Place>, std::decay_t<Easing>>>(
                "tween_by", where, detail::place_traits<Place>::finder_of(std::forward<Place>(value)),
                std::move(change), time, std::forward<Easing>(curve));
    }
    return {};
}

/// A task that keeps `amount * shape(t)` added to the value while t goes from 0 to 1, and then takes it away.
/// If nobody else wrote, the value is then exactly what it was. The default shape is a dying swing.
///
/// Cancelling takes it away too, so the value must outlive the cancelling, and an accessor must not throw
/// then. The task throws std::invalid_argument if `amount` is NaN or infinite.
template <class Place, easing Shape = detail::easing_function>
task<> tween_punch(Place&& value, detail::change_of<detail::value_at<Place>> amount, length time,
                   Shape&& shape = &detail::dying_swing, detail::call_site where = {}) {
    detail::refuse_temporary_closure<Shape>();
    if constexpr (detail::is_place<Place>()) {
        if constexpr (detail::can_add<detail::value_at<Place>>())
            return detail::animation_task<detail::punch_wait<detail::finder_for<Place>, std::decay_t<Shape>>>(
                "tween_punch", where, detail::place_traits<Place>::finder_of(std::forward<Place>(value)),
                std::move(amount), time, std::forward<Shape>(shape));
    }
    return {};
}

} // namespace coframe
