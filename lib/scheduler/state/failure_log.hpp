#pragma once

#include "failure_trail.hpp"

#include <coframe/detail/memory/kept_error.hpp>
#include <coframe/detail/memory/ref.hpp>
#include <coframe/script_error.hpp>

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace coframe::detail {

/// Short of memory, it leaves out the name and the stack.
[[nodiscard]] script_failure failure_of(std::string_view name, std::uint64_t frame, std::exception_ptr error,
                                        const failure_trail* trail) noexcept;

/// Sees to it that somebody is told of each failure: the handler, the caller of tick, or standard error.
/// It relies on its callers to have entered the scheduler, since it calls the user's handlers.
class failure_log {
public:
    using handler = std::function<void(const script_failure&)>;

    failure_log() noexcept = default;
    failure_log(const failure_log&) = delete;
    ~failure_log();

    /// The new handler is told of the failures that nobody has been.
    void set_handler(handler tell);

    void report(std::string_view name, std::uint64_t frame, std::exception_ptr error,
                const failure_trail* trail = nullptr) noexcept;

    void set_abandoned_handler(handler tell);
    [[nodiscard]] bool hears_of_abandoned() const noexcept { return static_cast<bool>(abandoned_handler_); }
    void report_abandoned(std::string_view name, std::uint64_t frame, const failure_trail* trail) noexcept;

    /// Throws a script_error if any failure is untold.
    void raise() {
        if (!untold_.empty() || unlisted_) [[unlikely]]
            throw_untold();
    }

private:
    /// A failure that nobody has been told of. It may wait for the next tick.
    class untold_failure {
    public:
        explicit untold_failure(script_failure failure) noexcept;
        [[nodiscard]] script_failure copy() const;
        [[nodiscard]] script_failure take() noexcept;

    private:
        kept_error error_;
        script_failure rest_;
    };

    void deliver(script_failure failure) noexcept;
    void gather();
    void throw_untold();

    ref<parcel<handler>> handler_;
    ref<parcel<handler>> abandoned_handler_;
    std::vector<untold_failure> untold_;
    std::optional<untold_failure> unlisted_; // the newest, if there was no memory to add it to the others
};

} // namespace coframe::detail
