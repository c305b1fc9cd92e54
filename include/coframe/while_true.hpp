#pragma once

#include <coframe/detail/waits/guarded_join.hpp>
#include <coframe/task.hpp>
#include <coframe/until.hpp>

#include <type_traits>
#include <utility>

namespace coframe {

/// A task that awaits `work` for as long as `test()` is true, and cancels it once that is false. It gives an
/// optional of the result or, for void, true if `work` finished.
///
/// It tests before `work` starts, and in each tick before `work`'s turn. It owns a copy of `test`, and an
/// exception from that reaches the script. If `work` is abandoned, so is this task.
template <class Test, class A>
auto while_true(Test&& test, A&& work, detail::call_site where = {}) {
    static_assert(condition<Test>,
                  "coframe: while_true needs a function to test each tick, and then the work; "
                  "write while_true([&] { return ...; }, work)");
    detail::refuse_temporary_closure<Test>();
    if constexpr (condition<Test>) {
        auto guarded = coframe::as_task(std::forward<A>(work));
        task<> guard = coframe::as_task(detail::guard_wait<std::decay_t<Test>>{std::forward<Test>(test)});
        return detail::hide("while_true", detail::run_guarded(std::move(guard), std::move(guarded)), where);
    } else {
        return task<bool>{};
    }
}

} // namespace coframe
