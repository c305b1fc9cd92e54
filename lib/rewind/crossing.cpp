#include "crossing.hpp"

#include "../support/hints.hpp"
#include "error_summaries.hpp"

#include <coframe/detail/support/errors.hpp>
#include <coframe/script_error.hpp>

#include <exception>
#include <utility>
#include <vector>

namespace coframe::detail {
namespace {

// The action's variables must lie deeper than the frame that notes where the stack stood.
COFRAME_APART void call_in_own_frame(borrowed_action action) {
    action();
}

#if COFRAME_HAS_EXCEPTIONS

// A copy would share its message with the original, so each is made from the text.
[[noreturn]] void throw_anew(const std::exception_ptr& original) {
    try {
        std::rethrow_exception(original);
    } catch (const script_error& error) {
        std::vector<script_failure> failures = error.failures();
        for (script_failure& failure : failures)
            if (failure.error) failure.error = exception_from([&] { throw_anew(failure.error); });
        throw script_error{std::move(failures)};
    } catch (...) {
        const error_summary summary = summarise_current_exception();
        std::rethrow_exception(summary.make(summary.text));
    }
}

#endif

} // namespace

COFRAME_APART void cross_to(const side& target, borrowed_action action) {
    if (target.heap == this_side.heap) return action();
    std::exception_ptr made_anew;
    {
        const side_guard away{target};
#if defined(__GNUC__)
        this_side.stack = __builtin_frame_address(0);
#else
        this_side.stack = &away;
#endif

#if COFRAME_HAS_EXCEPTIONS
        try {
            return call_in_own_frame(action);
        } catch (...) {
            // The original ends with this block, on its own side.
            const std::exception_ptr original = std::current_exception();
            if (!original) throw; // it is not of C++, as when pthread_exit unwinds the thread
            const side_guard back{away.before()};
            made_anew = exception_from([&] { throw_anew(original); });
        }
#else
        return call_in_own_frame(action);
#endif
    }
    std::rethrow_exception(made_anew);
}

void run_outside_worlds(borrowed_action action) {
    static constexpr side outside;
    cross_to(outside, action);
}

} // namespace coframe::detail
