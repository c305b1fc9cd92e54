#include <coframe/detail/waits/wait_queue_state.hpp>

namespace coframe::detail {

labelled_wait* wait_queue_state::take_next() noexcept {
    ticket_waiter* next = order_.first_after_paused();
    if (!next) next = order_.first_paused();
    COFRAME_ASSERT((next != nullptr) == (size_ != 0));
    if (!next) return nullptr;

    auto& taken = static_cast<labelled_wait&>(*next);
    taken.step_out();
    taken.standing_ = labelled_wait::standing::outside;
    --size_;
    return &taken;
}

bool wait_queue_state::wake_one() noexcept {
    labelled_wait* next = take_next();
    if (!next) return false;
    next->standing_ = labelled_wait::standing::chosen;
    next->wake();
    return true;
}

void wait_queue_state::wake_all() noexcept {
    while (labelled_wait* next = take_next()) next->wake();
}

void wait_queue_state::orphan() noexcept {
    mark_orphaned();
    while (labelled_wait* next = take_next()) next->abandon();
}

labelled_wait::labelled_wait(wait_queue_state& queue, std::string_view label)
    : ticket_waiter(queue), label_(label.empty() ? 0 : label.size() + 1) {
    label.copy(label_.begin(), label.size());
}

labelled_wait::labelled_wait(const labelled_wait& other)
    : labelled_wait(other.source<wait_queue_state>(), other.label_.size() != 0 ? other.kind() : "") {}

labelled_wait::~labelled_wait() {
    if (standing_ == standing::queued) --source<wait_queue_state>().size_;
    if (standing_ == standing::chosen) source<wait_queue_state>().wake_one();
}

bool labelled_wait::suspend(promise_base& caller) {
    if (!begin(caller)) return true;
    auto& queue = source<wait_queue_state>();
    if (queue.is_orphaned()) return block_for_ever();
    standing_ = standing::queued;
    ++queue.size_;
    return queue_up();
}

const char* labelled_wait::kind() const noexcept {
    return label_.size() != 0 ? label_.begin() : "wait_queue";
}

} // namespace coframe::detail
