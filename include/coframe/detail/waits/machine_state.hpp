#pragma once

#include <coframe/detail/scheduler/recording.hpp>
#include <coframe/detail/waits/carry.hpp>
#include <coframe/detail/waits/race_join.hpp>
#include <coframe/detail/waits/wait_source.hpp>
#include <coframe/task.hpp>

#include <cstdint>
#include <optional>
#include <utility>

namespace coframe::detail {

/// Counts the changes of a state machine, and wakes those who wait for one.
class change_source : public wait_source {
public:
    [[nodiscard]] std::uint64_t changes() const noexcept { return changes_; }

    void note_change() noexcept {
        ++changes_;
        wake_each(waiters_);
    }

private:
    std::uint64_t changes_ = 0;
};

template <class State>
struct machine_state final : change_source {
    static_assert(alignof(State) <= block_alignment, "coframe: a type may be aligned to 64 bytes at most");

    void go(State next) {
        if (next == states->current) return;
        states->previous = std::exchange(states->current, std::move(next));
        note_change();
    }

    struct pair {
        explicit pair(const State& initial) : current(initial), previous(initial) {}
        State current, previous;
    };
    std::optional<pair> states; // set as soon as the machine is made
};

template <class State>
class [[nodiscard("changed() does nothing until you co_await it")]] changed_wait final : public source_waiter,
                                                                                         public plain_wait {
public:
    explicit changed_wait(machine_state<State>& machine) noexcept : source_waiter(machine) {}

    bool suspend(promise_base& caller) { return await_wake(caller); }
    State resume() const { return source<machine_state<State>>().states->current; }

    [[nodiscard]] const char* kind() const noexcept override { return "state change"; }
    [[nodiscard]] wait_form form() const noexcept override { return wait_form::change; }
    bool start_wait(promise_base& caller) override { return suspend(caller); }

    void carry(value_port& port) override {
        port.has_value = true;
        if (port.direction == value_port::mode::write) return carried<State>::put(port, resume());
        if (port.direction != value_port::mode::read) return carried<State>::check(port);
        const ref<machine_state<State>> own{new machine_state<State>};
        own->states.emplace(carried<State>::get(port));
        redirect(*own);
    }
};

/// What a running state is raced against. It ends at the first change after it was made, and is abandoned
/// with the machine even if that change has come.
class state_interrupt final : public source_waiter, public plain_wait {
public:
    explicit state_interrupt(change_source& machine) noexcept
        : source_waiter(machine), seen_(machine.changes()) {}

    /// Whether the state that it was made for is no longer to run.
    [[nodiscard]] bool has_come() const noexcept;

    bool suspend(promise_base& caller);
    void resume() const noexcept {}

    verdict poll() noexcept override;
    [[nodiscard]] const char* kind() const noexcept override { return "state change"; }
    [[nodiscard]] wait_form form() const noexcept override;
    bool start_wait(promise_base& caller) override { return suspend(caller); }

private:
    std::uint64_t seen_;
};

/// The interrupt as a branch's task.
task<> await_interrupt(const state_interrupt& interrupt);

/// Gives the state that the lap is to run: in a replay, the one that it ran before.
template <class State, class Body>
State record_state_of_lap(strand& runner, const machine_state<State>& machine, const Body& body,
                          bool is_first) {
    ref<counted> state{new parcel<State>{State(machine.states->current)}};
    tell_of_lap(runner, {is_first, std::addressof(body), sizeof(Body), carry_parcel<State>, &state});
    return std::move(parcel<State>::in(*state));
}

COFRAME_DETAIL_BEGIN_LOCAL_FRAME

template <class State, class Body>
task<> run_state_machine(ref<machine_state<State>> machine, Body body) {
    require_same_side(machine.get(), "a state_machine");
    strand* const recorded = machine->is_saved() ? recorded_strand() : nullptr;
    for (bool is_first = true;; is_first = false) {
        state_interrupt interrupt{*machine};
        if (interrupt.has_come()) co_await in_place<state_interrupt>{interrupt}; // the machine is gone

        // This outlives the task, which may take it by reference.
        const State now =
            recorded ? record_state_of_lap(*recorded, *machine, body, is_first) : machine->states->current;
        auto state = coframe::as_task(body(now));
        task<> watch = await_interrupt(interrupt);
        fixed_join<void, typename decltype(state)::value_type> branches{join_rule::first_strict, watch,
                                                                        state};
        co_await in_place<join>{branches};
        const bool is_replayed = recorded && is_in_replay();
        if (std::get<1>(branches.results).value && !interrupt.has_come() && !is_replayed)
            machine->go(std::get<1>(branches.results).take());
    }
}

COFRAME_DETAIL_END_LOCAL_FRAME

struct machine_access {
    template <class Machine>
    static void mark_saved(Machine& machine) {
        machine.state_to_use()->mark_saved();
    }

    /// Sets both states, as when a game is loaded. It counts as a change if the current one differs.
    template <class Machine, class State>
    static void assign(Machine& machine, State current, State previous) {
        const ref<machine_state<State>> state{machine.state_to_use().get()};
        state->go(std::move(current));
        state->states->previous = std::move(previous);
    }
};

} // namespace coframe::detail
