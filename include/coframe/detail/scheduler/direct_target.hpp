#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <tuple>
#include <type_traits>
#include <utility>

// What a script calls without std::invoke, inside which a converted argument would die.

namespace coframe::detail {

template <class F>
inline constexpr bool is_reference_wrapper = false;
template <class F>
inline constexpr bool is_reference_wrapper<std::reference_wrapper<F>> = true;

template <class F>
auto& unwrapped(F& thing) noexcept {
    if constexpr (is_reference_wrapper<std::remove_const_t<F>>)
        return thing.get();
    else
        return thing;
}

/// The object that std::invoke would call a member on.
template <class Member, class Class, class Object>
decltype(auto) object_for(Member Class::*, Object&& object) {
    if constexpr (std::is_base_of_v<Class, std::remove_cvref_t<Object>>)
        return std::forward<Object>(object);
    else if constexpr (is_reference_wrapper<std::remove_cvref_t<Object>>)
        return object.get();
    else
        return *std::forward<Object>(object);
}

/// What to call with `Given` arguments inside a co_await.
template <std::size_t Given, class F>
F& direct_target(F& target) noexcept {
    return target;
}

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ <= 12

// Inside a co_await, these compilers destroy an aggregate's members twice, and cannot make a braced list. So
// default arguments of such types are made one call further in.

template <class T>
concept breaks_in_await = (std::is_aggregate_v<T> && !std::is_trivially_destructible_v<T>) ||
                          (std::is_constructible_v<T, std::initializer_list<typename T::value_type>> &&
                           !requires { typename T::traits_type; });

template <std::size_t Given, class... Parameters>
constexpr bool has_breaking_default(std::tuple<Parameters...>*) noexcept {
    [[maybe_unused]] std::size_t index = 0;
    return ((index++ >= Given && breaks_in_await<std::remove_cvref_t<Parameters>>) || ...);
}

template <std::size_t Given, class... Parameters>
constexpr bool has_breaking_reference(std::tuple<Parameters...>*) noexcept {
    using references = std::tuple<std::conditional_t<std::is_reference_v<Parameters>, Parameters, int>...>;
    return has_breaking_default<Given>(static_cast<references*>(nullptr));
}

template <class Result, class F, class... Parameters>
std::tuple<Parameters...> parameters_in(Result (F::*)(Parameters...));
template <class Result, class F, class... Parameters>
std::tuple<Parameters...> parameters_in(Result (F::*)(Parameters...) const);

template <class F>
using parameters_of = decltype(detail::parameters_in(&F::operator()));

template <class F, class... Parameters>
struct call_with_defaults {
    decltype(auto) operator()(Parameters... given) const {
        return target(std::forward<Parameters>(given)...);
    }
    F& target;
};

template <std::size_t Given, class F>
    requires(has_breaking_default<Given>(static_cast<parameters_of<F>*>(nullptr)))
auto direct_target(F& target) noexcept {
    static_assert(!has_breaking_reference<Given>(static_cast<parameters_of<F>*>(nullptr)),
                  "coframe: g++ 12 cannot keep this default argument alive; take it by value, or pass it");
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
        return call_with_defaults<F, std::tuple_element_t<Index, parameters_of<F>>...>{target};
    }(std::make_index_sequence<Given>{});
}

#endif

} // namespace coframe::detail
