#pragma once

#include <coframe/detail/memory/ref.hpp>

#include <utility>

namespace coframe {

/// Keeps a scope paused or scaled, a gate shut or a semaphore's slot taken, while it lives. It may outlive
/// any of them.
class [[nodiscard("keep the hold in a variable, or it is released at once")]] hold {
public:
    hold() noexcept = default;
    explicit hold(detail::ref<detail::counted> claim) noexcept : claim_(std::move(claim)) {}
    hold(hold&&) noexcept = default;
    hold& operator=(hold&&) noexcept = default;

    /// Lets go early. Does nothing on an empty hold.
    void release() noexcept { claim_.take(); }

    /// False when it is empty: default-made, moved from or released.
    explicit operator bool() const noexcept { return static_cast<bool>(claim_); }

private:
    detail::user_ref<detail::counted> claim_; // its destructor lets go
};

} // namespace coframe
