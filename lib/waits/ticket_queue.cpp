#include <coframe/detail/waits/ticket_queue.hpp>

#include <functional>

namespace coframe::detail {

ticket_waiter* ticket_order::first() const noexcept {
    ticket_waiter* newcomer = newcomers_.front();
    ticket_waiter* other = others_.top();
    return other && (!newcomer || other->precedes(*newcomer)) ? other : newcomer;
}

ticket_waiter* ticket_order::first_after_paused() noexcept {
    const auto is_out_of_play = [](const ticket_waiter& wait) {
        const strand_status status = wait.waiting().status();
        return wait.is_paused() && (status == strand_status::blocked || status == strand_status::ended);
    };
    list<ticket_waiter> passed;
    ticket_waiter* next = first();
    for (; next && is_out_of_play(*next); next = first()) {
        next->move_to(nullptr);
        passed.push_back(*next);
    }
    if (passed.empty()) return next;

    // The addresses only bring a scope's waiters together. Each scope's stay in the order of their tickets.
    passed.sort([](const ticket_waiter& a, const ticket_waiter& b) {
        return std::less<>{}(a.waiting().scope, b.waiting().scope);
    });
    ticket_waiter* leader = nullptr;
    while (ticket_waiter* wait = passed.pop_front()) {
        if (leader && leader->try_to_lead(*wait)) continue;
        leader = wait;
        leader->join_paused(*this);
        leader->park();
    }
    return next;
}

bool ticket_waiter::try_to_lead(ticket_waiter& next) noexcept {
    // A strand that has been withdrawn cannot be parked, and so would not hear that the pause is over.
    if (waiting().scope != next.waiting().scope || waiting().status() != strand_status::blocked) return false;
    if (!followers_.empty() && !followers_.back()->precedes(next)) return false;
    followers_.push_back(next);
    followers_.splice(next.followers_);
    return true;
}

void ticket_waiter::rejoin() noexcept {
    join(source<ticket_queue>().order_);
}

bool ticket_waiter::step_out() noexcept {
    unlink();
    move_to(nullptr);
    ticket_waiter* heir = followers_.pop_front();
    if (!heir) return false;
    heir->followers_.splice(followers_);
    heir->join(*order_);
    return true;
}

bool ticket_waiter::queue_up() noexcept {
    take_ticket();
    order_ = &source<ticket_queue>().order_;
    order_->newcomers_.push_back(*this);
    return block();
}

void ticket_waiter::join(ticket_order& order) noexcept {
    COFRAME_ASSERT(ticket_ != 0);
    unlink();
    order_ = &order;
    move_to(&order.others_);
}

void ticket_waiter::join_paused(ticket_order& order) noexcept {
    unlink();
    order_ = &order;
    move_to(&order.paused_);
}

void ticket_waiter::move_to(heap<ticket_waiter>* next) noexcept {
    if (heap_) heap_->erase(*this);
    heap_ = next;
    if (heap_) heap_->push(*this);
}

} // namespace coframe::detail
