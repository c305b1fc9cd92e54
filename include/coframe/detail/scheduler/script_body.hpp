#pragma once

#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/scheduler/direct_target.hpp>
#include <coframe/script_handle.hpp>
#include <coframe/task.hpp>

#include <concepts>
#include <functional>
#include <string_view>
#include <type_traits>
#include <utility>

// From the arguments of spawn, restart and run to a script that has not started.

namespace coframe::detail {

/// Gives a script that began with a callable the name of the task that the callable made.
class take_name : public plain_wait {
public:
    explicit take_name(const promise_base& first_task) noexcept : first_task_(&first_task) {}
    bool suspend(promise_base& caller) const noexcept;
    void resume() const noexcept {}

private:
    const promise_base* first_task_;
};

/// Awaiting it does what take_name does, and then awaits the task, in one expression.
template <class T>
class first_task {
public:
    explicit first_task(task<T>&& work) noexcept : work_(&work) {}

    struct wait {
        bool suspend(promise_base& caller) { return naming.suspend(caller) || call.suspend(caller); }
        T resume() { return call.resume(); }

        take_name naming;
        task_wait<T> call;
    };

    friend wait make_wait(first_task&& self, wait_tag) {
        return {take_name{task_access::promise_of(*self.work_)}, task_wait<T>{*self.work_}};
    }

private:
    task<T>* work_;
};

template <class Made>
struct result_of_call {
    using type = std::decay_t<Made>;
};
template <awaitable Made>
struct result_of_call<Made> {
    using type = await_result_t<Made>;
};

COFRAME_DETAIL_BEGIN_LOCAL_FRAME

// These two keep the callable and its arguments in their frames. An Args that is a reference is borrowed.
// They make the call inside the co_await, and not through std::invoke, so that converted and default
// arguments are temporaries of that expression, and last until the task has ended.

template <class Result, class Member, class Object, class... Args>
task<Result> run_member(Member member, Object object, Args... args) {
    auto&& self = detail::object_for(member, static_cast<Object&&>(object));
    co_return co_await first_task<Result>{
        coframe::as_task((static_cast<decltype(self)>(self).*member)(static_cast<Args&&>(args)...))};
}

template <class Result, class F, class... Args>
task<Result> run_callable(F callable, Args... args) {
    using made = std::invoke_result_t<F&, Args...>;
    auto&& target = detail::direct_target<sizeof...(Args)>(detail::unwrapped(callable));
    if constexpr (awaitable<made> && std::is_member_pointer_v<std::remove_cvref_t<decltype(target)>>) {
        co_return co_await first_task<Result>{
            coframe::as_task(std::invoke(target, static_cast<Args&&>(args)...))};
    } else if constexpr (awaitable<made>) {
        co_return co_await first_task<Result>{coframe::as_task(target(static_cast<Args&&>(args)...))};
    } else {
        if constexpr (!std::is_void_v<made>)
            if constexpr (foreign_awaitable<made> || awaitable<std::remove_cvref_t<made>>)
                explain_not_awaitable<made>();
        co_return std::invoke(target, static_cast<Args&&>(args)...);
    }
}

COFRAME_DETAIL_END_LOCAL_FRAME

template <class F, class... Args>
auto call_in_task(F callable, std::type_identity_t<Args>... args) {
    using made = std::invoke_result_t<F&, Args...>;
    using result = typename result_of_call<made>::type;
    // No label yet tells the scheduler that take_name will follow.
    if constexpr (awaitable<made> && std::is_member_function_pointer_v<F>)
        return hide(nullptr, run_member<result, F, Args...>(callable, static_cast<Args&&>(args)...));
    else
        return hide(awaitable<made> ? nullptr : "function",
                    run_callable<result, F, Args...>(std::move(callable), static_cast<Args&&>(args)...));
}

template <class Body, class... Args>
auto make_body(Body&& body, Args&&... args) {
    using callable = std::decay_t<Body>;
    constexpr bool is_callable = std::invocable<callable&, std::decay_t<Args>...>;
    if constexpr (is_callable) {
        return call_in_task<callable, std::decay_t<Args>...>(std::forward<Body>(body),
                                                             std::forward<Args>(args)...);
    } else if constexpr (sizeof...(Args) == 0) {
        return as_task(std::forward<Body>(body));
    } else {
        static_assert(is_callable,
                      "coframe: the function cannot be called with copies of these arguments; wrap "
                      "an argument in std::ref if its parameter is a reference");
        return task<>{};
    }
}

/// A record with one count on it, which the caller adopts. If it returns, the script owns the task's frame.
/// `result` may be null.
[[nodiscard]] script* make_script(promise_base& body, counted* result);
[[nodiscard]] script* make_script(std::string_view name, promise_base& body, counted* result);

/// A script that is in no scheduler yet.
template <class T>
struct new_script {
    using result_type = T;
    ref<script> record;
};

/// The name is optional.
template <class T, std::same_as<std::string_view>... Name>
new_script<T> script_from(task<T> body, Name... name) {
    ref<counted> result;
    result_slot<T>* slot = nullptr;
    if constexpr (!std::is_void_v<T>) {
        result = ref<counted>{new parcel<result_slot<T>>};
        slot = &parcel<result_slot<T>>::in(*result);
    }
    new_script<T> made{
        ref<script>::adopt(make_script(name..., task_access::promise_of_new(body), result.get()))};
    task_access::release(body, slot);
    return made;
}

template <class First, class... Rest>
auto prepare_script(First&& first, Rest&&... rest) {
    if constexpr (std::convertible_to<First, std::string_view> && sizeof...(Rest) > 0)
        return detail::script_from(detail::make_body(std::forward<Rest>(rest)...),
                                   static_cast<std::string_view>(first));
    else
        return detail::script_from(
            detail::make_body(std::forward<First>(first), std::forward<Rest>(rest)...));
}

} // namespace coframe::detail
