#include "lane.hpp"

#include <coframe/detail/support/errors.hpp>

// How strands enter the lane and leave it. Each script that has a strand there is in its scope's `in_lane`.
// A script's branches that run in each tick are in its outermost join's `ticking`. They are all due or all
// not, except while the lane walks them.

namespace coframe::detail {
namespace {

/// For a strand that runs in each tick. Null unless a call of it can do without the strand's record.
COFRAME_INLINE void* direct_target(strand& runner) noexcept {
    if (runner.wait) return runner.wait->direct();
    return runner.scope->pace() == 1 ? runner.leaf->coroutine().address() : nullptr;
}

COFRAME_INLINE void point_entry_at(const script_table::place& at, strand& runner) noexcept {
    if (void* target = direct_target(runner)) return at.set(lane_turn::direct, runner, target);
    at.set(lane_turn::by_strand, runner, runner.wait ? runner.wait : runner.leaf->coroutine().address());
}

/// Short of memory, two branches make a chain.
bool has_room_for_pair(script_table::page& page) noexcept {
    return page.seconds || !exception_from([&] { page.need_seconds(); });
}

/// Each turn looks for its group, so a page has only a few. One that is not in use makes way.
bool make_room_for_group(script_table::page& page) noexcept {
    constexpr std::size_t most_groups = 4;
    std::size_t count = 0;
    page.groups.for_each([&](const listener_group& group) {
        group.listeners == 0 && page.due == 0 ? delete &group : static_cast<void>(++count);
    });
    return count < most_groups;
}

} // namespace

void lane::set_open(bool wanted) noexcept {
    is_open_ = wanted;
    may_nap_ = wanted && queue_.main_timeline().clock().was_one_frame;
}

void lane::begin_tick(bool is_one_frame, float delta) noexcept {
    // Naps count ticks, so they hold only while ticks are frames.
    if (!is_one_frame && queue_.main_timeline().clock().was_one_frame)
        queue_.table().for_each_napper([&](script& owner) { evict(owner); });
    may_nap_ = is_open_ && is_one_frame;
    delta_ = delta;
    queue_.table().begin_tick(nap_set_in(running_, 1));
}

bool lane::take_for_each_tick(script& owner, strand& runner) noexcept {
    scope_state& home = scope_of(runner);
    if (home.is_paused || queue_.is_skipped(home) || !is_open_) [[unlikely]]
        return false;
    if (&runner != &owner) return add_ticking_branch(owner, as_branch(runner)), true;
    runner.become(strand_status::each_tick);
    home.in_lane.push_back(runner);
    const place at = place_of(owner);
    if (runner.wait || home.pace() != 1 || at.in.recurring == 0) return describe_ticking_script(owner);
    at.in.recurring |= at.bit();
    at.set(lane_turn::direct, runner, runner.leaf->coroutine().address());
    return true;
}

/// This is apart so that the commonest case saves no registers. It gives true.
COFRAME_APART bool lane::describe_ticking_script(script& owner) noexcept {
    const place at = place_of(owner);
    queue_.table().set_recurring(at);
    point_entry_at(at, owner);
    return true;
}

COFRAME_APART void lane::add_ticking_branch(script& owner, branch& runner) noexcept {
    const place at = place_of(owner);
    if (is_nap(at.kind()) || at.is_due()) evict(owner);
    join& outermost = join_of(owner);
    if (strand* last = outermost.ticking.back()) {
        if (runner.precedes(as_branch(*last))) outermost.ticking_is_sorted = false;
    } else {
        outermost.ticking_is_sorted = true;
        scope_of(owner).in_lane.push_back(static_cast<strand&>(owner));
        queue_.table().set_recurring(at);
    }
    runner.become(strand_status::each_tick);
    outermost.ticking.push_back(runner);
    describe_branches(owner, at);
}

/// Brings the entry up to date with the script's ticking branches.
void lane::describe_branches(script& owner, const place& at) noexcept {
    join& outermost = join_of(owner);
    list<strand>& ticking = outermost.ticking;
    if (ticking.empty()) return clear_entry(owner, at);
    if (ticking.front() == ticking.back()) return point_entry_at(at, *ticking.front());

    if (ticking.after(*ticking.front()) == ticking.back()) {
        if (!outermost.ticking_is_sorted) sort_ticking(outermost);
        void* const left = direct_target(*ticking.front());
        void* const right = direct_target(*ticking.back());
        if (left && right && has_room_for_pair(at.in)) {
            at.set_second(*ticking.back(), right);
            return at.set(lane_turn::pair, *ticking.front(), left);
        }
    }
    at.set(lane_turn::chain, owner, &outermost);
}

void lane::sort_ticking(join& outermost) noexcept {
    outermost.ticking.sort([](strand& a, strand& b) { return as_branch(a).precedes(as_branch(b)); });
    outermost.ticking_is_sorted = true;
}

void lane::clear_entry(script& owner, const place& at) noexcept {
    if (is_nap(at.kind()) && !at.is_due()) at.in.naps[at.nap_set()] &= ~at.bit();
    if (at.kind() == lane_turn::listen && !at.is_due()) at.group()->listeners &= ~at.bit();
    at.in.due &= ~at.bit();
    at.in.recurring &= ~at.bit();
    at.set(lane_turn::none, owner, nullptr);
    // The link of a script that has been withdrawn is in its canceller's list.
    if (owner.status() != strand_status::ended) owner.link<>::unlink();
}

bool lane::start_nap(script& owner, strand& runner, frame_time left, std::size_t ticks) noexcept {
    scope_state& home = scope_of(runner);
    if (!may_nap_ || !home.is_plain() || queue_.is_skipped(home) || !runner.leaf) return false;
    // A nap needs the script's one entry, so it gives way to other branches.
    const place at = place_of(owner);
    if (at.kind() != lane_turn::none) return false;
    runner.become(strand_status::napping);
    home.in_lane.push_back(static_cast<strand&>(owner));
    at.set(prepare_nap(runner, left, ticks), runner, runner.leaf->coroutine().address());
    queue_.table().set_napping(at, nap_set_in(running_, ticks));
    return true;
}

void lane::take_listener(script& owner, lane_signal& signal) noexcept {
    COFRAME_ASSERT(owner.status() == strand_status::blocked && owner.wait->is_linked());
    scope_state& home = scope_of(owner);
    const place at = place_of(owner);
    if (!is_open_ || home.is_paused || queue_.is_skipped(home)) return;
    if (!at.in.group_for(signal) && !make_room_for_group(at.in)) return;
    if (exception_from([&] { queue_.table().set_listening(at, signal); })) return;
    owner.wait->unlink();
    owner.become(strand_status::listening);
    home.in_lane.push_back(static_cast<strand&>(owner));
    at.set(lane_turn::listen, owner, owner.leaf->coroutine().address());
}

frame_time lane::time_to_wake(const strand& napper, const place& at) const noexcept {
    const std::uint64_t ticks = at.is_due() ? 0 : (at.nap_set() - running_.frame) % script_table::nap_sets;
    return frame_time{static_cast<std::int64_t>(ticks), 0} - napper.time();
}

void lane::evict_running() noexcept {
    strand& runner = *running_.current;
    script& owner = owner_of(runner);
    const bool is_ticking_branch = &runner != &owner && runner.status() == strand_status::each_tick;
    runner.become(strand_status::idle);
    owner.busy = true;
    queue_.table().note_change();
    if (is_ticking_branch) return evict_running_branch(owner, runner);

    const place at = place_of(owner);
    COFRAME_ASSERT(at.kind() != lane_turn::none && !at.is_due());
    at.set(lane_turn::none, owner, nullptr);
    at.in.recurring &= ~at.bit();
    owner.link<>::unlink();
}

/// The branches before it have had their turns, and stay. Those after it are due.
COFRAME_APART void lane::evict_running_branch(script& owner, strand& runner) noexcept {
    while (strand* later = join_of(owner).ticking.after(runner)) evict_ticking(*later, true);
    runner.unlink();
    describe_branches(owner, place_of(owner));
}

void lane::evict_ticking(strand& runner, bool is_due) noexcept {
    runner.become(strand_status::next_tick);
    is_due ? queue_.make_ready(runner) : queue_.main_timeline().next_tick.push_back(runner);
}

void lane::evict(script& owner) noexcept {
    const place at = place_of(owner);
    if (at.kind() == lane_turn::none) return;
    COFRAME_ASSERT(!running_.current || !running_.current->is_in_lane());
    strand& listed = *at.turn().runner;
    const bool was_due = at.is_due();

    if (is_nap(at.kind())) {
        listed.set_time(listed.scope->now() + time_to_wake(listed, at));
        clear_entry(owner, at);
        listed.become(strand_status::sleeping);
        return queue_.look_at_sleeper(listed);
    }
    clear_entry(owner, at);
    if (owner.status() == strand_status::listening) {
        owner.become(strand_status::blocked);
        return was_due ? queue_.make_ready(owner) : owner.wait->rejoin();
    }
    if (!owner.has_branches) return evict_ticking(owner, was_due);
    while (strand* runner = join_of(owner).ticking.front()) evict_ticking(*runner, was_due);
}

void lane::withdraw(strand& runner) noexcept {
    COFRAME_ASSERT(runner.is_in_lane() && &runner != running_.current);
    script& owner = owner_of(runner);
    if (&runner != &owner && runner.status() == strand_status::each_tick) {
        runner.unlink();
        describe_branches(owner, place_of(owner));
    } else {
        clear_entry(owner, place_of(owner));
    }
    runner.become(strand_status::ended);
}

bool lane::is_due(const strand& runner) const noexcept {
    const script& owner = owner_of(runner);
    const strand* running = running_.current;
    if (!running || !running->is_in_lane() || &owner_of(*running) != &owner) return place_of(owner).is_due();
    return running != &runner &&
           static_cast<const branch*>(running)->precedes(static_cast<const branch&>(runner));
}

std::optional<frame_time> lane::nap_left(const strand& runner) const noexcept {
    if (runner.status() != strand_status::napping || &runner == running_.current || is_due(runner))
        return std::nullopt;
    return time_to_wake(runner, place_of(owner_of(runner)));
}

bool lane::is_consistent(script& owner) const noexcept {
    const place at = place_of(owner);
    std::size_t napping = 0, ticking = 0;
    for (strand* runner = &owner; runner; runner = next_strand(*runner)) {
        if (runner->status() == strand_status::napping) ++napping;
        if (runner->status() == strand_status::each_tick) ++ticking;
    }
    if (((at.in.recurring & at.bit()) != 0) != (ticking != 0) || napping != (is_nap(at.kind()) ? 1U : 0U))
        return false;
    if (napping + ticking == 0 && owner.status() != strand_status::listening)
        return at.kind() == lane_turn::none && !at.is_due();

    const scope_state& home = scope_of(owner);
    const bool is_withdrawn = owner.status() == strand_status::ended;
    if (!is_withdrawn && (home.is_paused || queue_.is_skipped(home) || !owner.link<>::is_linked()))
        return false;
    const auto aims_at_strand = [&](const script_table::entry& turn) {
        return turn.runner->is_in_lane() && (is_withdrawn || turn.runner == running_.current ||
                                             turn.target == direct_target(*turn.runner));
    };
    const strand& listed = *at.turn().runner;
    switch (at.kind()) {
    case lane_turn::direct: return ticking == 1 && aims_at_strand(at.turn());
    case lane_turn::pair:
        return ticking == 2 && aims_at_strand(at.turn()) && aims_at_strand(at.second_turn());
    case lane_turn::listen:
        return owner.status() == strand_status::listening &&
               (&owner == running_.current ? !at.group()
                                           : at.is_due() == !at.group() && !owner.wait->is_linked() &&
                                                 at.turn().target == owner.leaf->coroutine().address());
    case lane_turn::by_strand: return ticking == 1 && listed.is_in_lane();
    case lane_turn::chain: return ticking >= 2 && at.turn().target == &join_of(owner);
    case lane_turn::nap:
    case lane_turn::credited_nap:
        return ticking == 0 && aims_at_strand(at.turn()) && (is_withdrawn || home.is_plain()) &&
               queue_.main_timeline().clock().was_one_frame &&
               (at.kind() == lane_turn::nap) == (listed.time() == frame_time{}) &&
               (&listed == running_.current || at.is_due() == (at.nap_set() == script_table::nap_sets));
    case lane_turn::none: break;
    }
    return false;
}

} // namespace coframe::detail
