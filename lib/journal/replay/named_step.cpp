#include "named_step.hpp"

#include "../format/limits.hpp"
#include "journal_run.hpp"

#include <coframe/detail/scheduler/countdown.hpp>

#include <functional>

namespace coframe::detail {

named_step* named_step::begin_in(strand& runner, const mark_label& label) {
    journal_run& run = journal_run::of(runner);
    if (run.is_in_callback(runner)) return nullptr;
    record_track& base = run.base_track_of(runner);
    record_tree& owner = *base.innermost->owner;
    owner.is_untouched = false;
    if (owner.mode == tree_mode::restartable) return nullptr;
    journal_run::admit_mark(owner);
    return new named_step{run, runner, base, label};
}

named_step::named_step(journal_run& run, strand& runner, record_track& base, const mark_label& label) noexcept
    : journal_step(run, runner, *base.innermost, label.kind, &label), base_(base) {}

named_step::~named_step() {
    end_work();
    leave();
    if (code_listener* listener = run_.context().listener; listener && effect_site_.file)
        listener->on_code_begin(runner_, effect_site_);
}

bool named_step::suspend(promise_base& caller) {
    frame_ = &caller;
    claim_named();
    // A patch in a branch of a flat tree waits like any step. Its branch may be one that never started, and
    // must neither win now nor take another's record.
    if (kind_ == record_kind::patched && !record_ && owner().loaded && !may_never_have_begun()) {
        record_ = owner().loaded->claim_anywhere(track_, name(), true);
        if (!record_) return false;
    }
    if (must_be_held()) return hold(caller);
    return !begin(caller);
}

bool named_step::arrive_at_once(call_site where) {
    effect_site_ = where;
    if (code_listener* listener = run_.context().listener) listener->on_code_end(runner_, where);
    is_at_once_ = true;
    if (owner().loop.has_begun()) {
        // The last co_await says where a helper is, but not how far the loop's own code has come since.
        if (runner_.leaf == owner().loop.frame) site_.line = 0;
        site_.hash = mixed(static_cast<std::uint32_t>(where.line), std::hash<std::string_view>{}(name()));
    }
    claim_at_once();
    return resume();
}

bool named_step::is_pending() const noexcept {
    return record_ && is_step(record_->kind) &&
           (record_->stage == record_stage::done || record_->stage == record_stage::doomed);
}

bool named_step::resume() {
    if (is_held()) note_code_begin();
    go_on();
    if (record_) check_kind();
    if (has_outcome() || is_pending()) return true;
    if (kind_ != record_kind::patched) return false;
    answer_patch();
    return true;
}

void named_step::check_kind() {
    // A step may be made restartable or an effect, or the reverse, after it has been saved.
    const auto is_any_step = [](record_kind kind) { return kind <= record_kind::once; };
    if (record_->kind == kind_ || (is_any_step(record_->kind) && is_any_step(kind_))) return;
    if (!is_step(kind_) || (!is_timed(record_->kind) && !is_untimed_wait(record_->kind))) refuse_kind();
}

void named_step::answer_patch() {
    const bool is_behind = run_.expects_record(owner()) && !run_.context().queue.has_restarted();
    const bool is_new = !is_behind && !(owner().loaded && owner().loaded->has_finished_ahead(track_));
    take_up();
    record_->result.emplace(nlohmann::json(is_new));
    record_->become(record_stage::finished);
}

const nlohmann::json* named_step::recorded_result(bool is_expected) {
    if (record_->error) close_as_loaded();
    if (record_->result.has_value() != is_expected)
        refuse_to_read({"result", name()}, is_expected ? "the save has none" : "the script's step has none");
    // No wait may take the record of an effect for its own.
    if (kind_ == record_kind::once && record_->stage == record_stage::finished) record_->kind = kind_;
    return is_expected ? &**record_->result : nullptr;
}

/// The record is that of a wait with this name, which the step now has around it.
void named_step::move_wait_inside() {
    const ref<record_tree> inner{new record_tree{record_}};
    inner->loaded = std::make_unique<loaded_records>();
    auto wait = std::make_unique<record>(record_->kind);
    static_cast<record_state&>(*wait) = std::exchange(static_cast<record_state&>(*record_), {});
    wait->moment = record_->moment;
    inner->loaded->add(inner->root, 0, std::move(wait));
    record_->inner = inner;
    record_->kind = kind_;
}

void named_step::begin_work() {
    const bool was_under_way = record_ != nullptr;
    if (was_under_way && record_->kind > record_kind::once) move_wait_inside();
    const bool starts_again = was_under_way && record_->stage == record_stage::restarts;
    if (starts_again && kind_ == record_kind::step && record_->kind == record_kind::step)
        run_.note_restart(*record_);
    take_up();
    if (was_under_way) set_credit(runner_, record_->credit);
    record_->kind = kind_;
    record_->sole_wait = record_kind::once;

    if (kind_ == record_kind::once) {
        record_->inner = {};
        ++run_.callbacks;
        ++run_.effects;
    } else {
        record_->become(record_stage::waiting);
        const bool keeps_inner =
            record_->inner && (kind_ == record_kind::step || record_->inner->sole_loaded());
        if (!keeps_inner) record_->inner = ref<record_tree>{new record_tree{record_}};
        record_tree& inner = *record_->inner;
        inner.mode = kind_ == record_kind::restartable ? tree_mode::restartable : tree_mode::exact;
        inner.frame = frame_;
        inner.is_untouched = true;
        inner.starts_again = starts_again;
        inner.types = label_->types;
        base_.innermost = &inner.root;
    }
    is_working_ = true;
}

void named_step::end_work() noexcept {
    if (!std::exchange(is_working_, false)) return;
    if (kind_ != record_kind::once) {
        base_.innermost = &track_;
        return;
    }
    --run_.callbacks;
    --run_.effects;
}

void named_step::finish(std::optional<owned_json> result) noexcept {
    leave_lane(runner_);
    end_work();
    const record_tree* inner = record_->inner.get();
    const record* only = inner && inner->mode != tree_mode::starts_over ? inner->sole_reached() : nullptr;
    if (only && only->count == 1 && only->kind < record_kind::acquire) record_->sole_wait = only->kind;
    record_->result = std::move(result);
    record_->credit = runner_.time();
    close(record_stage::finished);
}

void named_step::fail() {
    end_work();
    journal_step::fail();
}

void named_step::describe_state(record_state& now) const {
    if (record_->inner && !record_->inner->is_saved()) now.stage = record_stage::restarts;
}

replay_rank named_step::rank() const noexcept {
    const bool drops_inner = record_->inner && kind_ != record_kind::step && !record_->inner->sole_loaded();
    if (drops_inner) return {replay_rank::phase::restarted, record_->moment};
    // The wait that it moves inside is held back in its own right. In a flat tree the record may be a later
    // wait's, and this step in a branch that never began.
    if (record_->kind > record_kind::patched && !record_->has_ended() && !may_never_have_begun())
        return {replay_rank::phase::replayed};
    return journal_step::rank();
}

/// A step of release 1.1 may have its outcome already, and need only its turn.
void named_step::release() noexcept {
    if (!is_pending()) return journal_step::release();
    take_up();
    settle_later();
}

void named_step::settle() noexcept {
    record_->stage == record_stage::doomed ? abandon() : wake();
}

} // namespace coframe::detail
