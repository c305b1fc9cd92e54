#pragma once

#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/scheduler/call_site.hpp>
#include <coframe/detail/scheduler/promise.hpp>
#include <coframe/detail/scheduler/result_slot.hpp>
#include <coframe/detail/support/errors.hpp>
#include <coframe/detail/support/frame_linkage.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace coframe {
template <class T = void>
class task;
} // namespace coframe

namespace coframe::detail {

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
                              int at_line = __builtin_LINE()) {
#ifdef COFRAME_DETAIL_KEEP_HANDLE
        this->handle = std::coroutine_handle<promise>::from_promise(*this);
#endif
        this->describe(name, source, at_line);
        return task<T>{*this};
    }
};

[[noreturn]] void refuse_empty_task();

/// Makes `child` the running strand's innermost task, which starts when `parent` has suspended. It refuses
/// what task_access::promise_of() does, and a child that would be too deep.
execution& call_task(promise_base& parent, promise_base* child);

struct task_access {
    /// Throws std::logic_error for a task that is empty, or across the border of a rewindable world.
    template <class T>
    static promise<T>& promise_of(const task<T>& work) {
        if (!work.promise_) refuse_empty_task();
        require_same_side(work.promise_, "a task");
        return *work.promise_;
    }

    template <class T>
    static promise_base* promise_or_null(const task<T>& work) noexcept {
        return work.promise_;
    }

    /// For a task that has just been made.
    template <class T>
    static promise<T>& promise_of_new(const task<T>& work) noexcept {
        COFRAME_ASSERT(work.promise_);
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
        task<T>& work = *child_;
        execution& runtime = call_task(parent, task_access::promise_or_null(work));
        task_access::release(work, &result_);
        runtime_ = &runtime;
        return true;
    }

    T resume() {
        runtime_->rethrow_if_failed();
        return result_.take();
    }

private:
    // Unlike other waits this one refers to what is awaited: as_task() never wraps it.
    union {
        task<T>* child_;     // until it starts
        execution* runtime_; // from then on
    };
    result_slot<T> result_;
};

template <class T>
task_wait<T> make_wait(task<T>&& child, wait_tag) noexcept {
    return task_wait<T>{child};
}

template <class Wait>
inline constexpr bool is_task_wait = false;
template <class T>
inline constexpr bool is_task_wait<task_wait<T>> = true;

/// Never called. It finds the task in a class that is derived from one.
template <class T>
task<T> task_in(const task<T>&);

template <class T>
concept is_task = requires(const T& thing) { detail::task_in(thing); };

/// Marks a task as coframe's own. `label` is what a snapshot says that it is. With a place, it shows on a
/// stack that has no task of the user's.
template <class T>
task<T> hide(const char* label, task<T> work, call_site where = {nullptr, 0}) {
    promise_base& hidden = task_access::promise_of_new(work);
    hidden.depth = 0;
    hidden.is_hidden = true;
    hidden.function = label;
    hidden.set_place(where.file, where.line);
    return work;
}

/// Awaits a wait where it is, without moving it.
template <class Wait>
struct in_place : plain_wait, unplaced_wait {
    explicit in_place(Wait& target) noexcept : wait(&target) {}
    bool suspend(promise_base& caller) { return wait->suspend(caller); }
    decltype(auto) resume() { return wait->resume(); }
    Wait* wait;
};

COFRAME_DETAIL_BEGIN_LOCAL_FRAME

template <class Result, class Wait>
task<Result> run_wait(Wait wait) {
    co_return co_await in_place<Wait>{wait};
}

COFRAME_DETAIL_END_LOCAL_FRAME

} // namespace coframe::detail
