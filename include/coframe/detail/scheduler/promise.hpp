#pragma once

#include <coframe/detail/memory/pool.hpp>
#include <coframe/detail/scheduler/awaitable.hpp>
#include <coframe/detail/scheduler/mistakes.hpp>
#include <coframe/detail/scheduler/strand.hpp>

#include <coroutine>
#include <cstdint>
#include <utility>

#if !defined(__GNUC__) && !defined(__clang__)
#define COFRAME_DETAIL_KEEP_HANDLE
#endif

namespace coframe::detail {

[[noreturn]] void refuse_deep_task();
[[noreturn]] void refuse_miscompiled_coroutine(const char* function);

/// A base for waits that only coframe's own tasks await, which leave the task's line as it is.
struct unplaced_wait {};

/// It brings a frame's size from operator new to the promise, which the language does not tell.
inline constinit thread_local std::uint16_t words_of_new_frame = 0;

/// What the scheduler knows of a task, whatever its result. A task that has started belongs to its strand,
/// and its frame frees itself at the end.
struct promise_base {
    execution* runtime = nullptr;
    promise_base* parent = nullptr;
    std::uint16_t line = 0;        // of the last co_await, or 0 if that does not fit
    std::uint16_t frame_words = 0; // the size of its frame in units of 8 bytes, as far as that fits
    /// How many of the user's tasks it is: 1, or 0 if it is hidden. From its start on, those around it too.
    std::uint32_t depth : 17 = 1;
    std::uint32_t is_hidden : 1 = false; // it is coframe's own
    std::uint32_t first_line : 14 = 0;   // where it is defined, or 0 if that does not fit
    const char* function = nullptr;
    const char* file = nullptr; // null if it has no place in the user's code

    static void* operator new(std::size_t bytes) {
        void* const block = allocate(bytes);
        words_of_new_frame = static_cast<std::uint16_t>(bytes / 8 < UINT16_MAX ? bytes / 8 : UINT16_MAX);
        return block;
    }
    static void operator delete(void* block, std::size_t bytes) noexcept { deallocate(block, bytes); }

    static constexpr std::uint32_t deepest = 100'000;

    [[nodiscard]] bool fits_in(const promise_base& outer) const noexcept {
        return static_cast<std::uint32_t>(outer.depth + depth) <= deepest;
    }

    /// Whether snapshots and failures list it.
    [[nodiscard]] bool is_shown() const noexcept { return file && (!is_hidden || depth == 0); }

    /// The line that they give. One of coframe's own stays where the user's code made it.
    [[nodiscard]] int shown_line() const noexcept {
        return is_hidden && first_line != 0 ? static_cast<int>(first_line) : line;
    }

    void start_in(const promise_base& outer) noexcept {
        runtime = outer.runtime;
        depth = (depth + outer.depth) & 0x1'ffffU;
    }

    void set_line(int at_line) noexcept {
        line = static_cast<std::uint16_t>(at_line <= UINT16_MAX ? at_line : 0);
    }

    void set_place(const char* source, int at_line) noexcept {
        file = source;
        set_line(at_line);
        first_line = static_cast<std::uint32_t>(at_line < 1 << 14 ? at_line : 0) & 0x3fffU;
    }

    struct final_awaiter {
#ifdef COFRAME_DETAIL_KEEP_HANDLE
        // cl 19.51 is reported to leak a frame that runs past its final suspend (microsoft/STL 6458).
        bool await_ready() const noexcept { return false; }
        void await_suspend(std::coroutine_handle<> ended) const noexcept { ended.destroy(); }
#else
        bool await_ready() const noexcept { return true; }
        void await_suspend(std::coroutine_handle<>) const noexcept {}
#endif
        void await_resume() const noexcept {}
    };

    std::suspend_always initial_suspend() const noexcept { return {}; }

    final_awaiter final_suspend() const noexcept {
        runtime->current->leaf = parent;
        runtime->reason = yield_reason::returned;
        return {};
    }

    void unhandled_exception() const noexcept;

    template <class A>
    auto await_transform(A&& thing, int at_line = __builtin_LINE()) {
        if constexpr (!std::is_base_of_v<unplaced_wait, std::remove_cvref_t<A>>) set_line(at_line);
        if constexpr (awaitable<A>) {
            return awaiter<wait_for<A>>{wait_tag{}, std::forward<A>(thing)};
        } else {
            explain_not_awaitable<A>();
            return std::suspend_never{};
        }
    }

    template <class Value>
    std::suspend_never yield_value(Value&&) const noexcept {
        static_assert(never_true<Value>, "coframe: a task cannot co_yield; write co_await next_frame");
        return {};
    }

#ifdef COFRAME_DETAIL_KEEP_HANDLE
    [[nodiscard]] std::coroutine_handle<> coroutine() const noexcept { return handle; }
    std::coroutine_handle<> handle;
#else
    // The promise of every task<T> begins with this base and has its alignment, and by these two alone g++
    // and clang find the frame. The standard does not promise that, so other compilers keep the handle.
    [[nodiscard]] std::coroutine_handle<> coroutine() noexcept {
        return std::coroutine_handle<promise_base>::from_promise(*this);
    }
#endif

protected:
    /// g++ gives no warning for a task that can reach its end without co_return.
    void fail_for_want_of_result() const noexcept;

    void describe(const char* name, const char* source, int at_line) {
        function = name;
        frame_words = std::exchange(words_of_new_frame, std::uint16_t{0});
        set_place(source, at_line);
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ <= 12
        // g++ 12.2 lays out the frame wrongly, and never runs the body, of a coroutine that has no local
        // variable and awaits in a condition. Its frame then seems not to start where the block does.
        if (reinterpret_cast<std::uintptr_t>(coroutine().address()) % block_alignment != 0)
            refuse_miscompiled_coroutine(name);
#endif
    }
};

/// Destroys a task that has not started.
void discard_task(promise_base& unstarted) noexcept;

} // namespace coframe::detail
