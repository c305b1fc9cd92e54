#include "../support/hints.hpp"

#include <coframe/detail/waits/event_state.hpp>

#include <utility>

namespace coframe::detail {
namespace {

/// What execution::kept holds. Branches share it, so it never changes.
struct kept_values final : counted {
    ref<event_state> source;
    ref<notified_value> first;
    const notified_value* end = nullptr;
};

} // namespace

notified_value::~notified_value() {
    // A chain may be a million long.
    while (next && !next->is_shared()) next = ref<notified_value>{std::move(next->next)};
}

template <class Prepare>
void event_state::wake_listeners(bool ignore_paused, Prepare prepare) noexcept {
    wake_batch woken;
    waiters_.take_each([&](source_waiter& listener) {
        if (ignore_paused && listener.is_paused()) {
            passed_over_.push_back(listener);
            listener.park();
        } else {
            prepare(listener);
            woken.add(listener);
        }
    });
}

void event_state::notify(const ref<counted>& value, bool ignore_paused) {
    const bool extends_chain = value && (collectors_ != 0 || !waiters_.empty());
    const ref<notified_value> new_end{extends_chain ? new notified_value : nullptr};
    subscriptions_.for_each([](mailbox& box) { box.make_room(); });
    subscriptions_.for_each([&](mailbox& box) { box.push(value); });
    in_lane_.wake_listeners();
    if (!extends_chain) return wake_listeners(ignore_paused, [](source_waiter&) {});

    if (chain_end_) {
        chain_end_->value = value;
        chain_end_->next = new_end;
    }
    const ref<notified_value> old_end = std::exchange(chain_end_, new_end);
    wake_listeners(ignore_paused, [&](source_waiter& next) {
        auto& listener = static_cast<value_waiter&>(next);
        listener.value_ = value;
        listener.later_ = new_end;
        listener.start_collecting(ignore_paused);
    });
    if (collectors_ == 0) chain_end_ = {};
}

void event_state::orphan() noexcept {
    in_lane_.evict_listeners();
    wait_source::orphan();
    abandon_each(passed_over_);
    while (mailbox* box = subscriptions_.front()) box->orphan();
}

bool event_waiter::listen(promise_base& caller) {
    event_state& state = source<event_state>();
    if (any_world_exists()) [[unlikely]]
        return listen_among_worlds(caller);
    return (!state.is_orphaned() && listens_in_lane(caller, state.in_lane_)) || await_wake(caller);
}

/// This is apart so that a program with no world saves no registers.
COFRAME_APART bool event_waiter::listen_among_worlds(promise_base& caller) {
    event_state& state = source<event_state>();
    require_same_side(&state, "a signal");
    return (!state.is_orphaned() && listens_in_lane(caller, state.in_lane_)) || await_wake(caller);
}

void event_waiter::rejoin() noexcept {
    source<event_state>().waiters_.push_back(*this);
}

bool value_waiter::suspend(promise_base& caller) {
    const auto* kept = static_cast<const kept_values*>(caller.runtime->kept.get());
    if (!kept || kept->source.get() != &source<event_state>()) return await_wake(caller);
    if (!begin(caller)) return true;
    value_ = kept->first->value;
    later_ = kept->first->next;
    later_end_ = kept->end;
    return false;
}

waiter::verdict value_waiter::poll() {
    if (is_collecting_) stop_collecting();
    return waiter::poll();
}

bool value_waiter::step_aside() noexcept {
    if (is_collecting_) stop_collecting();
    if (ignores_pauses_) later_end_ = later_.get();
    return false;
}

void value_waiter::start_collecting(bool ignores_pauses) noexcept {
    is_collecting_ = true;
    ignores_pauses_ = ignores_pauses;
    ++source<event_state>().collectors_;
}

void value_waiter::stop_collecting() noexcept {
    event_state& state = source<event_state>();
    is_collecting_ = false;
    later_end_ = state.chain_end_.get();
    if (later_.get() == later_end_) later_ = {};
    if (--state.collectors_ == 0) state.chain_end_ = {};
}

void value_waiter::keep_for_strand() const {
    COFRAME_ASSERT(!is_collecting_);
    if (later_.get() == later_end_) return leave_kept({});
    auto* kept = new kept_values;
    kept->source = ref<event_state>{&source<event_state>()};
    kept->first = later_;
    kept->end = later_end_;
    leave_kept(ref<counted>{kept});
}

std::vector<counted*> value_waiter::later_values() const {
    const notified_value* const end = is_collecting_ ? source<event_state>().chain_end_.get() : later_end_;
    std::vector<counted*> values;
    for (const notified_value* later = later_.get(); later && later != end; later = later->next.get())
        values.push_back(later->value.get());
    return values;
}

void value_waiter::wake_with(std::span<const ref<counted>> values, bool collects, bool ignores_pauses) {
    COFRAME_ASSERT(!values.empty() && !value_);
    event_state& state = source<event_state>();
    const ref<notified_value> end{collects && state.chain_end_ ? state.chain_end_.get() : new notified_value};
    ref<notified_value> first = end;
    for (std::size_t i = values.size(); --i != 0;) {
        const ref<notified_value> earlier{new notified_value};
        earlier->value = values[i];
        earlier->next = std::exchange(first, earlier);
    }
    value_ = values.front();
    later_ = first;
    later_end_ = end.get();
    ignores_pauses_ = ignores_pauses;
    if (collects) {
        state.chain_end_ = end;
        start_collecting(ignores_pauses);
    }
    wake();
}

} // namespace coframe::detail
