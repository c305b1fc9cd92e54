#include "driver.hpp"

#include "assets.hpp"

namespace coframe::detail {
namespace {

using kind = load_problem_kind;

const char* explain(record_asset::sort what) noexcept {
    if (what == record_asset::sort::gate)
        return "the gate or semaphore has other holders than when it was saved; take and release holds "
               "outside steps";
    if (what == record_asset::sort::subscription)
        return "the subscription is not as it was saved: the replay has notified its event, or a step ended "
               "it";
    return "the script that this runs is in a scope whose pause or speed the save does not hold";
}

bool is_as_saved(const record& one, bool are_scopes_right) {
    if (!one.asset || !one.asset_state || (one.running && !one.running->needs_asset())) return true;
    if (one.asset->what() == record_asset::sort::scope && !are_scopes_right) return true; // said already
    return *one.asset->describe() == **one.asset_state;
}

/// How the time of a callee's scope is rounded, which only a saved scope would get back by itself.
void restore_phase(record& call) {
    const nlohmann::json& details = *call.details;
    if (!call.asset || !details.contains("phase") || !details["phase"].is_number_unsigned()) return;
    const auto phase = details["phase"].get<std::uint64_t>();
    if (phase < frame_time::parts_per_frame)
        set_scope_phase(static_cast<scope_asset&>(*call.asset).home(), static_cast<std::uint32_t>(phase));
}

/// Gives the first record that the script should have come to and has not. No later load reports any of them.
std::optional<std::string> report_unreached(const record_tree& top) {
    std::optional<std::string> first;
    pooled_vector<record*> tails;
    walk_trees(top, [&](record& one) {
        if (one.place == record::standing::reached) return true;
        if (one.may_be_tail && one.place != record::standing::claimed) {
            tails.push_back(&one);
            return false;
        }
        if (!first && one.must_be_reached()) first = path_of(one);
        if (one.must_be_reached() && one.inner)
            walk_trees(*one.inner, [](record& part) { return part.is_reported = true; });
        one.is_reported = one.is_reported || one.must_be_reached();
        return static_cast<bool>(one.branches);
    });
    for (record* tail : tails) tail->home->owner->forget(*tail);
    return first;
}

} // namespace

replay_driver::replay_driver(game_context& context, bool repeats_calls) noexcept : context_(context) {
    context_.repeats_calls = repeats_calls;
    context_.has_repeated = false;
    context_.queue.begin_load();
}

void replay_driver::replay_before(std::uint64_t event) noexcept {
    context_.queue.run_until(replay_rank::phase::replayed, event);
}

void replay_driver::add(script_journal& script) noexcept {
    context_.queue.add(script.run_);
}

void replay_driver::replay() noexcept {
    context_.queue.run_until(replay_rank::phase::restarted);
}

void replay_driver::restart() noexcept {
    context_.queue.restart();
}

std::vector<replay_problem> replay_driver::judge(script_journal& script, bool has_ended,
                                                 bool are_scopes_right) const {
    journal_run& run = script.run_;
    std::vector<replay_problem> problems;
    if (script.orphan_)
        problems.push_back({kind::not_saved, std::string{*script.orphan_},
                            "its hold or subscription had outlived the step around it"});
    script.orphan_.reset();
    if (run.loose.has_unsaved_values())
        problems.push_back(
            {kind::not_saved, "",
             "a channel or a subscription has values that are in no save; keep the channel, or "
             "subscribe in the script itself"});
    const bool has_other_holds = run.loose.has_other_holds();
    run.loose.forget_save();
    replay_findings found = std::exchange(run.found, {});
    if (std::exchange(run.had_diverged, false)) found.new_step.reset();
    if (!run.is_catching_up() && !has_ended) return problems;

    if (!has_ended)
        walk_trees(run.records(), [&](record& one) {
            if (one.kind == record_kind::call) restore_phase(one);
            if (!is_as_saved(one, are_scopes_right))
                problems.push_back({kind::not_saved, path_of(one), explain(one.asset->what())});
            return one.place == record::standing::reached;
        });
    const std::optional<std::string> unreached = report_unreached(run.records());
    if (unreached || found.new_step || has_ended)
        problems.push_back(
            {kind::diverged, unreached.value_or(std::string{found.new_step.value_or("")}),
             "the script has taken another path than in the save: it decides on the world outside "
             "once, or has been changed without patched"});
    else if (has_other_holds)
        problems.push_back(
            {kind::not_saved, "",
             "the script has other holds on gates than when it was saved; take and release them "
             "outside steps"});
    if (found.unverified)
        problems.push_back(
            {kind::unverified, std::string{*found.unverified},
             "this wait has no name and the save is from another release, so its recorded answer or "
             "target may be another wait's; name it with journal::step"});
    for (const pooled_string& place : found.restarted)
        problems.push_back(
            {kind::restarted, std::string{place},
             "this step was under way and starts again, since no save can hold what it waits for; "
             "make it restartable"});
    return problems;
}

void replay_driver::finish() noexcept {
    if (std::exchange(is_finished_, true)) return;
    context_.repeats_calls = true;
    context_.queue.end_replay();
}

} // namespace coframe::detail
