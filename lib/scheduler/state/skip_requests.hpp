#pragma once

#include "scope_state.hpp"

#include <cstdint>
#include <memory>

namespace coframe::detail {

struct skip_request : link<>, pooled {
    ref<scope_state> target;
    std::uint64_t ticks = 0;
    unsigned depth = 0;       // how many skips led to this one
    std::uint64_t serial = 0; // in the order of asking
    list<strand> postponed;   // scripts that start when it is over
};

/// The skips that have been asked for and those under way, and which has to wait for which. It relies on
/// skips ending in the reverse order of their starts.
class skip_requests {
public:
    /// Marks a skip as under way while it lives.
    class running {
    public:
        running(skip_requests& all, skip_request& request) noexcept;
        running(const running&) = delete;
        ~running();

        /// The scope's ticks are over, and only its postponed scripts are left to start.
        void stop_ticking() noexcept;

    private:
        friend skip_requests;

        skip_requests& all_;
        const skip_request& request_;
        running* outer_;
        std::uint64_t outer_horizon_;
        list<skip_request> afterwards_;
    };

    [[nodiscard]] bool any_deferred() const noexcept { return !deferred_.empty(); }

    /// The depth that a request would have now.
    [[nodiscard]] unsigned next_depth() const noexcept {
        return innermost_ ? innermost_->request_.depth + 1 : 0;
    }

    void defer(scope_state& target, std::uint64_t ticks);

    /// Moves the deferred requests to the end of `pending`, and takes out the first that can run now, if any.
    /// The caller keeps that list, so that the requests of one turn run one after the other and not nested.
    [[nodiscard]] std::unique_ptr<skip_request> take_next(list<skip_request>& pending) noexcept;

    /// The skip that has to be over before a script may start in that scope, if any.
    [[nodiscard]] skip_request* blocker_of(const scope_state& home) const noexcept {
        return waiting_ == 0 ? nullptr : find_blocker(home);
    }

    /// Whether a script has resumed since the skip's tick began.
    bool progressed = false;

private:
    [[nodiscard]] skip_request* find_blocker(const scope_state& home) const noexcept;

    list<skip_request> deferred_;
    running* innermost_ = nullptr;
    std::size_t waiting_ = 0;
    std::uint64_t serials_ = 0;
    std::uint64_t horizon_ = 0; // what happens now comes before the requests up to this one
};

} // namespace coframe::detail
