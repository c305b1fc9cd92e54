#include "crossing.hpp"

#include "../support/hints.hpp"

#include <coframe/detail/support/errors.hpp>
#include <coframe/journal_error.hpp>
#include <coframe/script_error.hpp>

#include <exception>
#include <new>
#include <stdexcept>
#include <string>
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
    } catch (const journal_error& error) {
        throw journal_error{error.what()};
    } catch (const std::bad_alloc&) {
        throw std::bad_alloc{};
    } catch (const std::domain_error& error) {
        throw std::domain_error{error.what()};
    } catch (const std::invalid_argument& error) {
        throw std::invalid_argument{error.what()};
    } catch (const std::length_error& error) {
        throw std::length_error{error.what()};
    } catch (const std::out_of_range& error) {
        throw std::out_of_range{error.what()};
    } catch (const std::logic_error& error) {
        throw std::logic_error{error.what()};
    } catch (const std::range_error& error) {
        throw std::range_error{error.what()};
    } catch (const std::overflow_error& error) {
        throw std::overflow_error{error.what()};
    } catch (const std::underflow_error& error) {
        throw std::underflow_error{error.what()};
    } catch (const std::exception& error) {
        throw std::runtime_error{error.what()};
    } catch (const std::string& text) {
        throw std::runtime_error{text};
    } catch (const char* text) { // NOLINT(misc-throw-by-value-catch-by-reference)
        throw std::runtime_error{text ? text : "an unknown error"};
    } catch (...) {
        throw std::runtime_error{"an exception that is not a std::exception"};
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
