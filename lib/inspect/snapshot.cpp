#include "../scheduler/run/engine.hpp"

#include <coframe/detail/scheduler/countdown.hpp>
#include <coframe/detail/scheduler/recorder.hpp>
#include <coframe/detail/scheduler/strand_queries.hpp>
#include <coframe/scheduler.hpp>

#include <algorithm>
#include <utility>

namespace coframe::detail {
namespace {

const char* kind_of(const strand& runner) noexcept {
    if (runner.status() == strand_status::ended) return "end";
    if (runner.status() == strand_status::idle || engine_of(runner).current == &runner) return "running";
    if (runner.wait) return runner.wait->kind();
    if (is_due(runner)) return "turn";
    if (runner.status() == strand_status::napping) return "time";
    if (runner.status() == strand_status::sleeping) return runner.time() == for_ever ? "never" : "time";
    return "next frame";
}

void describe(const strand& runner, bool started, wait_snapshot& shown) {
    shown.waits_for = started ? kind_of(runner) : "start";
    shown.ready = is_due(runner) || runner.status() == strand_status::postponed;

    if (const recorder* keeper = runner.status() == strand_status::ended ? nullptr : recorder_of(runner))
        shown.step = keeper->step_around(runner);

    wait_details details;
    if (runner.wait) runner.wait->describe(details);
    shown.holder_count = std::max(details.holder_count, details.holders.size());
    shown.holders = std::move(details.holders);
    if (const std::optional<frame_time> left = time_left_of(runner)) {
        shown.frames_left = left->in_frames();
        shown.time_left = duration_of(*left, rate_of(runner));
    }

    for (const promise_base* task = runner.leaf; task; task = task->parent)
        if (task->is_shown())
            shown.stack.push_back(
                {std::string{readable_name(task->function)}, task->file, task->shown_line()});
    std::reverse(shown.stack.begin(), shown.stack.end());
}

script_snapshot describe(script& record, std::size_t scope_index) {
    script_snapshot shown;
    describe(record, record.progress != stage::unstarted, shown);
    shown.id = record.id;
    shown.name = record.name();
    shown.scope = scope_index;
    shown.began = record.began;
    for (strand* runner = next_strand(record); runner; runner = next_strand(*runner)) {
        if (!runner->leaf && runner->status() == strand_status::ended) continue;
        const join& siblings = *as_branch(*runner).parent;
        branch_snapshot& side = shown.branches.emplace_back();
        side.depth = siblings.level;
        side.index = static_cast<std::size_t>(&as_branch(*runner) - siblings.branches);
        describe(*runner, side.index < siblings.started, side);
    }
    return shown;
}

} // namespace
} // namespace coframe::detail

namespace coframe {

scheduler_snapshot scheduler::snapshot() const {
    scheduler_snapshot shown;
    shown.frame = frame();
    std::vector<std::size_t> index_at_depth;
    for (const detail::scope_state* home = home_.get(); home; home = home->next(*home_)) {
        if (home->parent && home->closed && home->size == 0) continue;
        const std::size_t index = shown.scopes.size();
        index_at_depth.resize(home->depth);
        const std::size_t parent = home->parent ? index_at_depth.back() : 0;
        index_at_depth.push_back(index);
        shown.scopes.push_back({home->id, std::string{home->name.view()}, parent, home->depth, home->size,
                                home->holds != 0, home->speed});
        home->scripts.for_each(
            [&](detail::script& record) { shown.scripts.push_back(detail::describe(record, index)); });
    }
    std::sort(shown.scripts.begin(), shown.scripts.end(),
              [](const auto& a, const auto& b) { return a.id < b.id; });
    return shown;
}

} // namespace coframe
