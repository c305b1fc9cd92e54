#include "script.hpp"

#include <coframe/detail/scheduler/branch.hpp>

namespace coframe::detail {

void branch_queue::erase_sorted(branch& ready) noexcept {
    ready.queued_as_ == free_to_go ? free_.erase(ready) : behind_.erase(ready);
}

void branch_queue::hold_back(branch& late) noexcept {
    late.queued_as_ = behind_others;
    behind_.push(late);
}

void branch_queue::let_go(branch& early) noexcept {
    early.queued_as_ = free_to_go;
    free_.push(early);
    if (early.deadline() == for_ever) return;
    earliest_.push_back(early);
    for (strand* before = earliest_.before(early); before && is_over_before(early, as_branch(*before));
         before = earliest_.before(early))
        early.link_before(*before);
}

branch& branch_queue::sort() noexcept {
    while (strand* arrived = unsorted_.pop_front()) {
        branch& ready = as_branch(*arrived);
        if (ready.wait) ready.set_deadline(ready.wait->deadline());
        ready.deadline() == for_ever ? let_go(ready) : hold_back(ready);
    }
    if (behind_.empty()) return *free_.top();

    frame_time earliest = behind_.top()->deadline();
    if (strand* front = earliest_.front(); front && as_branch(*front).deadline() < earliest)
        earliest = as_branch(*front).deadline();
    const auto ties = [&](const branch& other) { return (other.deadline() - earliest).is_used_up(); };
    for (strand* last = earliest_.back(); last && !ties(as_branch(*last)); last = earliest_.back()) {
        erase(as_branch(*last));
        hold_back(as_branch(*last));
    }
    for (branch* next = behind_.top(); next && ties(*next); next = behind_.top()) {
        behind_.erase(*next);
        let_go(*next);
    }
    return *free_.top();
}

} // namespace coframe::detail
