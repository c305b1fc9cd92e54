#pragma once

#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/scheduler/end_wait.hpp>
#include <coframe/script_state.hpp>

#include <chrono>
#include <cstdint>
#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

namespace coframe {

template <class T = void>
class script_handle;

/// Refers to a script without keeping it alive. It is always safe to use: default-made (the state is then
/// `cancelled`), after the script's end and after its scheduler's. Awaiting it gives the final state.
template <>
class script_handle<void> {
public:
    script_handle() noexcept = default;
    explicit script_handle(detail::ref<detail::script> record) noexcept : record_(std::move(record)) {}

    /// Running until the script has been destroyed, and then how it ended.
    [[nodiscard]] script_state state() const noexcept;

    /// The number by which observers and snapshots know it. It is 0 if no scheduler took the script.
    [[nodiscard]] std::uint64_t id() const noexcept;

    /// Whether the script has ended, in any way.
    [[nodiscard]] bool done() const noexcept { return state() != script_state::running; }

    /// The exception that ended it; null unless it has failed. The scheduler's on_error is told all the same.
    [[nodiscard]] std::exception_ptr error() const noexcept;

    /// What is left, in its scope's time, of the length or the animation that it waits on. It is empty for
    /// any other wait, for one that never ends, and for one inside a combinator with branches.
    [[nodiscard]] std::optional<std::chrono::nanoseconds> time_left() const;

    /// Destroys the script's tasks at once, innermost first. If it is executing, that happens at its next
    /// co_await or at the end of its innermost task. Does nothing once it has ended.
    void cancel() const noexcept;

    friend detail::end_wait make_wait(const script_handle& handle, detail::wait_tag) {
        detail::require_same_side(handle.record_.get(), "a script's handle");
        return detail::end_wait{handle.record_};
    }

protected:
    detail::user_ref<detail::script> record_;
};

/// The same, and keeps the script's result alive.
template <class T>
class script_handle : public script_handle<> {
public:
    using script_handle<>::script_handle;

    /// Null unless the script has finished.
    [[nodiscard]] T* result() const noexcept {
        if (state() != script_state::finished) return nullptr;
        return &*detail::parcel<detail::result_slot<T>>::in(detail::result_of(*record_)).value;
    }
};

} // namespace coframe
