#pragma once

#include <coframe/detail/journal/mark.hpp>
#include <coframe/detail/scheduler/script_body.hpp>

#include <optional>
#include <type_traits>
#include <utility>

// The coroutines of what a script has named.

namespace coframe::detail {

COFRAME_DETAIL_BEGIN_LOCAL_FRAME

/// `start()` does the work, or gives something to await.
template <class Result, class Start>
task<Result> run_step(mark_label label, Start start) {
    mark step{label};
    const bool is_known = co_await in_place<mark>{step};
    if (is_known) co_return step.replay<Result>();

    using made = std::invoke_result_t<Start&>;
    if constexpr (awaitable<made>) {
        step.begin_work();
        try {
            made work = start();
            if constexpr (std::is_void_v<Result>) {
                co_await static_cast<made&&>(work);
                step.finish();
            } else {
                std::optional<Result> value;
                value.emplace(co_await static_cast<made&&>(work));
                step.finish(*value);
                co_return std::move(*value);
            }
        } catch (...) {
            step.fail();
        }
    } else {
        co_return run_effect<Result>(step, start);
    }
}

/// For work that is one wait.
template <class Work>
task<await_result_t<Work>> run_labelled(mark_label label, Work work) {
    const next_label named{label};
    co_return co_await std::move(work);
}

/// For a function that subscribes.
template <class Subscribe>
task<std::invoke_result_t<Subscribe&>> run_subscribe(mark_label label, Subscribe subscribe) {
    const next_label named{label};
    co_return subscribe();
}

COFRAME_DETAIL_END_LOCAL_FRAME

template <class Start>
auto step_task(std::string_view name, record_kind kind, Start start) {
    using made = std::invoke_result_t<Start&>;
    using result = typename result_of_call<made>::type;
    if constexpr (!std::is_void_v<made> && !awaitable<made>)
        if constexpr (foreign_awaitable<made> || awaitable<std::remove_cvref_t<made>>)
            explain_not_awaitable<made>();
    return hide("step",
                run_step<result>({name, awaitable<made> ? kind : record_kind::once, types_in<result>::find},
                                 std::move(start)));
}

template <class Work>
auto labelled_task(mark_label label, Work work) {
    return hide("step", run_labelled(std::move(label), std::move(work)));
}

} // namespace coframe::detail
