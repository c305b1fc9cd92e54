#pragma once

#include <coframe/detail/scheduler/recording.hpp>
#include <coframe/detail/scheduler/waiter.hpp>
#include <coframe/task.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

// What in_sequence and repeated are made of.

namespace coframe::detail {

/// Takes no time, but counts toward the limit for runaways.
class lap_wait final : public waiter, public plain_wait {
public:
    bool suspend(promise_base& caller) { return !begin(caller); }
    void resume() const noexcept {}
    [[nodiscard]] const char* kind() const noexcept override { return "lap"; }
    [[nodiscard]] wait_form form() const noexcept override { return wait_form::none; }
};

COFRAME_DETAIL_BEGIN_LOCAL_FRAME

/// Calls the function that many times, or for ever, and each time awaits what it returns if that can be.
template <class F, bool CountsLaps>
task<> run_laps(std::optional<std::uintmax_t> laps, F function) {
    using made = std::invoke_result_t<F&>;
    strand* const recorded = laps ? nullptr : recorded_strand();
    for (bool is_first = true; !laps || (*laps)-- != 0; is_first = false) {
        if constexpr (CountsLaps) co_await lap_wait{};
        if (recorded) [[unlikely]]
            tell_of_lap(*recorded, {is_first, std::addressof(function), sizeof(F)});
        if constexpr (std::is_void_v<made>) {
            function();
        } else if constexpr (awaitable<made>) {
            made thing = function();
            static_cast<void>(co_await static_cast<made&&>(thing));
        } else {
            if constexpr (foreign_awaitable<made> || awaitable<std::remove_cvref_t<made>>)
                explain_not_awaitable<made>();
            static_cast<void>(function());
        }
    }
}

COFRAME_DETAIL_END_LOCAL_FRAME

template <class F>
task<> repeat_calls(std::optional<std::uintmax_t> laps, F&& function, call_site where) {
    constexpr bool is_function = std::invocable<std::decay_t<F>&>;
    static_assert(is_function, "coframe: repeated needs a function that makes each lap's task; write "
                               "repeated(3, [&] { return blink(); })");
    detail::refuse_temporary_closure<F>();
    if constexpr (is_function)
        return detail::hide("repeated",
                            detail::run_laps<std::decay_t<F>, true>(laps, std::forward<F>(function)), where);
    else
        return {};
}

template <class T>
task<> run_without_result(task<T> work) {
    static_cast<void>(co_await std::move(work));
}

/// One argument of in_sequence, as a task.
template <class Part>
task<> part_of_sequence(Part&& part) {
    if constexpr (!awaitable<Part> && std::invocable<std::decay_t<Part>&>) {
        detail::refuse_temporary_closure<Part>();
        return detail::hide("function",
                            detail::run_laps<std::decay_t<Part>, false>(1U, std::forward<Part>(part)));
    } else {
        auto work = coframe::as_task(std::forward<Part>(part));
        if constexpr (std::same_as<decltype(work), task<>>)
            return work;
        else
            return detail::hide("wait", detail::run_without_result(std::move(work)));
    }
}

template <std::same_as<task<>>... Parts>
task<> run_sequence(Parts... parts) {
    task<>* const order[] = {&parts...};
    for (task<>* part : order) co_await std::move(*part);
}

} // namespace coframe::detail
