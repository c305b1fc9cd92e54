#include <coframe/detail/waits/mailbox.hpp>

#include <coframe/detail/scheduler/recorder.hpp>

#include <utility>

namespace coframe::detail {

void mailbox::push(ref<counted> item) noexcept {
    parcels_.push(std::move(item));
    serve();
}

void mailbox::close() noexcept {
    closed_ = true;
    serve();
}

void mailbox::reset() noexcept {
    closed_ = false;
    while (size() != 0) static_cast<void>(pop());
}

void mailbox::orphan() noexcept {
    link<>::unlink();
    fair_queue::orphan();
}

fair_queue::outlook mailbox::prospects() const noexcept {
    if (size() != 0) return outlook::open;
    return closed_ ? outlook::finished : fair_queue::prospects();
}

void mailbox_waiter::pass_value(ref<counted> item) {
    const ref<mailbox> own{new mailbox};
    own->make_room();
    own->push(std::move(item));
    redirect(*own);
    pass();
}

void tell_of_subscription(mailbox& box, void (*carry)(value_port&)) {
    if (strand* runner = recorded_strand()) recorder_of(*runner)->on_subscribe(*runner, box, carry);
}

} // namespace coframe::detail
