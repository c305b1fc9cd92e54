#pragma once

#include <coframe/detail/support/one_copy.hpp>
#include <coframe/detail/waits/tween_wait.hpp>

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

// A place is what a tween changes: a variable, or an accessor that gives one.

namespace coframe::detail {

template <class Place>
concept accessor_place =
    std::is_lvalue_reference_v<std::invoke_result_t<std::decay_t<Place>&>> && interpolable<accessed<Place>>;

template <class Place>
concept variable_place = std::is_lvalue_reference_v<Place> && interpolable<std::remove_reference_t<Place>>;

template <class Place>
struct place_traits {
    using value = any_argument; // so that the call gets as far as is_place()
};

template <accessor_place Place>
struct place_traits<Place> {
    using value = accessed<Place>;
    using finder = std::decay_t<Place>;

    static finder finder_of(Place&& find) { return std::forward<Place>(find); }
};

template <variable_place Place>
    requires(!accessor_place<Place>)
struct place_traits<Place> {
    using value = std::remove_reference_t<Place>;
    using finder = variable<value>;

    static finder finder_of(value& kept) noexcept { return {std::addressof(kept)}; }
};

template <class Place>
using value_at = typename place_traits<Place>::value;

template <class Place>
using finder_for = typename place_traits<Place>::finder;

/// True, or else it fails to compile and says what to write instead.
template <class Place>
constexpr bool is_place() {
    using plain = std::remove_cvref_t<Place>;
    if constexpr (accessor_place<Place>)
        refuse_temporary_closure<Place>();
    else if constexpr (std::invocable<plain&>)
        static_assert(variable_place<Place>,
                      "coframe: an accessor must give a reference to a value that can be tweened; give the "
                      "lambda the return type -> T&");
    else if constexpr (interpolable<plain>)
        static_assert(
            variable_place<Place>,
            "coframe: tween needs a variable that it can assign to; to call a setter, use tween_with");
    else
        static_assert(
            never_true<Place>,
            "coframe: a tweened type must be copyable, and be a plain struct of up to four numbers or "
            "have a + (b - a) * t for a float t; or else specialise coframe::interpolate for it");
    return accessor_place<Place> || variable_place<Place>;
}

/// The task of an animation that is made from these arguments.
template <class Wait, class... Arguments>
COFRAME_DETAIL_ONE_COPY task<> animation_task(const char* label, call_site where, Arguments&&... arguments) {
    return detail::hide(label, detail::run_wait<void>(Wait(std::forward<Arguments>(arguments)...)), where);
}

} // namespace coframe::detail
