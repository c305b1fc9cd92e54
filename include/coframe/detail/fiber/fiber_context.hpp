#pragma once

#include <coframe/detail/fiber/fiber_switch.hpp>
#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/scheduler/waiter.hpp>
#include <coframe/detail/scheduler/whereabouts.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <utility>

// To the scheduler a fiber is a coroutine, its *host*, whose frame holds a fiber_context. The fiber starts
// each wait in the host's name and switches out; the host suspends, and switches back in when resumed.

namespace coframe::detail {

struct fiber_stack;

void check_stack_size(std::size_t bytes);

/// Sets the place that snapshots and failures give for a task.
inline void show_at(promise_base& caller, const char* function, const char* file, int line) noexcept {
    caller.function = function;
    caller.file = file;
    caller.set_line(line);
}

class fiber_body {
public:
    virtual void run() = 0;

protected:
    ~fiber_body() = default;
};

template <class F>
class fiber_call final : public fiber_body {
public:
    explicit fiber_call(F function) noexcept : function_(function) {}
    void run() override { function_(); }

private:
    F function_;
};

class fiber_context : public side_stack {
public:
    /// Takes a stack. Nothing runs yet.
    fiber_context(fiber_body& body, std::size_t stack_size, int line);
    fiber_context(const fiber_context&) = delete;

    /// Unwinds the fiber if it is waiting.
    ~fiber_context();

    // For the host.

    /// Runs the fiber until it waits or ends.
    void take_turn(promise_base& host) noexcept {
        frame_ = &host;
        host.set_line(line_); // in place of the host's own co_await
        enter();
        line_ = host.line;
    }

    [[nodiscard]] bool is_finished() const noexcept { return finished_; }
    void rethrow_if_failed();

    // For the fiber.

    /// Null unless the caller is a fiber's own code.
    [[nodiscard]] static fiber_context* running() noexcept {
        return static_cast<fiber_context*>(running_side_stack());
    }

    /// The running fiber. Throws if there is none, or if it is being unwound.
    [[nodiscard]] static fiber_context& about_to_wait() {
        refuse_inside_world("a fiber");
        fiber_context* self = running();
        if (!self) [[unlikely]]
            refuse_wait();
        if (self->unwinding_) [[unlikely]]
            self->throw_cancelled();
        return *self;
    }

    [[nodiscard]] promise_base& frame() const noexcept { return *frame_; }
    [[nodiscard]] bool is_unwinding() const noexcept { return unwinding_; }

    void yield() {
        switch_.jump();
        if (unwinding_) [[unlikely]]
            throw_cancelled();
    }

private:
    /// The thread's state is swapped only here, on the host's side. The fiber may wake on another thread,
    /// and the compiler would not expect the address of a thread-local to change under it.
    void enter() noexcept {
        const thread_state thread = switch_.approach();
        side_stack* const outer = std::exchange(*thread.running, this);
        swap_exceptions(*thread.exceptions);
        switch_.jump();
        swap_exceptions(*thread.exceptions);
        *thread.running = outer;
    }

    void swap_exceptions(exception_state& of_thread) noexcept {
        if ((of_thread.in_use() | exceptions_.in_use()) != 0) [[unlikely]]
            std::swap(of_thread, exceptions_);
    }

    static void start(boost::context::detail::transfer_t from) noexcept;
    void run_body() noexcept;
    void unwind() noexcept;
    [[noreturn]] void throw_cancelled();
    [[noreturn]] static void refuse_wait();

    promise_base* frame_ = nullptr;
    exception_state exceptions_{};
    int line_;
    bool finished_ = false;
    bool unwinding_ = false;
    fiber_switch switch_;

    fiber_body* body_;
    fiber_stack* stack_;
    strand* strand_ = nullptr; // null until it has started
    std::uint32_t cancellations_thrown_ = 0;
    std::exception_ptr error_;
};

/// What the host awaits. The fiber's own wait has told the scheduler why it suspends.
class fiber_turn : public plain_wait {
public:
    explicit fiber_turn(fiber_context& context) noexcept : context_(&context) {}

    bool suspend(promise_base& host) const noexcept {
        context_->take_turn(host);
        return !context_->is_finished();
    }

    void resume() const noexcept {}

private:
    fiber_context* context_;
};

} // namespace coframe::detail
