#include "driver.hpp"

namespace coframe::detail {
namespace {

const char* explain(step_asset::sort what) noexcept {
    if (what == step_asset::sort::gate)
        return "the gate or semaphore has other holders than when it was saved; take holds through "
               "j.acquire, and release them outside steps";
    if (what == step_asset::sort::subscription)
        return "the subscription is not as it was saved: the replay has notified its event, or a step "
               "ended it";
    return "the script that this step runs is in a scope whose pause or speed the save does not hold";
}

bool is_as_saved(const step_record& record, bool are_scopes_right) {
    if (!record.asset || !record.asset_state) return true;
    if (record.asset->what() == step_asset::sort::scope && !are_scopes_right) return true;
    return record.asset->describe({"queue", record.name}) == *record.asset_state;
}

} // namespace

replay_driver::replay_driver(game_context& context, bool repeats_calls) noexcept : context_(context) {
    context_.repeats_calls = repeats_calls;
    context_.has_repeated = false;
    context_.restarted.clear();
    context_.loader = &queue_;
}

template <class Condition>
void replay_driver::run_while(Condition is_due) noexcept {
    for (auto next = queue_.next_rank(); next && is_due(*next); next = queue_.next_rank()) queue_.run_next();
}

void replay_driver::replay_before(std::uint64_t event) noexcept {
    run_while([&](replay_rank next) {
        return next.group == replay_queue::phase::replayed && next.minor_order < event;
    });
}

void replay_driver::add(script_journal& script) {
    scripts_.emplace_back(&script);
    script.is_loading_ = true;
    script.book_->run->await_replay();
}

void replay_driver::replay() {
    run_while([](replay_rank next) { return next.group < replay_queue::phase::restarted; });
    queue_.for_each_new(
        [&](const journal_run& run, std::string_view name) { new_steps_.emplace(&run, name); });
}

void replay_driver::restart() noexcept {
    run_while([](replay_rank next) { return next.group < replay_queue::phase::unrecorded; });
}

std::vector<replay_problem> replay_driver::judge(script_journal& script, bool has_ended,
                                                 bool are_scopes_right) const {
    using kind = load_problem_kind;
    std::vector<replay_problem> found;
    if (script.stray_)
        found.push_back({kind::not_saved, std::string{*script.stray_},
                         "its hold or subscription had outlived the step around it"});
    script.stray_.reset();
    if (script.loose_.has_unsaved_values())
        found.push_back(
            {kind::not_saved, "", "a subscription has values that are in no save; make it with j.subscribe"});
    const bool has_other_holds = script.loose_.has_other_holds();
    script.loose_.forget_save();
    const auto new_step = new_steps_.find(script.book_->run.get());
    const bool is_new = has_ended || new_step != new_steps_.end();
    if (!script.is_loading_ && !is_new) return found;

    std::optional<std::string> unreached;
    walk_records(*script.book_, [&](const step_record& record, const pooled_vector<step_record*>& around) {
        if (!record.reached && record.must_be_reached() && !unreached) unreached = path_of(record, around);
        if (record.reached && !has_ended && !is_as_saved(record, are_scopes_right))
            found.push_back({kind::not_saved, path_of(record, around), explain(record.asset->what())});
        return record.reached;
    });
    if (unreached || is_new)
        found.push_back(
            {kind::diverged,
             unreached                      ? *unreached
             : new_step != new_steps_.end() ? new_step->second
                                            : "",
             "the script has taken another path than in the save: it decides on the world outside a "
             "step, or has been changed without patched"});
    else if (has_other_holds)
        found.push_back({kind::not_saved, "",
                         "the script has other holds on gates than when it was saved; take and release them "
                         "outside steps"});

    for (auto [next, end] = context_.restarted.equal_range(script.book_->run.get()); next != end; ++next)
        found.push_back(
            {kind::restarted, std::string{next->second},
             "this step was under way and starts again; give it inner steps, or make it restartable"});
    return found;
}

void replay_driver::finish() noexcept {
    if (std::exchange(is_finished_, true)) return;
    context_.loader = nullptr;
    queue_.finish_loading();
    for (const ref<script_journal>& script : scripts_) {
        script->is_loading_ = false;
        script->book_->run->note_finish();
    }
}

} // namespace coframe::detail
