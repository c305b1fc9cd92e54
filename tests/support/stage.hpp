#pragma once

// What the tests of scripts share. Scripts only take notes, and the test asserts on those afterwards: a
// failed assertion inside a script would be caught as that script's failure.

#include "support/catch.hpp"

#include <coframe/coframe.hpp>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

using namespace coframe;
using namespace std::chrono_literals;

template <>
struct Catch::StringMaker<script_state> {
    static std::string convert(script_state state) { return to_string(state); }
};

/// A task that awaits `work` and drops its result.
template <class T>
task<> for_effect(task<T> work) {
    static_cast<void>(co_await std::move(work));
}

/// Anything that can be awaited, behind one type, so that the helpers below are compiled once.
struct any_wait {
    template <awaitable A>
    any_wait(A&& thing) {
        if constexpr (std::is_void_v<await_result_t<A>>)
            work = as_task(std::forward<A>(thing));
        else
            work = for_effect(as_task(std::forward<A>(thing)));
    }

    task<> work;
};

inline task<> then(any_wait wait, std::function<void()> action) {
    co_await std::move(wait.work);
    action();
}

inline task<> in_turn(any_wait first, any_wait second) {
    co_await std::move(first.work);
    co_await std::move(second.work);
}

inline task<> repeat(int times, length time) {
    for (int i = 0; i < times; ++i) co_await time;
}

inline task<int> give(int value, any_wait wait = frames(0)) {
    co_await std::move(wait.work);
    co_return value;
}

inline task<> fail_with(const char* message, any_wait wait = frames(0)) {
    co_await std::move(wait.work);
    throw std::runtime_error(message);
}

/// The message of an exception of that type, or else "another exception" or "no exception".
template <class Error = std::exception>
std::string message_of(const std::exception_ptr& error) {
    try {
        if (error) std::rethrow_exception(error);
    } catch (const Error& expected) {
        return expected.what();
    } catch (...) {
        return "another exception";
    }
    return "no exception";
}

/// The same for what a call throws.
template <class Error>
std::string thrown_by(const std::function<void()>& call) {
    try {
        call();
    } catch (...) {
        return message_of<Error>(std::current_exception());
    }
    return "no exception";
}

/// A scheduler and a record of what happened in it, as "what@frame what@frame".
class stage {
    std::string notes_; // first, because scripts take notes while the scheduler is destroyed

public:
    explicit stage(timer_options options = {}) : s(std::move(options)) {}

    std::vector<script_failure> failures;
    scheduler s;

    void note(const std::string& what) {
        notes_ += (notes_.empty() ? "" : " ") + what + '@' + std::to_string(s.frame());
    }
    void note(int number) { note(std::to_string(number)); }

    /// The notes since the last call.
    std::string news() { return std::exchange(notes_, {}); }

    /// Ticks up to that frame.
    void run_to(std::uint64_t frame) {
        while (s.frame() < frame) s.tick();
    }

    std::string news_by(std::uint64_t frame) {
        run_to(frame);
        return news();
    }

    /// Ticks until the script has ended, and gives that frame.
    std::uint64_t end_of(const script_handle<>& script, std::uint64_t give_up = 200'000) {
        while (!script.done() && s.frame() < give_up) s.tick();
        return s.frame();
    }

    void collect_failures() {
        s.on_error([this](const script_failure& failure) { failures.push_back(failure); });
    }

    /// The message of the one failure that has been collected, if it has that type.
    template <class Error>
    std::string only_failure() const {
        if (failures.size() != 1) return std::to_string(failures.size()) + " failures";
        return message_of<Error>(failures.front().error);
    }

    /// A local that notes "~name" when it is destroyed.
    auto local(std::string name) {
        return finally{[this, gone = '~' + std::move(name)] { note(gone); }};
    }

    /// Notes `name` once the wait is over.
    task<> after(any_wait wait, std::string name) {
        co_await std::move(wait.work);
        note(name);
    }

    /// Notes "~name" however it ends, if it has started.
    task<> watched(std::string name, any_wait wait = never) {
        const auto guard = local(name);
        co_await std::move(wait.work);
    }

    /// Notes the message of what the wait throws.
    task<> catching(any_wait wait) {
        try {
            co_await std::move(wait.work);
        } catch (const std::exception& error) {
            note("caught " + std::string{error.what()});
        }
    }

    /// Notes the result of the wait.
    task<> report(task<int> work) {
        const int result = co_await std::move(work);
        note(result);
    }
};

/// Calls `action` when it is destroyed, if it has started.
inline task<> on_destruction(std::function<void()> action, any_wait wait = never) {
    const finally guard{std::ref(action)};
    co_await std::move(wait.work);
}

/// The tasks as a vector, which an initializer list cannot make.
template <class T, class... Rest>
std::vector<task<T>> vector_of(task<T> first, Rest... rest) {
    std::vector<task<T>> tasks;
    tasks.push_back(std::move(first));
    (tasks.push_back(std::move(rest)), ...);
    return tasks;
}
