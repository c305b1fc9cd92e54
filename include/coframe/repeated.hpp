#pragma once

#include <coframe/detail/support/errors.hpp>
#include <coframe/detail/waits/sequences.hpp>
#include <coframe/task.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <utility>

namespace coframe {

/// A task that calls `make` and awaits what it returns, `times` times over. It owns a copy of `make`, and
/// gives nothing. Each lap counts as a wait toward the limit for runaways. Throws std::invalid_argument if
/// `times` is negative.
template <std::integral Count, class F>
task<> repeated(Count times, F&& make, detail::call_site where = {}) {
    if (times != 0 && !(times > 0))
        detail::bad_value("repeated cannot make a negative number of laps; to go on for ever, leave it out");
    return detail::repeat_calls(static_cast<std::uintmax_t>(times), std::forward<F>(make), where);
}

/// The same for ever.
template <class F>
task<> repeated(F&& make, detail::call_site where = {}) {
    return detail::repeat_calls(std::nullopt, std::forward<F>(make), where);
}

} // namespace coframe
