#include "step.hpp"

#include "../format/limits.hpp"
#include "journal_run.hpp"

#include <coframe/detail/scheduler/countdown.hpp>
#include <coframe/detail/scheduler/strand_queries.hpp>

#include <functional>
#include <tuple>

namespace coframe::detail {

journal_step::journal_step(journal_run& run, strand& runner, record_track& track, record_kind what,
                           const mark_label* label) noexcept
    : run_(run), runner_(runner), track_(track), label_(label), kind_(what), credit_(runner.time()) {
    if (kind_ != record_kind::call) ++owner().steps_here;
    if (!owner().loop.has_begun()) return;
    site_ = site_of(runner, owner().loop.frame);
    site_.hash = mixed(site_.hash,
                       label ? std::hash<std::string_view>{}(label->name) : static_cast<std::size_t>(what));
}

journal_step::~journal_step() {
    COFRAME_ASSERT(!record_ && place_ == place::outside);
    if (kind_ != record_kind::call) --owner().steps_here;
    if (owner().steps_beaten != 0) run_.context().queue.look_at_losers(runner_);
}

bool journal_step::precedes(const journal_step& other) const noexcept {
    const auto key = [](const replay_rank& rank) { return std::tie(rank.group, rank.moment, rank.arrival); };
    return key(rank_) < key(other.rank_);
}

void journal_step::note_code_begin() const noexcept {
    if (code_listener* listener = run_.context().listener)
        listener->on_code_begin(runner_, place_of(runner_));
}

void journal_step::claim_named() {
    if (!owner().loaded) return;
    const bool may_be_length = kind_ == record_kind::wait || is_step(kind_);
    if (may_be_length && run_.is_catching_up()) record_ = owner().reclaim_lent(track_, label_->name);
    if (!record_) record_ = owner().loaded->claim_named(track_, label_->name, kind_ == record_kind::patched);
}

void journal_step::claim_at_once() {
    claim_named();
    loaded_records* const loaded = owner().loaded.get();
    if (!loaded) return;
    if (kind_ == record_kind::subscribe && may_never_have_begun()) {
        // It has no turn to wait for, so it must leave a later step's record alone.
        const bool is_outside =
            record_ && !loaded->by_branch.empty() && record_->queue == owner().root.loaded.get();
        if (record_ && (record_->kind != kind_ || is_outside))
            loaded->give_back(*std::exchange(record_, nullptr));
        return;
    }
    if (!record_) record_ = loaded->claim_anywhere(track_, name(), false);
    if (record_ && record_->stage > record_stage::finished) owner().forget(*std::exchange(record_, nullptr));
    if (!record_ && run_.is_catching_up()) run_.note_new_step(track_, name());
}

bool journal_step::must_be_held() const noexcept {
    return record_ ? !record_->is_prompt : run_.expects_record(owner());
}

bool journal_step::hold(promise_base& caller) noexcept {
    if (!begin(caller)) return true;
    is_held_ = true;
    is_unrecorded_ = !record_ && !is_passing_;
    if (is_unrecorded_) ++run_.unrecorded_steps;
    run_.context().queue.hold(*this);
    return block();
}

void journal_step::go_on() noexcept {
    is_held_ = false;
    if (place_ != place::outside) run_.context().queue.leave(*this);
    if (std::exchange(is_unrecorded_, false)) --run_.unrecorded_steps;
    set_credit(runner_, credit_);
}

replay_rank journal_step::rank() const noexcept {
    using phase = replay_rank::phase;
    if (record_->has_ended())
        return {phase::replayed,
                record_->count > 1 && record_->first_moment != 0 ? record_->first_moment : record_->moment};
    if (record_->stage == record_stage::restarts) return {phase::restarted, record_->moment};
    if (record_->timing) return {phase::reentered, UINT64_MAX};
    return {record_->inner ? phase::replayed : phase::reentered, record_->moment};
}

bool journal_step::has_lost() const noexcept {
    return record_ ? record_->stage == record_stage::lost : track_.doomed_calls != 0;
}

void journal_step::release() noexcept {
    record_ && record_->stage == record_stage::abandoned ? abandon() : wake();
}

void journal_step::settle_later() noexcept {
    run_.context().queue.settle_later(*this);
}

void journal_step::refuse_kind() const {
    const auto shown = [](record_kind kind) {
        return name_of(kind == record_kind::once ? record_kind::step : kind);
    };
    throw journal_error("coframe: step '" + excerpt(name()) + "' is of kind '" + shown(record_->kind) +
                        "' in the save, and of kind '" + shown(kind_) + "' in the script");
}

void journal_step::take_up() {
    if (record_ && record_->place == record::standing::reached) return;
    if (record_) {
        loaded_moment_ = record_->moment;
        owner().reach(track_, *record_, run_.is_catching_up());
        if (record_->is_unnamed_answer()) run_.note_unverified(*record_);
        run_.note_on_path();
        forgive_waits(runner_); // a save has only so many records
    } else {
        std::optional<pooled_string> own_name;
        if (label_) own_name.emplace(label_->name);
        record_ = &owner().append(track_, kind_);
        record_->credit = credit_;
        record_->name = std::move(own_name);
        if (label_) owner().note_name();
    }
    record_->site = site_;
    record_->moment = run_.next_moment();
    record_->first_moment = 0;
    record_->running = this;
    run_.note_size(owner(), runner_);
}

void journal_step::close(record_stage how) noexcept {
    if (place_ != place::outside) run_.context().queue.leave(*this);
    record& one = *std::exchange(record_, nullptr);
    if (one.inner && one.inner->sets_outer_local && one.inner->mode == tree_mode::exact &&
        !is_starting(runner_))
        return owner().leave_unfolded(one, credit_);
    const bool was_answer = one.is_unnamed_answer();
    if (one.inner) run_.note_orphans(*one.inner);
    if (!one.has_ended()) one.details = std::move(final_details_);
    one.become(how);
    // A replay does not repeat the effect that cancelled a callee, so the record has to stop that.
    if (script* callee = how == record_stage::finished ? callee_with(runner_) : nullptr) {
        if (one.cancels_callee) cancel_callee(*callee);
        one.cancels_callee = is_condemned(*callee);
    }
    if (one.kind == record_kind::call && one.start == callee_start::late) one.first_moment = one.moment;
    if (!one.asset) one.asset_state.reset();
    if (!was_answer && one.is_unnamed_answer()) owner().note_answer();
    one.running = nullptr;
    one.moment = run_.next_moment();
    one.is_prompt = how == record_stage::finished && !is_at_once_ && is_starting(runner_);
    // A loser may have lost before the strand around its race was suspended.
    one.is_held_in_replay = how == record_stage::finished && !one.is_prompt && !is_at_once_ &&
                            kind_ != record_kind::call && kind_ != record_kind::once;
    owner().note_end(one);
}

void journal_step::fail() {
    const std::exception_ptr error = std::current_exception();
    if (!is_cut_short()) std::rethrow_exception(error);
    leave_lane(runner_);
    const error_types& types = run_.context().errors;
    ref<saved_error> saved = types.describe(error);
    // A script meets the same exception on first play as in a replay.
    const std::exception_ptr remade = types.remake(*saved);
    record_->result.reset();
    record_->error = std::move(saved);
    record_->credit = runner_.time();
    close(record_stage::finished);
    std::rethrow_exception(error_types::is_plain(error, remade) ? error : remade);
}

void journal_step::close_as_loaded() {
    const std::exception_ptr error = record_->error ? run_.context().errors.remake(*record_->error) : nullptr;
    take_up();
    if (!record_->has_ended()) record_->credit = {}; // it has had its outcome while it was suspended
    if (!is_at_once_) set_credit(runner_, record_->credit);
    close(record_stage::finished);
    if (error) std::rethrow_exception(error);
}

bool journal_step::is_cut_short() const noexcept {
    return record_ && record_->place == record::standing::reached && !record_->has_ended();
}

void journal_step::leave() noexcept {
    if (place_ != place::outside) run_.context().queue.leave(*this);
    if (std::exchange(is_unrecorded_, false)) --run_.unrecorded_steps;
    const record_stage how = is_abandoning(runner_) ? record_stage::abandoned : record_stage::lost;
    if (record_ && record_->place == record::standing::reached)
        return close(record_->has_ended() ? record_->stage : how);
    if (!record_ && !is_held_) return;

    const bool goes_on = !is_cancelled_whole(runner_);
    const bool is_of_later_run = record_ && record_->stage == record_stage::abandoned &&
                                 how == record_stage::lost && may_never_have_begun();
    if (record_ && (record_->stage <= record_stage::finished || !goes_on || is_of_later_run)) {
        // A flat tree has no record of some losers, and those take a later step's for a while.
        if (!owner().loaded->is_flat) run_.note_new_step(track_, name());
        owner().loaded->give_back(*std::exchange(record_, nullptr));
    }
    // A loser that had no record gets one, or the next load would take it for a new step.
    if (!goes_on || exception_from([&] { take_up(); })) return;
    if (!record_->has_ended() && kind_ == record_kind::call) record_->start = callee_start::never;
    close(record_->has_ended() ? record_->stage : how);
}

void journal_step::attach(record_asset& asset) noexcept {
    record_->asset = ref<record_asset>{&asset};
    owner().note_asset(*record_);
}

} // namespace coframe::detail
