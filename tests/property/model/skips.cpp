// Ticks for one scope alone.

#include "model.hpp"

#include <algorithm>
#include <utility>

namespace property::model {

skipped world::ask_for_skip(const skip_request& request) {
    if (request.target->closed) return skipped::done;
    if (depth_ == 0) return skip(request, false);
    if (!request.target->is_skipped) deferred_skips_.push_back(&requests_.emplace_back(request));
    return skipped::deferred;
}

skipped world::skip(const skip_request& request, bool finish_tick) {
    scope& target = *request.target;
    if (!has_work(target)) return skipped::done;
    if (skipping_) reached.insert("a skip inside a skip");
    scope* const outer = std::exchange(skipping_, &target);
    target.is_skipped = true;
    share_out_all();

    const auto will_wake = [&](const strand* runner) {
        const scope* home = runner->owner->home;
        return is_timed(runner->now) && !runner->now.ready && takes_part(home) && !is_paused(home) &&
               step_of(home) > 0;
    };
    if (finish_tick) run_ready();
    skipped result = skipped::limit;
    for (std::size_t ticks = 0; ticks < request.limit && result == skipped::limit && has_work(target);
         ++ticks) {
        resumed_ = false;
        tick(one_frame);
        if (!resumed_ && std::ranges::none_of(strands(), will_wake)) result = skipped::blocked;
    }

    target.is_skipped = false;
    skipping_ = outer;
    resumed_ = true;
    std::ranges::copy(std::exchange(target.afterwards, {}), std::back_inserter(deferred_skips_));
    return has_work(target) ? result : skipped::done;
}

void world::run_deferred_skips(bool finish_tick) {
    for (std::vector<skip_request*> pending;;) {
        std::ranges::copy(std::exchange(deferred_skips_, {}), std::back_inserter(pending));
        if (pending.empty()) return;
        skip_request& next = *pending.front();
        pending.erase(pending.begin());
        const auto is_in_the_way = [&](const scope& each) {
            return each.is_skipped && is_within(&each, next.target);
        };
        if (std::ranges::any_of(all_scopes_, is_in_the_way)) {
            skipping_->afterwards.push_back(&next);
            continue;
        }
        next.has_begun = true;
        const std::size_t outer_horizon = std::exchange(horizon_, requests_.size());
        skip(next, finish_tick);
        for (script* follower : next.followers) {
            follower->follows_skip = false;
            if (follower->status == state::running && may_start(*follower)) start_now(*follower);
        }
        horizon_ = outer_horizon;
    }
}

/// A script comes after the skips of its scope that were asked for before it, as it would from the host. One
/// that is spawned into a skip under way is part of that.
void world::follow_pending_skip(script& made) {
    for (std::size_t i = requests_.size(); i-- > horizon_ && !made.follows_skip;) {
        skip_request& request = requests_[i];
        if (request.has_begun || !is_within(made.home, request.target)) continue;
        if (is_within(skip_of(made.home), request.target)) continue;
        reached.insert("a spawn after a pending skip");
        made.follows_skip = true;
        request.followers.push_back(&made);
    }
}

bool world::has_work(const scope& target) const {
    return std::ranges::any_of(live_in(target), [](const script* each) { return !each->follows_skip; });
}

/// At the end of a call. If it was the host's, the scheduler has control for the last time.
void world::return_to_caller() {
    if (depth_ != 0) return;
    run_deferred_skips(false);
    if (!wants_flush_) return;
    reached.insert("a flush at the end of the host's call");
    run_ready();
}

/// The innermost scope around `home` that is being skipped.
const scope* world::skip_of(const scope* home) {
    return !home || home->is_skipped ? home : skip_of(home->parent);
}

} // namespace property::model
