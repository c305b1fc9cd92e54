#pragma once

#include <coframe/animate.hpp>
#include <coframe/detail/support/one_copy.hpp>
#include <coframe/detail/waits/places.hpp>
#include <coframe/interpolate.hpp>

#include <concepts>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace coframe {

/// A function of no arguments that gives a reference to the value to tween. Mind the `-> T&` on a lambda.
template <class F>
concept accessor =
    std::is_lvalue_reference_v<std::invoke_result_t<std::decay_t<F>&>> && interpolable<detail::accessed<F>>;

/// A tween for a value that may move in memory: `find` is called each time that it is needed.
template <accessor Accessor, easing Easing = detail::easing_function>
COFRAME_DETAIL_ONE_COPY task<> tween(Accessor&& find, detail::accessed<Accessor> target, length time,
                                     Easing&& curve = &ease::linear, detail::call_site where = {}) {
    detail::refuse_temporary_closure<Accessor>();
    detail::refuse_temporary_closure<Easing>();
    using wait = detail::tween_wait<std::decay_t<Accessor>, std::decay_t<Easing>>;
    return detail::hide("tween",
                        detail::run_wait<void>(wait{std::forward<Accessor>(find), std::move(target), time,
                                                    std::forward<Easing>(curve)}),
                        where);
}

/// A task that moves `value` from what it is when the task starts to `target`, timed like animate(). It ends
/// by assigning the target itself. `value` must outlive the task, and stays where it is if that is cancelled.
/// The task throws std::invalid_argument if an end is NaN or infinite, unless both are the same infinity.
template <interpolable T, easing Easing = detail::easing_function>
task<> tween(T& value, std::type_identity_t<T> target, length time, Easing&& curve = &ease::linear,
             detail::call_site where = {}) {
    return coframe::tween(detail::variable<T>{std::addressof(value)}, std::move(target), time,
                          std::forward<Easing>(curve), where);
}

/// Explains why neither of those applies.
template <class T, class... Easing>
    requires(!accessor<T> && !(std::is_lvalue_reference_v<T> && interpolable<std::remove_reference_t<T>>))
task<> tween(T&&, detail::any_argument, length, Easing&&...) {
    static_cast<void>(detail::is_place<T>());
    return {};
}

} // namespace coframe
