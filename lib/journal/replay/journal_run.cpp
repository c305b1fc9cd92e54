#include "journal_run.hpp"

#include "../format/limits.hpp"
#include "../records/journal_state.hpp"

#include <coframe/detail/scheduler/strand_queries.hpp>

#include <algorithm>

namespace coframe::detail {
namespace {

journal_error mixed_step(call_site where, const journal_step& step) {
    return refusal(where,
                   "a wait is directly in step '" + excerpt(step.name()) +
                       "', which has inner steps, so a load would wait again; put it in a step of its own");
}

} // namespace

journal_error refusal(call_site where, const std::string& why) {
    const std::string place =
        where.file ? std::string{where.file} + ':' + std::to_string(where.line) + ": " : "";
    return journal_error{"coframe: " + place + "in a saved script, " + why};
}

call_site place_of(const strand& runner) noexcept {
    call_site made{nullptr, 0}; // where one of coframe's own tasks was made
    for (const strand* around = &runner; around; around = enclosing(*around)) {
        for (const promise_base* task = around->leaf; task; task = task->parent) {
            if (!task->is_hidden) return {task->file, task->line};
            if (task->file && !made.file) made = {task->file, task->line};
        }
    }
    return made;
}

void journal_run::enter(const strand& runner) noexcept {
    if (running_strand() == &runner) return;
    own_.leave_scheduler();
    home_ = home_of(runner);
    rate = rate_of(runner);
}

const strand* journal_run::running_strand() const noexcept {
    return home_ ? strand_running_in(*home_) : nullptr;
}

void journal_run::join_game(ref<game_context> context) noexcept {
    game_ = std::move(context);
    game_->moments = std::max(game_->moments, moments_);
}

void journal_run::note_held() noexcept {
    if (stage_ == replay_stage::loaded) stage_ = replay_stage::replaying;
}

void journal_run::note_finish() noexcept {
    stage_ = replay_stage::live;
    is_permitted_ = in_effect_ = false;
}

bool journal_run::is_replaying() noexcept {
    if (stage_ == replay_stage::replaying && !queue().is_catching_up()) stage_ = replay_stage::live;
    return stage_ != replay_stage::live;
}

void journal_run::open(journal_step& step) {
    step.outer_ = std::exchange(open_steps_[&step.waiting()], &step);
    step.is_open_ = true;
}

void journal_run::close(journal_step& step) noexcept {
    if (!std::exchange(step.is_open_, false)) return;
    const auto found = open_steps_.find(&step.waiting());
    COFRAME_ASSERT(found != open_steps_.end() && found->second == &step);
    if (step.outer_)
        found->second = step.outer_;
    else
        open_steps_.erase(found);
}

journal_step* journal_run::step_around(const strand* runner) const noexcept {
    if (open_steps_.empty()) return nullptr;
    for (; runner; runner = enclosing(*runner))
        if (const auto found = open_steps_.find(runner); found != open_steps_.end()) return found->second;
    return nullptr;
}

void journal_run::note_restart(const journal_step& step) {
    pooled_string path{step.name()};
    for (const journal_step* inner = &step;;) {
        inner = inner->outer_ ? inner->outer_ : step_around(enclosing(inner->waiting()));
        if (!inner) break;
        path.insert(0, 1, '/').insert(0, inner->name());
    }
    game_->restarted.emplace(this, std::move(path));
}

bool journal_run::is_checked(const strand& runner) const noexcept {
    if (!game_) return false;
    const journal_step* around = step_around(&runner);
    return !around || !around->is_restartable_;
}

void journal_run::check_wait(const strand& runner, wait_sort sort, std::string_view kind) {
    if (std::exchange(is_permitted_, false) || kind == "lap") return;
    // A state machine counts its changes towards the limit for runaways with a wait that takes no time.
    if (runner.leaf && runner.leaf->is_hidden && runner.leaf->function &&
        std::string_view{runner.leaf->function} == "run_states")
        return;
    journal_step* around = step_around(&runner);
    if (around && around->is_restartable_) return;

    const call_site where = place_of(runner);
    if (sort == wait_sort::length || kind == "animation")
        throw refusal(where,
                      "a length, a timeout or an animation is not the journal's, so a load would begin "
                      "it again; use j.wait, j.tween or j.animate, or put it in j.restartable");
    if (!around)
        throw refusal(where, "a wait is outside a step, so a load would wait again; put it in j.step");
    if (around->record_->inner && !around->record_->inner->records.empty()) throw mixed_step(where, *around);
    if (around->waited_in_) return;
    around->waited_in_ = where.file ? where.file : "a script";
    around->waited_at_ = where.line;
}

void journal_run::check_inner_step(const journal_step& outer) const {
    if (outer.waited_in_) throw mixed_step({outer.waited_in_, outer.waited_at_}, outer);
}

void journal_run::note_stray(const step_record& record) noexcept {
    if (!game_) return;
    static_cast<void>(first_stray());
    // Without memory the save goes without this warning.
    static_cast<void>(exception_from([&] { strays_.push_back({record.name, record.asset}); }));
}

const pooled_string* journal_run::first_stray() noexcept {
    std::erase_if(strays_, [](const stray& one) { return !one.asset->is_alive(); });
    return strays_.empty() ? nullptr : &strays_.front().name;
}

} // namespace coframe::detail
