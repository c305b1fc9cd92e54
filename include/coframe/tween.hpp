#pragma once

#include <coframe/animate.hpp>
#include <coframe/interpolate.hpp>

#include <concepts>
#include <optional>
#include <type_traits>
#include <utility>

namespace coframe {
namespace detail {

template <class Accessor>
using accessed = std::remove_reference_t<std::invoke_result_t<std::decay_t<Accessor>&>>;

/// What a tween does to its value, however it is timed.
template <class Accessor, class Easing>
struct tween_path {
    using value = accessed<Accessor>;

    tween_path(Accessor finder, value end, Easing shape)
        : find(std::move(finder)), curve(std::move(shape)), target(std::move(end)) {}

    void begin() { from.emplace(find()); }

    void move_to(float share) {
        value now = interpolate<value>{}(*from, target, static_cast<float>(curve(share)));
        find() = std::move(now);
    }

    void arrive() { find() = std::move(target); }

    Accessor find;
    Easing curve;
    value target;
    std::optional<value> from;
};

template <class Accessor, class Easing>
class tween_wait final : public animation {
public:
    tween_wait(Accessor find, accessed<Accessor> target, length time, Easing curve)
        : animation(time), path_(std::move(find), std::move(target), std::move(curve)) {}

private:
    void show_start() override { path_.begin(); }
    void show(float share) override { path_.move_to(share); }
    void show_end() override { path_.arrive(); }

    tween_path<Accessor, Easing> path_;
};

/// Takes any argument, a braced list too.
struct any_argument {
    template <class... Parts>
    any_argument(Parts&&...) noexcept {}
};

} // namespace detail

/// A function of no arguments that gives a reference to the value to tween. Mind the `-> T&` on a lambda.
template <class F>
concept accessor =
    std::is_lvalue_reference_v<std::invoke_result_t<std::decay_t<F>&>> && interpolable<detail::accessed<F>>;

/// A tween for a value that may move in memory: `find` is called each time that it is needed.
template <accessor Accessor, easing Easing = detail::easing_function>
task<> tween(Accessor&& find, detail::accessed<Accessor> target, length time,
             Easing&& curve = &ease::linear) {
    detail::refuse_temporary_closure<Accessor>();
    detail::refuse_temporary_closure<Easing>();
    using wait = detail::tween_wait<std::decay_t<Accessor>, std::decay_t<Easing>>;
    return detail::hide("tween", detail::run_wait<void>(wait{std::forward<Accessor>(find), std::move(target),
                                                             time, std::forward<Easing>(curve)}));
}

/// A task that moves `value` from what it is when the task starts to `target`, timed like animate(). It ends
/// by assigning the target itself. `value` must outlive the task, and stays where it is if that is cancelled.
template <interpolable T, easing Easing = detail::easing_function>
task<> tween(T& value, std::type_identity_t<T> target, length time, Easing&& curve = &ease::linear) {
    return coframe::tween([&value]() -> T& { return value; }, std::move(target), time,
                          std::forward<Easing>(curve));
}

/// Explains why neither of those applies.
template <class T, class... Easing>
    requires(!accessor<T> && !(std::is_lvalue_reference_v<T> && interpolable<std::remove_reference_t<T>>))
task<> tween(T&&, detail::any_argument, length, Easing&&...) {
    using value = std::remove_reference_t<T>;
    if constexpr (std::invocable<value&>)
        static_assert(detail::never_true<T>,
                      "coframe: an accessor must give a reference to a value that can be tweened; give the "
                      "lambda the return type -> T&");
    else if constexpr (interpolable<std::remove_const_t<value>>)
        static_assert(detail::never_true<T>,
                      "coframe: tween needs a variable that it can assign to; to call a setter, use animate");
    else
        static_assert(detail::never_true<T>,
                      "coframe: a tweened type must be copyable and have a + (b - a) * t; or else "
                      "specialise coframe::interpolate for it");
    return {};
}

} // namespace coframe
