// Tasks of the library's that run other work for a time: state_machine::run and skippable.

#include "waits.hpp"

namespace property::stage {

world::task world::machine(const node& code, actor who, token) {
    const auto task_for = [this, &code, who](int now) { return machine_state(code, now, who); };
    co_await at(machines_, code.a).run(task_for);
    co_return 0;
}

world::task world::machine_state(const node& code, int now, actor who) {
    note("entered", who, code.line, now);
    if (++states_ > most_states) co_await coframe::never;
    co_await as_task(at(code.children, static_cast<std::size_t>(now)), who);
    co_return state_after(now, code.b);
}

world::task world::skippable(const node& code, actor who, token) {
    if (scripts_.size() >= most_scripts) co_return 0;
    if (has_recurring_trigger(code)) {
        task scene = as_task(code.children[0], new_script({op::run, own_scope}, who));
        co_return co_await coframe::skippable(std::move(scene), at(events_, code.children[1].a));
    }
    task trigger = as_task(code.children[1], who);
    task scene = as_task(code.children[0], new_script({op::run, own_scope}, who));
    co_return co_await coframe::skippable(std::move(scene), std::move(trigger));
}

} // namespace property::stage
