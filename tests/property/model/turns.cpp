// A script's turn: its tasks, and the branches of its combinators.

#include "model.hpp"

#include <algorithm>
#include <utility>

namespace property::model {
namespace {

/// Whether the script has been cancelled, and so stops here. An error on its way is kept.
bool stops(script& owner, const progress& got) {
    if (owner.doomed && got && got->kind == outcome::error) owner.error = got->value;
    return owner.doomed;
}

bool leftmost_decides(op rule) {
    return rule == op::alongside || rule == op::skippable;
}

constexpr std::size_t ten_minutes = 36'000;
constexpr std::size_t no_time = 3;
static_assert(lengths[no_time].amount == 0);

} // namespace

void world::turn(strand& first) {
    script& owner = *first.owner;
    ++depth_;
    owner.executing = true;
    strand* runner = &first;
    progress got;
    if (!std::exchange(owner.started, true)) {
        resumed_ = true;
        got = start(first);
    } else if ((got = resume_wait(first))) {
        resumed_ = true;
        if (got->kind == outcome::abandoned && !owner.doomed) {
            abandon(first);
            got = {};
        }
        if (got) got = proceed(first, got);
    }
    while (got && runner->parent) {
        got = settle(*runner, *got);
        runner = runner->parent;
        if (got) got = proceed(*runner, got);
    }
    owner.executing = false;

    if (got && got->kind == outcome::error) owner.error = got->value;
    owner.root->end = got;
    if (owner.is_lost)
        destroy(owner, state::abandoned);
    else if (owner.error)
        destroy(owner, state::failed);
    else if (owner.doomed)
        destroy(owner, state::cancelled);
    else if (got)
        destroy(owner, state::finished);
    --depth_;
}

progress world::start(strand& runner) {
    const progress got = await(runner, std::exchange(runner.first, {}));
    return got || !runner.now.code ? proceed(runner, got) : got;
}

/// Runs the strand's tasks until one suspends or all have ended. `got` is how the last await ended.
progress world::proceed(strand& runner, progress got) {
    script& owner = *runner.owner;
    while (!(got && stops(owner, got))) {
        if (runner.stack.empty()) return got;
        task& top = runner.stack.back();
        const std::vector<node>& steps = top.code->children;
        if (got && got->kind == outcome::error && top.code->b % 2 == 0) {
            leave_task(runner);
            continue;
        }
        if (got) {
            const node& step = at(steps, top.steps_begun - 1);
            note(got->kind == outcome::error ? "caught" : name_of(step.what), {&owner}, step.line, got->value,
                 in_frames(runner.carried.credit));
            if (skip_of(owner.home)) note("skipping", {&owner}, step.line);
        }
        if (top.steps_begun == steps.size() * (top.code->a + 1)) {
            got = outcome{outcome::result, top.code->line};
            leave_task(runner);
            continue;
        }
        const node& step = at(steps, top.steps_begun++);
        if (!is_awaited(step.what)) {
            got = act(step, {&owner, &top});
            if (got) leave_task(runner);
        } else if (owner.doomed) {
            break;
        } else {
            got = await(runner, bind(step, {&owner}));
            if (!got && runner.now.code) break;
        }
    }
    return {};
}

/// Enters a task, or begins a wait.
progress world::await(strand& runner, const wait& what) {
    reached.insert(name_of(what.code->what));
    if (is_task(what.code->what)) {
        runner.stack.push_back({what.code});
        return {};
    }
    runner.now = what;
    return is_combinator(what.code->what) ? start_branches(runner) : begin_wait(runner);
}

progress world::start_branches(strand& parent) {
    const node& code = *parent.now.code;
    if (code.what == op::machine) return start_machine(parent);
    if (code.what != op::skippable) {
        for (const node& arm : code.children) add_branch(parent, arm);
    } else if (scripts_.size() < most_scripts) {
        scope* const around = parent.owner->home;
        parent.now.place = &all_scopes_.emplace_back(scope{around, around->closed});
        const node& call = made_up_.emplace_back(node{op::run, own_scope, 0, {code.children[0]}});
        add_branch(parent, call).first.place = parent.now.place;
        strand& watch = add_branch(parent, code.children[1]);
        if (has_recurring_trigger(code)) watch.trigger = watch.first;
    }
    if (code.what == op::timeout) add_branch(parent, made_up_.emplace_back(node{op::sleep, code.a}));
    if (parent.branches.empty()) {
        parent.now = {};
        return outcome{};
    }
    for (strand* branch : std::vector(parent.branches)) {
        progress got = start(*branch);
        if (got) got = settle(*branch, *got);
        if (got || parent.owner->doomed) return got;
    }
    return {};
}

strand& world::add_branch(strand& parent, const node& arm) {
    strand& made = all_strands_.emplace_back(strand{parent.owner, &parent, bind(arm, {parent.owner})});
    made.carried = parent.carried;
    parent.branches.push_back(&made);
    return made;
}

/// Its wait can never end, and so perhaps neither can the combinators above it.
void world::abandon(strand& runner) {
    if (!runner.parent) {
        runner.owner->is_lost = true;
        return;
    }
    const std::vector<strand*>& siblings = runner.parent->branches;
    const op rule = runner.parent->now.code->what;
    const auto live = std::ranges::count_if(siblings, [](const strand* each) { return !each->end; });
    if (rule == op::all || (leftmost_decides(rule) ? &runner == siblings.front() : live == 1))
        return abandon(*runner.parent);
    reached.insert("an abandoned branch dropping out");
    runner.end = outcome{outcome::abandoned};
    unwind(runner);
}

/// A skippable's trigger has come, or the skip that it asked for is over. It waits for that by a call into
/// the scene's scope, which starts after the skip.
progress world::go_on_triggering(strand& branch) {
    scope& scene = *branch.parent->now.place;
    branch.awaits_skip = !branch.awaits_skip;
    if (branch.awaits_skip) {
        ask_for_skip({&scene, ten_minutes});
        script& helper = helpers_.emplace_back(script{unnamed, &scene});
        helper.root = &all_strands_.emplace_back(
            strand{&helper, nullptr, {&made_up_.emplace_back(node{op::sleep, no_time})}});
        branch.first = {&made_up_.emplace_back(node{op::run}), nullptr, &helper};
    } else {
        reached.insert("a trigger awaited again");
        branch.first = branch.trigger;
    }
    const progress got = start(branch);
    return got ? settle(branch, *got) : got;
}

/// A branch has ended. If that decides its combinator, cancels the others and gives the outcome.
progress world::settle(strand& branch, outcome end) {
    strand& parent = *branch.parent;
    const op rule = parent.now.code->what;
    const int index = static_cast<int>(std::ranges::find(parent.branches, &branch) - parent.branches.begin());
    if (end.kind == outcome::result && branch.trigger.code) return go_on_triggering(branch);
    branch.end = end;
    const bool last =
        std::ranges::all_of(parent.branches, [](strand* each) { return each->end.has_value(); });

    if (end.kind == outcome::result && rule == op::machine) return leave_state(branch);
    if (end.kind == outcome::result && rule == op::skippable && index != 0) {
        reached.insert("a scene skipped");
        ask_for_skip({parent.now.place, ten_minutes});
    }
    if (end.kind != outcome::error && leftmost_decides(rule) && index != 0) return {};
    if (end.kind == outcome::result && rule == op::all) {
        if (!last) return {};
        end.value = 0;
        for (const strand* each : parent.branches) end.value = fold(end.value, each->end->value);
    }
    if (end.kind == outcome::result && (rule == op::race || rule == op::timeout))
        end.value = fold(index, end.value);
    if (end.kind == outcome::error && !last) reached.insert("a branch throwing beside others");

    parent.carried = branch.carried;
    withdraw(parent);
    return end;
}

} // namespace property::model
