#include "branches.hpp"

#include "turns.hpp"

#include <utility>

namespace coframe::detail {
namespace {

bool is_first_among_ready(branch& runner) noexcept {
    branch_queue& ready = join_of(owner_of(runner)).ready;
    if (ready.empty()) return true;
    ready.push(runner);
    const bool is_first = &ready.first() == &runner;
    ready.erase(runner);
    return is_first;
}

/// False if the branch, which has no task, is over at once.
bool start_bare_branch(engine& core, join& siblings, branch& bare) noexcept {
    ++siblings.started;
    if (std::exception_ptr thrown = exception_from([&] { siblings.policy->suspend_bare(siblings, core); })) {
        core.error = std::move(thrown);
        return false;
    }
    COFRAME_ASSERT(core.reason == yield_reason::sleeps);
    return fall_asleep(core, *siblings.owner, bare) || siblings.owner->fate != cancel_reason::none;
}

} // namespace

strand* start_branch(engine& core, join& siblings) noexcept {
    COFRAME_ASSERT(siblings.started < siblings.size);
    branch& next = siblings.branches[siblings.started++];
    const promise_base& combinator = *siblings.forker->leaf;
    if (next.leaf->fits_in(combinator)) [[likely]] {
        next.leaf->start_in(combinator);
        return &next;
    }
    discard_task(*std::exchange(next.leaf, nullptr));
    core.error = exception_from(refuse_deep_task);
    return end_branch(core, next);
}

strand* after_suspension(engine& core, strand& runner) noexcept {
    for (strand* stopped = &runner; is_branch(*stopped);) {
        join& siblings = *as_branch(*stopped).parent;
        if (!siblings.starting) break;
        if (siblings.started != siblings.size) {
            branch& next = siblings.branches[siblings.started];
            if (siblings.kept) [[unlikely]]
                core.kept = siblings.kept;
            if (next.leaf) return start_branch(core, siblings);
            COFRAME_ASSERT(siblings.started + 1 == siblings.size);
            if (!start_bare_branch(core, siblings, next)) return end_branch(core, next);
        }
        siblings.starting = false;
        if (siblings.kept) [[unlikely]]
            siblings.kept = {};
        stopped = siblings.forker;
    }
    return nullptr;
}

bool gives_way(engine& core, branch& over) noexcept {
    // Dropping kept values runs destructors, which is left to the end of the turn.
    const bool is_script_next = !over.parent->starting && !core.kept && !core.queue.table().is_reordered() &&
                                core.observers.empty() && !scope_of(over).is_paused;
    if (is_script_next && is_first_among_ready(over)) return false;
    core.queue.make_ready(over);
    return true;
}

strand* end_branch(engine& core, branch& ended) noexcept {
    COFRAME_ASSERT(!ended.leaf && ended.status() == strand_status::idle);
    join& siblings = *ended.parent;
    ended.become(strand_status::ended);
    const auto index = static_cast<std::uint32_t>(&ended - siblings.branches);
    if (--siblings.live == 0 || core.error || siblings.policy->is_decided_by(siblings, index))
        return end_join(core, siblings, index, ended.time());
    return after_suspension(core, ended);
}

strand* end_join(engine& core, join& siblings, std::uint32_t winner, frame_time credit) noexcept {
    COFRAME_ASSERT(!core.current);
    for (branch* loser = siblings.branches + siblings.size;
         siblings.live != 0 && loser != siblings.branches;) {
        if ((--loser)->status() == strand_status::ended) continue;
        loser->leaf ? dismantle(core, *loser) : core.queue.withdraw(*loser);
    }
    COFRAME_ASSERT(siblings.ready.empty() && siblings.ticking.empty());
    core.queue.remove_branches(siblings.size);
    siblings.winner = winner;
    siblings.has_failed = core.error != nullptr;

    strand& forker = *siblings.forker;
    forker.has_branches = false;
    forker.wait = nullptr;
    forker.become(strand_status::idle);
    forker.set_time(credit);
    return &forker;
}

} // namespace coframe::detail
