#include "assets.hpp"
#include "journal_run.hpp"
#include "wait_step.hpp"

#include <coframe/detail/scheduler/call_wait.hpp>

namespace coframe::detail {
namespace {

/// The step of a scope::run. The callee writes on its caller's track, so a replay runs it again, and this
/// record says only when it started, and when and how the caller went on.
class call_step final : public wait_step {
public:
    explicit call_step(const wait_request& request) noexcept : wait_step(request) {}

    ~call_step() override {
        end_doom();
        if (is_cut_short()) note_start(*record_);
    }

    void describe_state(record_state& now) const override {
        now.details = {};
        note_start(now);
        const callee_view callee = view_of(call().target());
        const bool is_gone =
            callee.state == script_state::cancelled || callee.state == script_state::abandoned;
        now.stage = is_gone ? record_stage::doomed : record_stage::waiting;
        if (!callee.home || view_of(*callee.home).phase == 0) return;
        now.details = nlohmann::json::object();
        now.details.put("phase", nlohmann::json(view_of(*callee.home).phase));
    }

    [[nodiscard]] bool needs_asset() const noexcept override {
        return view_of(call().target()).home != nullptr;
    }

private:
    [[nodiscard]] call_wait& call() const noexcept { return static_cast<call_wait&>(*wait_); }
    [[nodiscard]] bool can_throw() const noexcept override { return true; }
    [[nodiscard]] bool runs_again() const noexcept override { return !record_->error; }
    [[nodiscard]] bool has_entered() const noexcept {
        return record_ && record_->place == record::standing::reached;
    }

    void note_start(record_state& now) const noexcept {
        if (!view_of(call().target()).has_started)
            now.start = callee_start::never;
        else if (now.start == callee_start::never)
            now.start = callee_start::late;
    }

    /// A callee that is still running takes its place among the scripts when it did before. One that has
    /// ended starts at once if it did before, since the branches to the right may have ended the race as they
    /// began.
    [[nodiscard]] bool needs_turn() override {
        if (!record_ || record_->error) return must_be_held();
        return !record_->has_ended() || record_->start != callee_start::at_once;
    }

    [[nodiscard]] bool has_lost() const noexcept override {
        return wait_step::has_lost() && (!record_ || record_->start == callee_start::never);
    }

    [[nodiscard]] replay_rank rank() const noexcept override {
        const bool began_earlier = record_->has_ended() && record_->start == callee_start::late;
        return {replay_rank::phase::replayed, began_earlier ? record_->first_moment : record_->moment};
    }

    void replay(const record&, std::uint32_t) override { waiter_access::place_on(*wait_, runner_); }

    bool start(promise_base& caller) override {
        waiter_access::place_on(*wait_, runner_);
        const record_stage saved = is_resumed_ ? record_->stage : record_stage::waiting;
        is_doomed_ = saved == record_stage::abandoned || saved == record_stage::doomed;
        if (is_doomed_) ++track_.doomed_calls;
        returns_ = saved == record_stage::finished || saved == record_stage::abandoned;
        const bool had_started =
            is_resumed_ ? record_->start != callee_start::never : run_.expects_record(owner());
        if (had_started) call().ignore_pause();
        record_->become(record_stage::waiting);
        record_->is_prompt = false;

        const bool ended_later = returns_ && record_->start == callee_start::late;
        const bool is_running = wait_->start_wait(caller);
        // A callee that started late had kept its caller waiting, even if it needed only one turn.
        const bool suspends = is_running || (ended_later && waiter_access::block(*this, caller));
        const callee_view callee = view_of(call().target());
        if (!callee.has_started) record_->start = callee_start::never;
        if (callee.home) attach(*new scope_asset{*callee.home});
        if (suspends && (returns_ || is_doomed_))
            run_.context().queue.hold_at(
                *this, {replay_rank::phase::replayed, returns_ ? loaded_moment_ : UINT64_MAX});
        return suspends;
    }

    /// The second time, its record says that the callee has ended by now, or has been cancelled.
    void release() noexcept override {
        if (!has_entered())
            return record_ && record_->start == callee_start::never ? wait_step::release() : wake();
        if (end_doom()) cancel_callee(call().target());
        if (runner_.wait == this) wake();
    }

    [[nodiscard]] bool takes_turn_when_released() const noexcept override {
        return !has_entered() || returns_;
    }

    bool end_doom() noexcept {
        if (is_doomed_) --track_.doomed_calls;
        return std::exchange(is_doomed_, false);
    }

    void finish() override { note_start(*record_); }

    bool is_doomed_ = false;
    bool returns_ = false; // the caller had gone on in the game that was saved
};

} // namespace

wait_step* make_call_step(const wait_request& request) {
    return new call_step{request};
}

} // namespace coframe::detail
