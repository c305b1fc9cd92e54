#include "../format/limits.hpp"
#include "../records/journal_state.hpp"

#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/scheduler/strand_queries.hpp>
#include <coframe/journal.hpp>

// A step's way from arriving to ending. What it awaits on that way is in step_waits.cpp.

namespace coframe::detail {
namespace {

struct lent_journal final : loan {
    journal progress;
};

} // namespace

step_request::step_request(std::shared_ptr<journal_state> in, std::string_view label, step_kind what)
    : book(std::move(in)), name(label), kind(what) {
    if (!size_as_json(name)) bad_value("the name of step '" + excerpt(name) + "' is not UTF-8");
}

journal_run& journal_step::run() const noexcept {
    return *request_.book->run;
}

std::uint64_t journal_step::arm_number() const noexcept {
    return arm_.number_from(request_.book->base);
}

journal_step::~journal_step() {
    if (!has_arrived_) return;
    if (place_ != place::outside) queue_->leave(*this);
    run().close(*this);
    --request_.book->steps_here;
    if (record_) leave_record();
    if (lent_) end_loan(waiting(), std::move(lent_));
}

/// For a step that is destroyed before it ends.
void journal_step::leave_record() noexcept {
    journal_state& book = *request_.book;
    // An inner journal goes with the step around it, so it need only outlast a callee that is cancelled.
    const bool is_stopped = is_cancelled_whole(waiting()) || (book.level() > 1 && is_cancelled(waiting()));
    const bool is_dropped = is_abandoning(waiting());
    if (!record_->reached) {
        const bool as_saved =
            record_->finished && (record_->abandoned ? is_dropped : book.is_stale(*record_));
        if (!as_saved || is_stopped) return book.give_back(*record_);
        take_up();
        return close();
    }
    record_->running = nullptr;
    if (is_stopped) {
        note_time_left();
        return book.set_aside(*record_);
    }
    // If no step has finished since it began, its race was not won by one, and a replay cannot follow that.
    if (!is_dropped && book.last_finish < record_->moment) return book.forget(*record_);
    record_->lost = !is_dropped;
    record_->abandoned = is_dropped;
    record_->result.reset();
    record_->error.reset();
    record_->credit = {};
    record_->asset = {};
    record_->drop_work();
    close();
}

bool journal_step::suspend(promise_base& caller) {
    refuse_inside_world("a journal");
    run().permit_wait();
    if (!begin(caller)) return true;
    run().enter(waiting());
    is_restartable_ = request_.kind == step_kind::restartable;
    journal_step* outer = run().step_around(&waiting());
    const bool is_inside_restartable = outer && outer->is_restartable_;
    if (outer && outer->is_around(*request_.book)) {
        run().check_inner_step(*outer);
        request_.book = outer->inner_book();
        is_restartable_ = is_restartable_ || is_inside_restartable;
    }
    journal_state& book = *request_.book;
    arm_ = arm{waiting()};
    has_arrived_ = true;
    ++book.steps_here;
    book.forget_stopped();
    credit_ = waiting().time();
    record_ = book.claim(request_, arm_number());
    // In a branch, a patch waits like any step: its arm may be one that never started, and must neither win
    // now nor take another arm's record.
    const bool is_prompt_patch =
        request_.kind == step_kind::patched && (arm_ == arm{} || !book.is_behind_save());
    if (!record_ && is_prompt_patch) record_ = book.claim_anywhere(request_, arm_number());
    stamp_ = book.loop.arrive(request_, waiting(), arm_, record_);

    if (!record_ && book.starts_late) {
        run().queue().settle_later(*this);
        return block();
    }
    const bool is_free = is_inside_restartable || is_prompt_patch;
    if (!record_ && (is_free || !book.has_something_to_replay())) return false;
    run().queue().hold(*this);
    run().note_held();
    return block();
}

bool journal_step::take_up_as_ready() {
    if (!record_ || record_->finished || record_->kind != request_.kind) return false;
    const step_progress* timed = progress();
    if (record_->resumes != resumption::done && !(timed && timed->total && timed->left.is_used_up()))
        return false;
    take_up();
    return true;
}

bool journal_step::resume() {
    if (place_ != place::outside) {
        lag_ = queue_->lag_of(waiting());
        queue_->leave(*this);
    }
    set_credit(waiting(), credit_);
    if (record_) {
        check_kind();
        if (record_->finished || record_->resumes == resumption::done) return true;
        is_resumed_ = true;
    } else if (request_.kind == step_kind::patched) {
        const bool is_new = is_restartable_ || !request_.book->is_behind_save();
        take_up();
        record_->result.emplace(is_new);
        return true;
    }
    // A timed step is taken up by plan(), so that a tween that cannot read its ends leaves the record alone.
    if (is_timed(request_.kind)) return false;
    take_up();
    if (is_resumed_) set_credit(waiting(), record_->credit);
    return false;
}

void journal_step::check_kind() const {
    // A step may be made restartable, or the reverse, after it has been saved.
    const auto plain = [](step_kind kind) { return kind == step_kind::restartable ? step_kind::step : kind; };
    if (plain(record_->kind) == plain(request_.kind)) return;
    throw journal_error("coframe: step '" + excerpt(request_.name) + "' is of kind '" +
                        detail::name_of(record_->kind) + "' in the save, and of kind '" +
                        detail::name_of(request_.kind) + "' in the script");
}

void journal_step::take_up() {
    if (record_ && record_->reached) return;
    const bool was_recorded = record_ != nullptr;
    record_ = &request_.book->reach(record_, request_, rate_of(waiting()));
    request_.book->loop.add(*record_, arm_, stamp_);
    record_->arm_number = arm_number();
    record_->running = this;
    if (!record_->lost) record_->kind = request_.kind;
    if (was_recorded)
        forgive_waits(waiting()); // a save has only so many records
    else if (!is_timed(request_.kind))
        record_->credit = credit_;
}

const nlohmann::json* journal_step::recorded_result(bool expected) {
    if (record_->error) {
        const std::exception_ptr error = run().errors().remake(*record_->error);
        end_replay();
        std::rethrow_exception(error);
    }
    if (record_->result.has_value() != expected)
        refuse_to_read(name_of("result"), expected ? "the save has none" : "the script's step has none");
    return expected ? &*record_->result : nullptr;
}

void journal_step::end_replay() {
    take_up();
    if (record_->resumes == resumption::done) {
        record_->credit = {};
        record_->drop_work();
        run().note_finish();
    }
    set_credit(waiting(), record_->credit);
    close();
}

const nlohmann::json* journal_step::attach(step_asset& asset) noexcept {
    record_->asset = ref<step_asset>{&asset};
    return record_->asset_state ? &*record_->asset_state : nullptr;
}

void journal_step::open() {
    if (!is_timed(request_.kind)) run().open(*this);
}

bool journal_step::is_around(const journal_state& book) const noexcept {
    return request_.book->level() >= book.level() || record_->inner.get() == &book;
}

void journal_step::begin_effect() noexcept {
    run().begin_effect();
}

const std::shared_ptr<journal_state>& journal_step::inner_book() {
    if (!record_->inner) {
        if (request_.book->is_deepest())
            past_limit("journals are nested more than 256 levels deep, at step '" + excerpt(name()) + "'");
        record_->inner = request_.book->make_inner();
    }
    record_->inner->base = arm_;
    return record_->inner;
}

journal& journal_step::lend_journal() {
    COFRAME_ASSERT(!lent_);
    prepare_loan(waiting());
    lent_ = std::make_unique<lent_journal>();
    return static_cast<lent_journal&>(*lent_).progress;
}

void journal_step::finish(std::optional<nlohmann::json> result) noexcept {
    leave_shortcut(waiting());
    record_->result = std::move(result);
    record_->error.reset();
    record_->abandoned = false;
    record_->credit = waiting().time();
    record_->drop_work();
    run().note_finish();
    close();
}

std::exception_ptr journal_step::fail(const std::exception_ptr& error) {
    if (!record_ || !record_->reached) return nullptr;
    auto saved = std::make_unique<saved_error>(run().errors().describe(error));
    // In a whole game a script meets the same exception on first play as in a replay.
    const std::exception_ptr remade = run().game() ? run().errors().remake(*saved) : nullptr;
    step_record& record = *record_;
    finish(std::nullopt);
    record.error = std::move(saved);
    return remade && !error_types::is_plain(error, remade) ? remade : nullptr;
}

void journal_step::close() noexcept {
    settling_.unlink();
    record_->finished = true;
    record_->moment = run().next_moment();
    if (!record_->lost) request_.book->last_finish = record_->moment;
    std::exchange(record_, nullptr)->running = nullptr;
}

} // namespace coframe::detail
