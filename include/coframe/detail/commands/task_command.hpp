#pragma once

#include <coframe/command_list.hpp>
#include <coframe/command_options.hpp>
#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/scheduler/script_body.hpp>
#include <coframe/gate.hpp>
#include <coframe/scheduler.hpp>
#include <coframe/waits.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace coframe::detail {

/// A List or an Args that is a reference is borrowed.
template <class List, class... Args>
task<> run_list(ref<gate_state> input, List list, Args... args) {
    hold shut;
    while (!list.empty()) {
        const bool suppressed = coframe::update_commands(list, args...);
        if (!suppressed) {
            shut.release();
            if (list.empty()) break;
        } else if (input && !shut) {
            shut = input->block("commands");
        }
        co_await frames(1);
    }
}

/// The scheduler of one as_command, which its copies share.
class command_runner final : public counted {
public:
    command_runner(task<> body, frame_rate rate);

    /// Starts the task or ticks it. True if it has ended.
    bool advance();

private:
    void step();

    scheduler scripts_;
    task<> body_;
    script_handle<> script_;
};

template <class T>
task<> run_for_effect(task<T> work) {
    co_await take_name{task_access::promise_of(work)};
    static_cast<void>(co_await std::move(work));
}

template <class T>
ref<command_runner> make_runner(task<T> work, frame_rate rate) {
    if constexpr (std::is_void_v<T>)
        return ref<command_runner>{new command_runner{std::move(work), rate}};
    else
        return make_runner(hide(nullptr, run_for_effect(std::move(work))), rate);
}

struct already_made {};

template <class Result, class Maker>
class task_command {
public:
    task_command(Maker make, ref<command_runner> runner, command_options options)
        : make_(std::move(make)), runner_(std::move(runner)), options_(options) {}

    template <class... Args>
    Result operator()([[maybe_unused]] Args&&... args) {
        if constexpr (!std::same_as<Maker, already_made>)
            if (!runner_) runner_ = make_runner(make_task(std::forward<Args>(args)...), options_.rate);
        // The task may destroy this command, by clearing its list.
        const ref<command_runner> runner = runner_;
        const bool suppress = options_.suppress;
        if (runner->advance()) return finished_result<Result>();
        return suppress ? suppressing_result<Result>() : running_result<Result>();
    }

private:
    template <class... Args>
    auto make_task([[maybe_unused]] Args&&... args) {
        if constexpr (std::invocable<Maker&, Args...>) {
            return call_in_task<Maker, Args...>(make_, std::forward<Args>(args)...);
        } else {
            static_assert(std::invocable<Maker&>, "coframe: the function given to as_command must take the "
                                                  "arguments of the list's commands, or none");
            return call_in_task<Maker>(make_);
        }
    }

    Maker make_;
    ref<command_runner> runner_;
    command_options options_;
};

} // namespace coframe::detail
