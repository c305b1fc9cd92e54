#include "skip_requests.hpp"

#include <utility>

namespace coframe::detail {

skip_requests::running::running(skip_requests& all, skip_request& request) noexcept
    : all_(all), request_(request), outer_(std::exchange(all.innermost_, this)),
      outer_horizon_(std::exchange(all.horizon_, all.serials_)) {}

void skip_requests::running::stop_ticking() noexcept {
    COFRAME_ASSERT(all_.innermost_ == this);
    all_.innermost_ = outer_;
    all_.deferred_.splice(afterwards_);
}

skip_requests::running::~running() {
    COFRAME_ASSERT(all_.innermost_ == outer_);
    all_.horizon_ = outer_horizon_;
}

void skip_requests::defer(scope_state& target, std::uint64_t ticks) {
    auto* request = new skip_request;
    request->target = ref<scope_state>{&target};
    request->ticks = ticks;
    request->depth = next_depth();
    request->serial = ++serials_;
    target.last_skip_asked = request;
    deferred_.push_back(*request);
    ++waiting_;
}

std::unique_ptr<skip_request> skip_requests::take_next(list<skip_request>& pending) noexcept {
    pending.splice(deferred_);
    while (skip_request* next = pending.pop_front()) {
        // A scope's skip includes the scopes inside it, so it has to wait until theirs are over.
        const running* inside = innermost_;
        while (inside && !inside->request_.target->is_within(*next->target)) inside = inside->outer_;
        if (inside) {
            innermost_->afterwards_.push_back(*next);
            continue;
        }
        if (next->target->last_skip_asked == next) next->target->last_skip_asked = nullptr;
        --waiting_;
        return std::unique_ptr<skip_request>{next};
    }
    return nullptr;
}

skip_request* skip_requests::find_blocker(const scope_state& home) const noexcept {
    // What is spawned into a scope that is being skipped is part of that skip.
    skip_request* last = nullptr;
    for (const scope_state* around = &home; around && !around->skip_timeline; around = around->parent) {
        skip_request* asked = around->last_skip_asked;
        if (asked && asked->serial > (last ? last->serial : horizon_)) last = asked;
    }
    return last;
}

} // namespace coframe::detail
