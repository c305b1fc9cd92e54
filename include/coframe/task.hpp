#pragma once

#include <coframe/detail/errors.hpp>
#include <coframe/detail/frame_linkage.hpp>
#include <coframe/detail/promise.hpp>
#include <coframe/detail/result_slot.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace coframe {

template <class T = void>
class task;

namespace detail {

template <class T>
struct returning : promise_base {
    template <class Value = T>
        requires std::convertible_to<Value, T>
    void return_value(Value&& value) {
        result->value.emplace(std::forward<Value>(value));
    }

    final_awaiter final_suspend() const noexcept {
        if (!result->value) [[unlikely]]
            fail_for_want_of_result();
        return promise_base::final_suspend();
    }

    result_slot<T>* result = nullptr;
};

template <>
struct returning<void> : promise_base {
    void return_void() const noexcept {}
};

template <class T>
struct promise final : returning<T> {
    task<T> get_return_object(const char* name = __builtin_FUNCTION(), const char* source = __builtin_FILE(),
                              int first_line = __builtin_LINE()) {
        this->describe(name, source, first_line);
        return task<T>{*this};
    }
};

[[noreturn]] void refuse_empty_task();

struct task_access {
    /// An empty task is a call in the wrong state.
    template <class T>
    static promise<T>& promise_of(const task<T>& work) {
        if (!work.promise_) refuse_empty_task();
        return *work.promise_;
    }

    /// Takes the frame out of a task that is not empty, and aims its result at `slot`.
    template <class T>
    static promise_base& release(task<T>& work, [[maybe_unused]] result_slot<T>* slot) noexcept {
        if constexpr (!std::is_void_v<T>) work.promise_->result = slot;
        return *std::exchange(work.promise_, nullptr);
    }
};

template <class T>
class task_wait {
public:
    explicit task_wait(task<T>& child) noexcept : child_(&child) {}

    bool suspend(promise_base& parent) {
        if (!task_access::promise_of(*child_).fits_in(parent)) refuse_deep_task();
        promise_base& child = task_access::release(*child_, &result_);
        execution& host = *parent.host;
        child.start_in(parent);
        child.parent = &parent;
        host_ = &host;
        host.current->leaf = &child;
        host.reason = yield_reason::new_leaf;
        return true;
    }

    T resume() {
        host_->rethrow_if_failed();
        return result_.take();
    }

private:
    // Unlike other waits this one refers to what is awaited: as_task() never wraps it.
    union {
        task<T>* child_;  // until it starts
        execution* host_; // from then on
    };
    result_slot<T> result_;
};

template <class T>
task_wait<T> make_wait(task<T>&& child, wait_tag) noexcept {
    return task_wait<T>{child};
}

} // namespace detail

/// A coroutine that has not started. It runs when it is awaited or spawned, which empties this object.
/// Awaiting it takes no frame, and gives its result or rethrows its exception.
template <class T>
class [[nodiscard("a task does nothing until you co_await it or spawn it")]] task {
    static_assert(!std::is_reference_v<T>, "coframe: a task cannot return a reference; return a pointer");

public:
    using promise_type = detail::promise<T>;
    using value_type = T;

    task() noexcept = default;
    task(task&& other) noexcept : promise_(std::exchange(other.promise_, nullptr)) {}
    task(const task&) = delete; // a task runs once, so hand it over with std::move(task)
    task& operator=(task&& other) noexcept {
        task old{std::move(other)};
        std::swap(promise_, old.promise_);
        return *this;
    }
    ~task() {
        if (promise_) promise_->coroutine().destroy();
    }

    /// False when it is empty: default-made, moved from or started.
    explicit operator bool() const noexcept { return promise_ != nullptr; }

private:
    friend promise_type;
    friend detail::task_access;
    explicit task(promise_type& promise) noexcept : promise_(&promise) {}

    promise_type* promise_ = nullptr;
};

namespace detail {

template <class T>
inline constexpr bool is_task = false;
template <class T>
inline constexpr bool is_task<task<T>> = true;

/// Marks a task as coframe's own. `label` is what a snapshot says that it is.
template <class T>
task<T> hide(const char* label, task<T> work) {
    promise_base& frame = task_access::promise_of(work);
    frame.depth = 0;
    frame.file = nullptr;
    frame.function = label;
    return work;
}

/// Awaits a wait where it is, without moving it.
template <class Wait>
struct in_place : plain_wait {
    explicit in_place(Wait& target) noexcept : wait(&target) {}
    bool suspend(promise_base& frame) { return wait->suspend(frame); }
    decltype(auto) resume() { return wait->resume(); }
    Wait* wait;
};

COFRAME_DETAIL_BEGIN_LOCAL_FRAME

template <class Result, class Wait>
task<Result> run_wait(Wait wait) {
    co_return co_await in_place<Wait>{wait};
}

COFRAME_DETAIL_END_LOCAL_FRAME

} // namespace detail

/// Anything that can be awaited, as a task: to keep it, or to put it in a vector beside other tasks.
template <class A>
auto as_task(A&& thing) {
    if constexpr (!awaitable<A>) {
        detail::explain_not_awaitable<A>();
        return task<>{};
    } else if constexpr (detail::is_task<std::remove_cvref_t<A>>) {
        if (!thing) detail::refuse_empty_task();
        return std::remove_cvref_t<A>{std::forward<A>(thing)};
    } else {
        using detail::make_wait;
        return detail::hide("wait", detail::run_wait<await_result_t<A>>(
                                        make_wait(std::forward<A>(thing), detail::wait_tag{})));
    }
}

} // namespace coframe
