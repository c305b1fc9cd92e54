#pragma once

#include <coframe/detail/memory/kept_error.hpp>
#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/scheduler/promise.hpp>
#include <coframe/script_error.hpp>

#include <array>
#include <cstddef>
#include <exception>
#include <string_view>
#include <vector>

namespace coframe::detail {

/// A function's name as users know it: compilers call every lambda "operator()", and some add a
/// template's arguments.
[[nodiscard]] std::string_view readable_name(const char* function) noexcept;

/// The tasks that an exception was thrown in. They are noted at once, as they are gone when it is reported.
class failure_trail final : public counted {
public:
    /// Null if there is no memory for it.
    static ref<failure_trail> note(const strand& thrower, const std::exception_ptr& error) noexcept;

    [[nodiscard]] bool is_of(const std::exception_ptr& error) const noexcept { return error == error_.get(); }

    /// For a runtime whose exception_ptr copies the exception, so that no two are equal: takes `error` for
    /// its own, if that says the same.
    void follow_copy(const std::exception_ptr& error) noexcept;

    /// Outermost first.
    [[nodiscard]] std::vector<task_location> stack() const;

private:
    struct site {
        const char* function;
        const char* file;
        int line;
    };

    kept_error error_;
    std::array<site, 32> sites_{}; // innermost first
    std::size_t size_ = 0;
};

} // namespace coframe::detail
