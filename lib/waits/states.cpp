#include <coframe/detail/waits/sequences.hpp>
#include <coframe/states.hpp>

#include <utility>

namespace coframe {
namespace {

task<> run_machine(task<next_state> state) {
    for (;;) {
        next_state next = co_await std::move(state);
        state = next.take();
        if (!state) co_return;
        co_await detail::lap_wait{}; // takes no time, but counts the change towards the limit for runaways
    }
}

} // namespace

task<> run_states(task<next_state> first) {
    if (!first) detail::refuse_empty_task();
    return detail::hide("run_states", run_machine(std::move(first)));
}

} // namespace coframe
