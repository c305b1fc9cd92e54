#include "script_journal.hpp"

#include "assets.hpp"
#include "wait_step.hpp"

#include <coframe/detail/waits/joins.hpp>

#include <algorithm>

namespace coframe::detail {
namespace {

/// The step of what a script does at once, and without an effect: subscribing, or entering a state.
class prompt_step final : public journal_step {
public:
    prompt_step(journal_run& run, strand& runner, record_track& track, record_kind what,
                const mark_label* label)
        : journal_step(run, runner, track, what, label) {
        is_at_once_ = true;
        if (runner.leaf == owner().loop.frame) site_.line = 0;
    }
    ~prompt_step() { leave(); }

    /// Gives its record, which is as it was loaded if it has an outcome.
    record& arrive() {
        if (label_)
            claim_at_once();
        else if (owner().loaded)
            record_ = owner().loaded->claim_next(track_, {kind_, kind_ == record_kind::state});
        if (record_ && record_->kind != kind_) refuse_kind();
        if (record_ && !has_outcome()) owner().forget(*std::exchange(record_, nullptr));
        take_up();
        return *record_;
    }

    using journal_step::attach;
    void finish() noexcept { close(record_stage::finished); }
    void describe_state(record_state&) const override {}

private:
    void settle() noexcept override {}
};

/// A timeout's branch has no task unless it needs one, as it does to be recorded.
void give_timer_a_task(timed_join& branches) {
    task<> timer = as_task(branches.limit);
    branches.storage[1].leaf = &task_access::release<void>(timer, nullptr);
}

/// Whether the strand's wait is all the work of the step whose tree that is.
bool is_whole_step(const record_tree& owner, const strand& runner) noexcept {
    const promise_base* task = runner.leaf;
    for (int between = 2; between != 0 && task && task != owner.frame && task->is_hidden; --between)
        task = task->parent;
    return task && task == owner.frame;
}

std::string explain_unsaved(const type_tag* unknown) {
    if (unknown)
        return "a wait carries a type that no save can hold yet; call define_type<" + name_of(*unknown) +
               ">()";
    return "no save can hold this wait, so a load would not go on from it; put it in journal::restartable, "
           "or in a "
           "journal::step of its own. A state machine must be kept";
}

} // namespace

journal_run& journal_run::of(const strand& runner) noexcept {
    return static_cast<script_journal*>(recorder_of(runner))->run_;
}

void script_journal::open(ref<game_context> context, const journal& old) {
    const bool is_adopted = !old.loaded_->is_null();
    ref<record_tree> records = is_adopted ? read_single_journal(*old.loaded_, context->rate)
                                          : ref<record_tree>{new record_tree{nullptr}};
    if (records->root.loaded || (records->loaded && !records->loaded->by_branch.empty()))
        run_.begin_catching_up();
    run_.open(std::move(context), std::move(records));
}

void script_journal::read(ref<game_context> context, const save_field& saved, frame_rate rate,
                          event_reader& events) {
    if (const auto orphan = saved.find("stray")) orphan_.emplace(orphan->text());
    run_.had_diverged = saved.has_flag("diverged");
    run_.loose.read(saved);
    ref<record_tree> records = read_tree(saved, rate, context->rate, events);
    run_.open(std::move(context), std::move(records));
}

void script_journal::write(nlohmann::json& saved, const event_numbers& numbers) const {
    auto& fields = saved.get_ref<nlohmann::json::object_t&>();
    if (const pooled_string* orphan = orphan_ ? &*orphan_ : run_.first_orphan())
        fields.emplace("stray", std::string_view{*orphan});
    if (run_.had_diverged || (run_.unrecorded_steps != 0 && !run_.is_catching_up()))
        fields.emplace("diverged", true);
    run_.loose.write(fields, run_.is_catching_up());
    write_tree(run_.records(), numbers, saved);
}

bool script_journal::allows_effects(const strand& runner) const noexcept {
    return run_.effects != 0 || run_.tree_of(runner).mode == tree_mode::restartable;
}

promise_base* script_journal::on_wait(strand& runner, wait_sort sort, waiter* wait) {
    const wait_form form = wait && sort == wait_sort::other ? wait->form() : wait_form::opaque;
    if (form == wait_form::none) return nullptr;
    if (std::exchange(run_.own_wait, nullptr) == runner.leaf) return nullptr;
    if (wait && sort == wait_sort::length) {
        if (run_.tree_of(runner).mode == tree_mode::exact) give_timer_a_task(static_cast<timed_join&>(*wait));
        return nullptr;
    }

    const mark_label* label = std::exchange(run_.next_label, nullptr);
    record_track& track = run_.track_of(runner);
    record_tree& owner = *track.owner;
    const bool is_whole = owner.is_untouched && is_whole_step(owner, runner);
    owner.is_untouched = false;
    owner.starts_again = owner.starts_again && is_whole;
    if (label) journal_run::admit_mark(owner);

    const known_types types{&context().types, label && label->types ? label->types : owner.types};
    wait_shape shape{sort == wait_sort::length ? record_kind::wait : record_kind::frame,
                     sort != wait_sort::length};
    const type_tag* unknown = nullptr;
    if (wait && form != wait_form::opaque) {
        json_port check{value_port::mode::check, types};
        wait->carry(check);
        shape = {kind_of_wait(form), check.has_value};
        unknown = check.unknown_type();
    }
    const bool can_be_saved = !wait || (form != wait_form::opaque && !unknown);
    if (owner.mode != tree_mode::exact) {
        // A restartable that is one wait for the world has nothing to start again.
        const bool stays_exact = owner.mode == tree_mode::restartable && is_whole &&
                                 is_untimed_wait(shape.kind) && form != wait_form::interrupt && !label;
        if (!stays_exact || !can_be_saved) return nullptr;
    } else if (!can_be_saved) {
        run_.admit_unsaved_wait(owner, runner, explain_unsaved(unknown));
        return nullptr;
    }
    if (!run_.is_catching_up()) run_.admit_wait(owner, runner);
    if (code_listener* listener = context().listener) listener->on_code_end(runner, place_of(runner));
    return stand_in_for(
        {&run_, &runner, &track, wait, form, shape, runner.leaf->runtime->sleep_time, label, types});
}

void script_journal::on_subscribe(strand& runner, counted& box, void (*carry)(value_port&)) {
    auto& subscription = static_cast<mailbox&>(box);
    const mark_label* label = std::exchange(run_.next_label, nullptr);
    record_track& track = run_.track_of(runner);
    if (track.owner->mode == tree_mode::restartable) return;
    if (label) journal_run::admit_mark(*track.owner);
    const known_types types{&context().types, label ? label->types : nullptr};
    json_port check{value_port::mode::check, types};
    carry(check);
    if (check.unknown_type() || run_.is_in_callback(runner) || track.owner->mode != tree_mode::exact)
        return run_.loose.add(subscription);

    const ref<subscription_asset> asset{new subscription_asset{subscription, carry, types}};
    prompt_step step{run_, runner, track, record_kind::subscribe, label};
    const record& own = step.arrive();
    step.attach(*asset);
    if (own.asset_state) asset->fill(**own.asset_state);
    subscription.mark_saved();
    step.finish();
}

void script_journal::on_hold(strand& runner, counted* claim) noexcept {
    if (run_.tree_of(runner).mode != tree_mode::restartable) run_.loose.add(static_cast<gate_claim*>(claim));
}

void script_journal::on_lap(strand& runner, const lap_start& lap) {
    record_track& track = run_.track_of(runner);
    record_tree& owner = *track.owner;
    owner.is_untouched = false;
    if (owner.mode != tree_mode::exact) return;

    // The loops that began after this one have ended by now.
    const std::uint64_t locals = sum_of_locals(runner, lap.function, lap.function_size);
    const auto own = std::find_if(track.loops.begin(), track.loops.end(),
                                  [&](auto& loop) { return loop.frame == runner.leaf; });
    const bool goes_on = own != track.loops.end() && !lap.is_first;
    track.loops.erase(goes_on ? own + 1 : own, track.loops.end());
    if (goes_on)
        track.loops.back().begin_next_lap(track, locals);
    else
        track.loops.emplace_back(runner.leaf, track, locals);
    if (!lap.state) return;

    const known_types types{&context().types, nullptr};
    const value_name name{"state of a machine"};
    prompt_step step{run_, runner, track, record_kind::state, nullptr};
    record& entered = step.arrive();
    if (entered.result) {
        json_port port{**entered.result, types};
        port.run(name, lap.carry);
        *lap.state = std::move(port.loaded);
    } else {
        json_port port{value_port::mode::write, types};
        port.item = lap.state->get();
        port.run(name, lap.carry);
        entered.result = port.take();
    }
    step.finish();
}

std::string_view script_journal::step_around(const strand& runner) const noexcept {
    const record* step = run_.tree_of(runner).outer;
    return step && step->name ? std::string_view{*step->name} : std::string_view{};
}

} // namespace coframe::detail
