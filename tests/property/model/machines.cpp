// A state_machine: one strand that waits for a `go`, with the current state's task as its branch.

#include "model.hpp"

#include <utility>

namespace property::model {

progress world::start_machine(strand& runner) {
    source& machine = *at(machines_, runner.now.code->a);
    runner.now.from = &machine;
    machine.line.push_back(&runner);
    return enter_state(runner);
}

/// Destroys the old state's task, and starts the current one's. Gives the error, if that ends the machine.
progress world::enter_state(strand& runner) {
    script& owner = *runner.owner;
    const node& code = *runner.now.code;
    for (strand* old : runner.branches) unwind(*old);
    runner.branches.clear();
    if (owner.doomed) return {};
    if (runner.now.from->destroyed) {
        runner.now.ready = true;
        return {};
    }

    runner.now.ready = false;
    const int current = runner.now.from->current;
    note("entered", {&owner}, code.line, current);
    const node& work = ++states_ > most_states ? made_up_.emplace_back(node{op::never})
                                               : at(code.children, static_cast<std::size_t>(current));
    strand& branch = add_branch(runner, work);
    branch.state = current;
    const progress got = start(branch);
    return got ? settle(branch, *got) : got;
}

/// The state's task has returned.
progress world::leave_state(strand& branch) {
    strand& runner = *branch.parent;
    runner.carried = branch.carried;
    if (runner.now.ready)
        reached.insert("a go that beats a return value");
    else
        go(*runner.now.from, state_after(branch.state, runner.now.code->b));
    return enter_state(runner);
}

/// Wakes every run of the machine, and those who wait for a change.
void world::go(source& machine, int next) {
    if (next == machine.current) return;
    machine.previous = std::exchange(machine.current, next);
    for (strand* runner : machine.line)
        if (std::exchange(runner->now.ready, true) && waits_for(runner, op::machine))
            reached.insert("several goes before a machine's turn");
}

} // namespace property::model
