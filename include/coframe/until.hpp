#pragma once

#include <coframe/detail/waits/condition_wait.hpp>
#include <coframe/task.hpp>

#include <type_traits>
#include <utility>

namespace coframe {

/// A function of no arguments whose result can be tested with `if`.
template <class F>
concept condition = requires(std::decay_t<F>& test) { static_cast<bool>(test()); };

/// Resumes when `test()` is true. It is tested at once, and then once a tick in the script's turn. The task
/// owns a copy of `test`; an exception from it reaches the script.
template <condition F>
task<> until(F&& test, detail::call_site where = {}) {
    detail::refuse_temporary_closure<F>();
    return detail::run_until(detail::wait_for_condition(std::forward<F>(test)), where);
}

/// Explains the commonest slip, `until(door.open)`.
template <class Value>
    requires std::is_arithmetic_v<Value>
task<> until(Value) {
    static_assert(detail::never_true<Value>,
                  "coframe: until needs a function to test each tick; write until([&] { return ...; })");
    return {};
}

} // namespace coframe
