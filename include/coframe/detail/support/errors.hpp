#pragma once

#include <exception>
#include <string>
#include <string_view>

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define COFRAME_HAS_EXCEPTIONS 1
#else
#define COFRAME_HAS_EXCEPTIONS 0
#endif

namespace coframe::detail {

// Each throws with "coframe: " before the message. Without exceptions it prints that and aborts.
[[noreturn]] void bad_value(std::string_view message);   // std::invalid_argument
[[noreturn]] void wrong_state(std::string_view message); // std::logic_error
[[noreturn]] void past_limit(std::string_view message);  // std::length_error

/// Prints the message and aborts, for mistakes that an exception could not report.
[[noreturn]] void fatal(std::string_view message) noexcept;

/// Prints a condition that should have held, with its place, and aborts.
[[noreturn]] void broken_invariant(const char* condition, const char* file, int line) noexcept;

/// What an exception says, as far as that can be known.
[[nodiscard]] std::string message_of(const std::exception_ptr& error);

/// Runs `action`, and gives what it threw, if anything.
template <class Action>
std::exception_ptr exception_from(Action&& action) noexcept {
#if COFRAME_HAS_EXCEPTIONS
    try {
        action();
    } catch (...) {
        return std::current_exception();
    }
#else
    action();
#endif
    return nullptr;
}

} // namespace coframe::detail
