#pragma once

#include <coframe/detail/waits/completion_state.hpp>
#include <coframe/detail/waits/joins.hpp>
#include <coframe/race.hpp>
#include <coframe/scope.hpp>
#include <coframe/this_script.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace coframe::detail {

/// A trigger that is a function, which makes the wait each time.
template <class Trigger>
concept trigger_maker = !awaitable<Trigger> && awaitable<std::invoke_result_t<std::decay_t<Trigger>&>>;

/// A trigger that can come again. A task, a script and a completion end only once.
template <class Trigger>
concept recurring_trigger = std::copy_constructible<wait_for<Trigger>> && !is_task_wait<wait_for<Trigger>> &&
                            !std::derived_from<wait_for<Trigger>, end_wait> &&
                            !std::derived_from<wait_for<Trigger>, completion_waiter>;

/// Makes tasks from a wait that never starts itself. So the signal may move or go, as with any other wait.
template <class Wait>
struct wait_copier {
    auto operator()() const {
        return hide("wait", run_wait<decltype(std::declval<Wait&>().resume())>(Wait(original)));
    }

    Wait original;
};

template <class T>
task<> skip_after(task<T> trigger, const scope& scene) {
    static_cast<void>(co_await std::move(trigger));
    scene.skip();
}

template <class Maker>
    requires std::invocable<Maker&>
task<> skip_after(Maker trigger, const scope& scene) {
    for (;;) {
        static_cast<void>(co_await trigger());
        scene.skip();
        // This starts when the skip is over. If the scene has ended, nothing more is taken from the trigger.
        co_await scene.run(frames(0));
        // The trigger has to come anew, or a key that is held down would ask for a skip in each frame.
        for (;;) {
            const auto is_still_on = co_await coframe::with_timeout(trigger(), frames(0));
            if (!is_still_on) break;
            co_await next_frame;
        }
    }
}

/// What skip_after takes for a trigger.
template <class Trigger>
auto keep_trigger(Trigger&& trigger) {
    if constexpr (trigger_maker<Trigger>)
        return std::forward<Trigger>(trigger);
    else if constexpr (recurring_trigger<Trigger>)
        return wait_copier<wait_for<Trigger>>{make_wait(std::forward<Trigger>(trigger), wait_tag{})};
    else
        return coframe::as_task(std::forward<Trigger>(trigger));
}

template <class T, class Trigger>
task<T> run_skippable(task<T> scene, Trigger trigger) {
    const script_context self = co_await this_script;
    const scope own = self.make_scope("skippable");
    new_script<T> made = detail::script_from(std::move(scene));
    close_scope_after(*made.record);

    task<T> call = hide("run", run_call<T>(call_wait{scope_access::state_of(own), std::move(made.record)}));
    task<> skip = hide("skip", skip_after(std::move(trigger), own));
    fixed_join<T, void> branches{join_rule::leftmost, call, skip};
    co_await in_place<join>{branches};
    co_return std::get<0>(branches.results).take();
}

} // namespace coframe::detail
