#pragma once

#include <coframe/animate.hpp>
#include <coframe/detail/waits/path_waits.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

// Like tween(), these take a variable or an accessor, are timed like animate(), and leave the value where it
// is when they are cancelled. Their tasks throw std::invalid_argument for the ends that tween() refuses.

namespace coframe {

/// A task that sets the value to `start`, and moves it back to what it was when the task started.
template <class Place, easing Easing = detail::easing_function>
task<> tween_from(Place&& value, detail::value_at<Place> start, length time, Easing&& curve = &ease::linear,
                  detail::call_site where = {}) {
    detail::refuse_temporary_closure<Easing>();
    if constexpr (detail::is_place<Place>())
        return detail::animation_task<detail::from_wait<detail::finder_for<Place>, std::decay_t<Easing>>>(
            "tween_from", where, detail::place_traits<Place>::finder_of(std::forward<Place>(value)),
            std::move(start), time, std::forward<Easing>(curve));
    else
        return {};
}

/// A task that moves the value to a target that is itself moving. It calls `target()` in each tick, and ends
/// by assigning what that gives.
template <class Place, class Target, easing Easing = detail::easing_function>
task<> tween_towards(Place&& value, Target&& target, length time, Easing&& curve = &ease::linear,
                     detail::call_site where = {}) {
    detail::refuse_temporary_closure<Target>();
    detail::refuse_temporary_closure<Easing>();
    constexpr bool gives_value = std::is_invocable_r_v<detail::value_at<Place>, std::decay_t<Target>&>;
    static_assert(gives_value, "coframe: tween_towards needs a function that gives the target, such as "
                               "[&] { return hero.x; }; for a fixed target, use tween");
    if constexpr (detail::is_place<Place>() && gives_value)
        return detail::animation_task<
            detail::towards_wait<detail::finder_for<Place>, std::decay_t<Target>, std::decay_t<Easing>>>(
            "tween_towards", where, detail::place_traits<Place>::finder_of(std::forward<Place>(value)),
            std::forward<Target>(target), time, std::forward<Easing>(curve));
    else
        return {};
}

/// A task that calls `set` at once with `from`, then in each tick with a value on the way, and last with
/// `to`.
template <class Setter, class From = detail::setter_parameter<Setter>, class To = From,
          easing Easing = detail::easing_function>
task<> tween_with(Setter&& set, From from, To to, length time, Easing&& curve = &ease::linear,
                  detail::call_site where = {}) {
    using value = typename detail::setter_value<Setter, From, To>::type;
    detail::refuse_temporary_closure<Setter>();
    detail::refuse_temporary_closure<Easing>();
    constexpr bool takes_value = std::invocable<std::decay_t<Setter>&, value>;
    static_assert(takes_value, "coframe: tween_with needs a function that takes the value, such as "
                               "[&](float a) { hero.set_alpha(a); }; for a variable, use tween");
    if constexpr (detail::is_place<value&>() && takes_value)
        return detail::animation_task<detail::setter_wait<std::decay_t<Setter>, value, std::decay_t<Easing>>>(
            "tween_with", where, std::forward<Setter>(set), static_cast<value>(std::move(from)),
            static_cast<value>(std::move(to)), time, std::forward<Easing>(curve));
    else
        return {};
}

/// A task that moves the value to `target` in `time`, and back along the same path in `time` again.
template <class Place, easing Easing = detail::easing_function>
task<> tween_yoyo(Place&& value, detail::value_at<Place> target, length time, Easing&& curve = &ease::linear,
                  detail::call_site where = {}) {
    detail::refuse_temporary_closure<Easing>();
    if constexpr (detail::is_place<Place>())
        return detail::animation_task<detail::yoyo_wait<detail::finder_for<Place>, std::decay_t<Easing>>>(
            "tween_yoyo", where, detail::place_traits<Place>::finder_of(std::forward<Place>(value)),
            std::move(target), time, std::forward<Easing>(curve));
    else
        return {};
}

} // namespace coframe
