#include "journal_run.hpp"
#include "wait_step.hpp"

#include <coframe/detail/scheduler/countdown.hpp>
#include <coframe/detail/scheduler/strand_queries.hpp>

// The steps of a length and of next_frame. Neither has a waiter, so one that was ready in a save blocks on
// its step.

namespace coframe::detail {
namespace {

class length_step final : public wait_step {
public:
    explicit length_step(const wait_request& request) noexcept
        : wait_step(request), length_(request.length) {}

    [[nodiscard]] frame_time deadline() const noexcept override { return is_over_ ? end_ : for_ever; }

    void describe_state(record_state& now) const override {
        // A pause may delay its turn, but what it overshot was fixed in the tick in which it ended.
        if (!is_over_)
            now.timing->left = is_due(runner_) ? frame_time{} - runner_.time() : end_ - local_time(runner_);
    }

private:
    void replay(const record&, std::uint32_t) override {}

    bool start(promise_base& caller) override {
        if (!is_resumed_) {
            record_->timing = record_timing{length_, length_};
            end_ = local_time(runner_) + length_ - runner_.time();
            return sleep(*caller.runtime, length_);
        }
        const frame_time left = record_->timing->left;
        end_ = local_time(runner_) + left;
        set_credit(runner_, {});
        if (!left.is_used_up()) return sleep(*caller.runtime, left);
        is_over_ = true;
        settle_later();
        return waiter_access::block(*this, caller);
    }

    void finish() override {
        if (is_over_) set_credit(runner_, frame_time{} - record_->timing->left);
    }

    frame_time length_;
    frame_time end_;       // in its scope's time
    bool is_over_ = false; // it was in the save
};

class frame_step final : public wait_step {
public:
    explicit frame_step(const wait_request& request) noexcept : wait_step(request) {}

    void describe_state(record_state& now) const override {
        now.stage = is_unsettled() || is_due(runner_) ? record_stage::ready : record_stage::waiting;
    }

private:
    void give(tick_info tick) noexcept {
        execution& runtime = *runner_.leaf->runtime;
        runtime.frame_shift = tick.frame - runtime.frame;
        runtime.delta = tick.delta;
        record_->tick = tick;
        record_->result.reset();
    }

    void replay(const record& saved, std::uint32_t later) override {
        auto tick = read_value<tick_info>(**saved.result, role("result"));
        tick.frame -= later;
        leave_lane(runner_);
        give(tick);
    }

    bool start(promise_base& caller) override {
        if (is_resumed_ && !was(record_stage::waiting)) {
            settle_later();
            return waiter_access::block(*this, caller);
        }
        caller.runtime->reason = yield_reason::next_frame;
        return true;
    }

    void finish() override {
        give({runner_.leaf->runtime->frame + run_.context().frame_offset, runner_.scope->last_delta()});
    }
};

} // namespace

wait_step* make_time_step(const wait_request& request) {
    if (request.shape.kind == record_kind::wait) return new length_step{request};
    return new frame_step{request};
}

} // namespace coframe::detail
