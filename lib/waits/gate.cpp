#include <coframe/detail/waits/gate_state.hpp>

#include <coframe/detail/scheduler/recorder.hpp>

#include <utility>

namespace coframe::detail {

gate_claim::~gate_claim() {
    if (gate) gate->detach(*this);
}

void gate_state::make_semaphore(std::size_t count) noexcept {
    COFRAME_ASSERT(is_open() && !order_.first());
    slots_ = count;
    kind_ = "semaphore";
}

std::vector<std::string> gate_state::holders(std::size_t most) const {
    std::vector<std::string> reasons;
    for (const gate_claim* claim = holds_.front(); claim && reasons.size() < most;
         claim = holds_.after(*claim))
        reasons.emplace_back(claim->reason.view());
    return reasons;
}

void gate_state::describe(wait_details& details) const {
    // Each waiter has its own copy, so a full list would make a snapshot quadratic.
    constexpr std::size_t most_holders_shown = 32;
    details.holders = holders(most_holders_shown);
    details.holder_count = hold_count_;
}

std::size_t gate_state::supply() const noexcept {
    return slots_ > hold_count_ ? slots_ - hold_count_ : 0;
}

hold gate_state::block(std::string_view reason) {
    hold made = attach(*new gate_claim{reason});
    if (strand* runner = recorded_strand()) recorder_of(*runner)->on_hold(*runner, holds_.back());
    return made;
}

hold gate_state::try_block(std::string_view reason) {
    if (spare() != 0) return block(reason);
    if (strand* runner = recorded_strand()) recorder_of(*runner)->on_hold(*runner, nullptr);
    return {};
}

hold gate_state::attach(gate_claim& claim) noexcept {
    claim.gate = ref<gate_state>{this};
    holds_.push_back(claim);
    ++hold_count_;
    return hold{ref<counted>{&claim}};
}

void gate_state::detach(gate_claim& claim) noexcept {
    require_same_side_or_abort(this, "a hold");
    claim.link<>::unlink();
    --hold_count_;
    COFRAME_ASSERT(is_open() == holds_.empty());
    if (is_open()) wake_each(watchers_);
    serve();
}

void gate_state::orphan() noexcept {
    fair_queue::orphan();
    abandon_each(watchers_);
}

bool opened_wait::suspend(promise_base& caller) {
    if (!begin(caller)) return true;
    if (gate().is_orphaned()) return block_for_ever();
    if (gate().is_open()) return false;
    gate().watchers_.push_back(*this);
    return block();
}

void opened_wait::watch_again() noexcept {
    if (gate().is_orphaned()) return abandon();
    gate().is_open() ? wake() : gate().watchers_.push_back(*this);
}

hold acquire_wait::resume() {
    const ref<gate_claim> claim = std::move(hold_);
    hold turn = gate().attach(*claim);
    give_up_claim();
    return turn;
}

} // namespace coframe::detail
