#include "../format/limits.hpp"
#include "../records/format.hpp"
#include "journal_run.hpp"
#include "named_step.hpp"

#include <coframe/journal.hpp>

#include <cstring>
#include <memory>

// What the members of `journal` call.

namespace coframe::detail {
namespace {

task<bool> run_patched(mark_label label) {
    mark patch{label};
    const bool is_known = co_await in_place<mark>{patch};
    co_return !is_known || patch.replay<bool>();
}

bool is_same_text(const char* a, const char* b) noexcept {
    return a == b || (a && b && std::strcmp(a, b) == 0);
}

checkpoint_loop::call place_in_loop(const strand& runner, record_track& track,
                                    const loop_site& where) noexcept {
    const checkpoint_loop& loop = track.owner->loop;
    const bool is_direct = loop.frame && runner.leaf == loop.frame &&
                           is_same_text(where.place.file, loop.frame->file) &&
                           is_same_text(where.function, loop.function);
    const int own_line = where.place.line;
    return {&track, is_direct ? own_line : site_of(runner, loop.frame).line, own_line, is_direct};
}

} // namespace

mark_label::mark_label(std::string_view text, record_kind what, type_finder known)
    : name(text), kind(what), types(known) {
    if (!size_as_json(name)) bad_value("the name of step '" + excerpt(name) + "' is not UTF-8");
}

mark::~mark() {
    delete step_;
}

bool mark::suspend(promise_base& caller) {
    strand* runner = recorded_strand();
    if (runner) step_ = named_step::begin_in(*runner, label_);
    return step_ && step_->suspend(caller);
}

bool mark::resume() {
    return step_ && step_->resume();
}

bool mark::arrive_at_once(bool has_result, call_site where) {
    strand* runner = recorded_strand();
    // No strand runs while a cancelled task is destroyed. In a replay its destructors have had their effects.
    if (!runner) return !has_result && !running_task() && is_in_replay();
    step_ = named_step::begin_in(*runner, label_);
    return step_ && step_->arrive_at_once(where);
}

const nlohmann::json* mark::recorded_result(bool is_expected) {
    return step_ ? step_->recorded_result(is_expected) : nullptr;
}

void mark::end_replay() noexcept {
    if (step_) step_->end_replay();
}

void mark::begin_work() {
    if (step_) step_->begin_work();
}

void mark::finish() noexcept {
    if (step_) step_->finish(std::nullopt);
}

void mark::finish_with(owned_json result) noexcept {
    step_->finish(std::move(result));
}

void mark::fail() {
    if (step_) step_->fail();
    throw;
}

next_label::next_label(const mark_label& label) noexcept : label_(label) {
    const strand* runner = recorded_strand();
    if (!runner) return;
    leave_lane(*runner);
    run_ = &journal_run::of(*runner);
    run_->next_label = &label;
}

next_label::~next_label() {
    if (run_ && run_->next_label == &label_) run_->next_label = nullptr;
}

bool is_recording() {
    const strand* runner = recorded_strand();
    if (!runner) return false;
    const record_tree& owner = journal_run::of(*runner).tree_of(*runner);
    journal_run::admit_mark(owner);
    return owner.mode == tree_mode::exact;
}

const nlohmann::json* last_checkpoint() {
    const strand& runner = *recorded_strand();
    const std::optional<owned_json>& kept = journal_run::of(runner).tree_of(runner).loop.kept;
    return kept ? &**kept : nullptr;
}

void begin_laps(owned_json value, const loop_site& where) {
    const strand& runner = *recorded_strand();
    record_track& track = journal_run::of(runner).track_of(runner);
    checkpoint_loop& loop = track.owner->loop;
    if (loop.has_begun())
        wrong_state(
            "restore was called twice on one journal, which keeps one checkpoint; put the second loop in a "
            "step of its own");
    loop.frame = users_task(runner);
    loop.function = where.function;
    loop.begin(std::move(value), place_in_loop(runner, track, where));
}

void end_lap(owned_json value, const loop_site& where) {
    const strand& runner = *recorded_strand();
    record_track& track = journal_run::of(runner).track_of(runner);
    checkpoint_loop& loop = track.owner->loop;
    if (!loop.has_begun())
        wrong_state("checkpoint was called before restore, so nothing would read its value back");
    for (const record* one = track.records.back(); one && one->serial > loop.lap_start();
         one = track.records.before(*one))
        if (one->kind == record_kind::subscribe && one->name && one->asset && one->asset->is_alive())
            throw refusal(where.place,
                          "a checkpoint would forget subscription '" + excerpt(*one->name) +
                              "', which lives on; subscribe before restore, or end it within the lap");
    loop.end_lap(std::move(value), place_in_loop(runner, track, where));
}

} // namespace coframe::detail

namespace coframe {

task<bool> journal::patched(std::string_view name) {
    return detail::hide("step", detail::run_patched({name, detail::record_kind::patched}));
}

task<> journal::wait(std::string_view name, length time) {
    return detail::labelled_task({name, detail::record_kind::wait}, time);
}

journal journal::load(const nlohmann::json& saved) {
    static_cast<void>(detail::read_single_journal(saved, std::nullopt));
    journal loaded;
    loaded.loaded_ = detail::owned_json{saved};
    return loaded;
}

journal journal::load(std::istream& text) {
    return load(*detail::owned_json{detail::parse_save(text)});
}

} // namespace coframe
