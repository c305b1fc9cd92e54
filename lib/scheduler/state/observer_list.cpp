#include "observer_list.hpp"

#include <coframe/detail/memory/border.hpp>

namespace coframe::detail {

observer_seat::~observer_seat() {
    for (observer_list::walk* under_way = owner.walks_; under_way; under_way = under_way->outer)
        if (under_way->next == this) under_way->next = owner.seats_.after(*this);
}

void observer_list::add(observer& listener) {
    // Either list would show it, so the search ends with the shorter.
    const observer_seat* ours = seats_.front();
    for (const observer_seat* theirs = listener.seats_.front(); ours && theirs;
         ours = seats_.after(*ours), theirs = listener.seats_.after(*theirs))
        if (&ours->listener == &listener || &theirs->owner == this) return;

    auto* seat = new observer_seat{*this, listener, ++serials_};
    seats_.push_back(*seat);
    listener.seats_.push_back(*seat);
}

void observer_list::report_caught(failure_log& failures, std::uint64_t frame) noexcept {
    failures.report("observer", frame, std::current_exception());
}

void observer_list::dismiss() noexcept {
    while (const observer_seat* seat = seats_.front()) delete seat;
}

} // namespace coframe::detail

namespace coframe {

void observer::detach() noexcept {
    while (const detail::observer_seat* seat = seats_.front()) {
        detail::require_same_side_or_abort(seat, "an observer");
        delete seat;
    }
}

} // namespace coframe
