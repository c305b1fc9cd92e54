// Tasks, fibers and state machines.

#include "waits.hpp"

#include <coframe/fiber.hpp>

#include <stdexcept>

namespace property::stage {

world::task world::as_task(const node& code, actor who) {
    who = {who.number, who.slot};
    if (code.what == op::call) return steps(code, who, token{});
    if (code.what == op::fiber) return coframe::fiber([this, &code, who] { return fiber_steps(code, who); });
    if (code.what == op::machine) return machine(code, who, token{});
    if (code.what == op::skippable) return skippable(code, who, token{});
    if (is_combinator(code.what)) return combinator(code, who, token{});
    if (code.what < op::next_frame) return composite(code, who, token{});
    return with_wait(code, who, [&]<class Wait>(Wait&& wait) {
        return digested(coframe::as_task(std::forward<Wait>(wait)), who);
    });
}

/// Awaits the plain waits directly, as users do, so that the scheduler's fast paths are taken.
world::task world::steps(const node& code, actor who, token) {
    const coframe::script_context self = co_await coframe::this_script;
    who.context = &self;
    locals mine{*this, who};
    who.inside = &mine;
    for (std::size_t i = 0; i < code.children.size() * (code.a + 1); ++i) {
        const node& step = at(code.children, i);
        if (!is_awaited(step.what)) {
            act(step, who);
            continue;
        }
        const span time = at(lengths, step.a);
        std::string_view how = name_of(step.what);
        int value = 0;
        try {
            switch (step.what) {
            case op::next_frame: value = digest(co_await coframe::next_frame, who); break;
            case op::sleep:
                if (time.in_frames)
                    co_await coframe::frames(time.amount);
                else
                    co_await std::chrono::microseconds(time.amount);
                break;
            case op::never: co_await coframe::never; break;
            case op::event: value = digest(co_await at(events_, step.a), who); break;
            case op::bell: co_await at(bells_, step.a); break;
            case op::take: value = digest(co_await at(subscriptions_, step.a), who); break;
            case op::receive: value = digest(co_await at(channels_, step.a).receive(), who); break;
            case op::opened: co_await at(gates_, step.a).opened(); break;
            case op::acquire: value = digest(co_await at(gates_, step.a).acquire(), who); break;
            case op::completion: value = digest(co_await at(completions_, step.a), who); break;
            case op::seat: value = digest(co_await at(semaphores_, step.a).acquire(), who); break;
            case op::queue: co_await at(queues_, step.a).wait("queue"); break;
            case op::changed: value = co_await at(machines_, step.a).changed(); break;
            case op::emptied: co_await scope_at(step.a, who).emptied(); break;
            case op::join: value = digest(co_await script_at(step.a, who), who); break;
            default: value = co_await as_task(step, who);
            }
        } catch (...) {
            if (code.b % 2 == 0) throw;
            how = "caught";
            value = current_error();
        }
        resumed(step, who, how, value);
    }
    co_return code.line;
}

int world::fiber_steps(const node& code, actor who) {
    const coframe::script_context self = coframe::this_fiber::wait(coframe::this_script);
    who.context = &self;
    locals mine{*this, who};
    who.inside = &mine;
    const auto wait_for = [&]<class Wait>(Wait&& wait) {
        if constexpr (std::is_void_v<coframe::await_result_t<Wait>>) {
            coframe::this_fiber::wait(std::forward<Wait>(wait));
            return 0;
        } else {
            return digest(coframe::this_fiber::wait(std::forward<Wait>(wait)), who);
        }
    };
    for (std::size_t i = 0; i < code.children.size() * (code.a + 1); ++i) {
        const node& step = at(code.children, i);
        if (!is_awaited(step.what)) {
            act(step, who);
            continue;
        }
        try {
            resumed(step, who, name_of(step.what), with_wait(step, who, wait_for));
        } catch (...) {
            if (code.b % 2 == 0) throw;
            resumed(step, who, "caught", current_error()); // which lets a cancellation through
        }
    }
    return code.line;
}

coframe::task<coframe::next_state> world::state(const node& code, std::size_t index, actor who) {
    if (index == code.children.size() * (code.a + 1)) co_return {};
    const node& step = at(code.children, index);
    try {
        const int value = co_await as_task(step, who);
        resumed(step, who, name_of(step.what), value);
    } catch (...) {
        if (code.b % 2 == 0) throw;
        resumed(step, who, "caught", current_error());
    }
    co_return state(code, index + 1, who);
}

void world::resumed(const node& step, actor who, std::string_view how, int value) {
    validate();
    note(how, who, step.line, value, in_frames(who.context->overshoot()));
    if (who.context->is_skipping()) note("skipping", who, step.line);
}

} // namespace property::stage
