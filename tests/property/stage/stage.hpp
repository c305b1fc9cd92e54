#pragma once

#include "../program.hpp"
#include "../trace.hpp"
#include "witnesses.hpp"

#include <coframe/coframe.hpp>

#include <array>
#include <chrono>
#include <cstddef>
#include <deque>
#include <exception>
#include <memory>
#include <string>
#include <vector>

// Runs a program on the real scheduler, through the public interface, and has it validate itself throughout.

namespace property::stage {

class world;
class locals;

/// Who does an action: the host, or a script's task, or its destructor or callback.
struct actor {
    int number = -1;
    std::size_t slot = 0; ///< What own_scope means to it.
    const coframe::script_context* context = nullptr;
    locals* inside = nullptr;
};

struct mishap {
    int serial;
};

/// The locals of one task, destroyed last first.
class locals {
public:
    struct local {
        const node* destructor = nullptr;
        int serial = 0;
        coframe::hold held = {};
    };

    locals(world& place, actor who) : place_(place), who_(who) {}
    locals(const locals&) = delete;
    locals& operator=(const locals&) = delete;
    ~locals();

    std::vector<local> items;

private:
    world& place_;
    actor who_;
};

struct options {
    bool lane = true;        ///< Whether the scheduler may use its fast lane.
    bool completions = true; ///< A rewindable world allows none.
};

class world {
public:
    explicit world(options chosen);

    /// Does one step of a program.
    void host(const node& step);

    /// Destroys the scheduler, and notes how each script has ended.
    void finish();

    /// Does every step, and finishes.
    void play(const program& code);

    /// Aborts if the scheduler's structures disagree with each other.
    void validate() const;

    trace seen;
    /// What was wrong regardless of the model.
    std::vector<std::string> complaints;

private:
    friend locals;
    using task = coframe::task<int>;

    // host.cpp
    void tell(std::string_view how, const coframe::script_failure& failure);

    // tasks.cpp
    task as_task(const node& code, actor who);
    task steps(const node& code, actor who, token);
    task composite(const node& code, actor who, token);
    task combinator(const node& code, actor who, token);
    coframe::task<coframe::next_state> state(const node& code, std::size_t index, actor who);
    int fiber_steps(const node& code, actor who);
    void call_back(const node& code, actor who, float share);
    void resumed(const node& step, actor who, std::string_view how, int value);

    // words.cpp
    task machine(const node& code, actor who, token);
    task machine_state(const node& code, int now, actor who);
    task skippable(const node& code, actor who, token);

    /// Calls `use` with what a plain wait awaits.
    template <class Use>
    auto with_wait(const node& code, actor who, Use use);

    /// Turns what any await gives into a number.
    template <class Result>
    int digest(Result got, actor who);
    template <class Result>
    task digested(coframe::task<Result> work, actor who);

    // actions.cpp
    void act(const node& code, actor who);
    void spawn(const node& code, actor who);
    void signal(const node& code);
    void look(const node& code, actor who);
    void look_closely(const node& code, actor who);
    void keep(coframe::hold made, std::size_t slot, actor who);
    actor new_script(const node& code, actor who);
    coframe::scope& scope_at(std::size_t index, actor who);
    [[nodiscard]] coframe::script_handle<> script_at(std::size_t index, actor who) const;
    void note(std::string_view what, actor who, int line, std::int64_t value = 0, double amount = 0);

    /// Calls `use` with somewhere to spawn or to make a scope.
    template <class Use>
    auto with_place(std::size_t index, actor who, Use use) {
        if (index == own_scope && who.context) return use(*who.context);
        return index < scope_count ? use(scopes_[index]) : use(*scheduler_);
    }

    struct spawned {
        bool has_handle = false;
        coframe::script_handle<int> handle;
    };

    coframe::scheduler* scheduler_ = nullptr; ///< Destructors use it while it is being destroyed.
    std::deque<spawned> scripts_;
    std::array<coframe::scope, scope_count> scopes_;
    std::array<coframe::hold, hold_count> holds_;
    std::array<coframe::event<token>, pair_count> events_;
    std::array<coframe::event<>, bell_count> bells_;
    std::array<coframe::subscription<token>, pair_count> subscriptions_;
    std::array<coframe::channel<token>, pair_count> channels_;
    std::array<coframe::gate, pair_count> gates_;
    std::vector<coframe::completion<token>> completions_;
    std::vector<coframe::completion_setter<token>> setters_;
    std::array<coframe::semaphore, pair_count> semaphores_{coframe::semaphore{seats[0]},
                                                           coframe::semaphore{seats[1]}};
    std::array<coframe::wait_queue, pair_count> queues_;
    std::array<coframe::state_machine<int>, pair_count> machines_{coframe::state_machine<int>{0},
                                                                  coframe::state_machine<int>{0}};
    std::array<bool, pair_count> flags_{};
    std::array<float, pair_count> numbers_{};
    turn_checker observer_{complaints};
    channel_ledger ledger_{complaints};
    int serial_ = 0;
    int skips_ = 0;
    int scales_ = 0;
    int states_ = 0;
    bool has_handler_ = false;
    std::unique_ptr<coframe::scheduler> owned_ = std::make_unique<coframe::scheduler>();
};

[[nodiscard]] inline double in_frames(std::chrono::duration<double> time) {
    return time.count() * 60;
}

/// The number of the exception that is being handled.
[[nodiscard]] int current_error();

} // namespace property::stage
