#include "engine.hpp"

#include <coframe/detail/countdown.hpp>

#include <utility>

namespace coframe::detail {
namespace {

constexpr unsigned deepest_spawn = 256;
constexpr std::uint32_t most_waits_in_a_round = 1'000'000;

} // namespace

// Starting

void engine::launch(scope_state& home, script& record) {
    check_limits(record);
    table.make_room();
    const visit inside{*this};
    enrol(home, record);
    start(record);
}

void engine::relaunch(scope_state& home, script& record) {
    check_limits(record);
    table.make_room();
    const ref<scope_state> keep{&home};
    const visit inside{*this};
    cancel_all(home);
    if (home.closed) return record.discard();
    table.make_room(); // destructors may have spawned
    enrol(home, record);
    if (home.dying == 0) return start(record);
    record.status = strand_status::held;
    restarts_.push_back(static_cast<strand&>(record));
}

COFRAME_INLINE void engine::check_limits(script& record) {
    // The whole nest is refused from then on, or a script that spawns itself twice would make 2^256 tries.
    spawns_overflowed_ = spawn_depth_ >= deepest_spawn || (spawns_overflowed_ && spawn_depth_ > 2);
    if (spawns_overflowed_)
        past_limit("spawn is nested more than 256 deep; does a script spawn itself before its first wait?");
    if (!current) return;

    // Scripts that wake and replace each other can keep a tick from ending, though none is a runaway.
    script& spawner = owner_of(*current);
    spawner.enter_round(round_);
    if (spawner.ancestors >= most_waits_in_a_round)
        past_limit("1,000,000 scripts have each spawned the next within one tick");
    record.round = round_;
    record.ancestors = (spawner.ancestors + 1U) & 0xff'ffffU;
}

COFRAME_INLINE void engine::enrol(scope_state& home, script& record) noexcept {
    ++record.refs;
    ++home.refs;
    record.scope = &home;
    record.id = ++scripts_made_;
    record.began = frame;
    table.add(record);
    home.scripts.push_back(record);
    for (scope_state* around = &home; around; around = around->parent) ++around->size;
    record.leaf->host = this;
}

COFRAME_INLINE void engine::start(script& record) noexcept {
    if (scope_of(record).halted) [[unlikely]]
        return set_aside(record);
    ++spawn_depth_;
    begin_turn(record);
    play(record, &record);
    --spawn_depth_;
}

void engine::start_restarts() noexcept {
    // They are taken out first, or one would start inside another's turn, as soon as any script ended there.
    list<strand> due;
    for (strand* waiting = restarts_.front(); waiting;) {
        strand& next = *std::exchange(waiting, restarts_.after(*waiting));
        if (scope_of(next).dying == 0) due.push_back(next);
    }
    while (strand* next = due.pop_front()) {
        next->status = strand_status::idle;
        const visit inside{*this};
        start(owner_of(*next));
    }
}

// Picking

void engine::drain() noexcept {
    for (;;) {
        if (!deferred_skips_.empty()) [[unlikely]]
            run_deferred_skips(true);
        disturbed = false;
        table.ready.visit_words([&](std::size_t word) {
            run_word(word);
            return !disturbed;
        });
        if (disturbed) continue;
        idle_hook* hook = idle_hooks.pop_front();
        if (!hook) return;
        hook->on_idle();
    }
}

/// Gives their turns to the scripts in a word of the ready set, until something disturbs the order.
COFRAME_INLINE void engine::run_word(std::size_t word) noexcept {
    do {
        const std::size_t slot = word * bit_tree::width + bit_tree::lowest(table.ready.word(word));
        script& owner = *table[slot].record;
        if (owner.status == strand_status::express && !pause_began_ && !skip_ && observers.empty())
            run_express(word);
        else
            take_turn(owner);
    } while (!disturbed && table.ready.word(word) != 0);
}

/// Resumes the express scripts at the front of a word of the ready set.
void engine::run_express(std::size_t word) noexcept {
    std::uint64_t& ready = table.ready.word(word);
    const std::uint64_t others = ready & ~table.express.word(word);
    script_table::entry* const entries = &table[word * bit_tree::width];
    const std::uint64_t front = ready & (others - 1) & ~others;
    const std::uint64_t behind = ready & ~front;
    for (std::uint64_t bits = front; bits != 0;) {
        script_table::entry* turn = entries + bit_tree::lowest(bits);
        bits &= bits - 1;
        ready = bits | behind;
        prefetch_frame(turn[script_table::padding].leaf.address());
        current = turn->record;
        turn->leaf.resume();
        if (reason == yield_reason::next_frame && !disturbed) [[likely]]
            continue;
        stay_express(static_cast<script&>(*current), turn);
        if (disturbed) break;
    }
    current = nullptr;
}

/// Follows an express script through calls and returns, after which it often awaits next_frame again.
COFRAME_INLINE void engine::stay_express(script& owner, script_table::entry* turn) noexcept {
    if (!disturbed) prefetch_frame(turn[script_table::padding / 2].record);
    while (reason == yield_reason::new_leaf && owner.leaf && !disturbed) owner.leaf->coroutine().resume();
    if (reason == yield_reason::next_frame && !disturbed) {
        turn->leaf = owner.leaf->coroutine();
        return;
    }
    table.express.remove(owner.slot);
    if (owner.status == strand_status::express) owner.status = strand_status::idle;
    owner.busy = true;
    play(owner, follow(owner, owner));
}

COFRAME_INLINE void engine::take_turn(script& owner) noexcept {
    strand* runner = &owner;
    if (owner.has_branches) {
        heap<branch>& ready = join_of(owner).ready;
        runner = ready.top();
        ready.erase(as_branch(*runner));
        if (ready.empty()) table.ready.remove(owner.slot);
    } else {
        table.ready.remove(owner.slot);
        if (owner.status == strand_status::express) table.express.remove(owner.slot);
    }

    const scope_state& home = scope_of(owner);
    if (home.halted || home.line != running_line_) [[unlikely]]
        return set_aside(*runner);

    runner->status = strand_status::idle;
    if (runner->wait && !ask_waiter(owner, *runner)) return;
    begin_turn(owner);
    const bool is_timer = !runner->leaf && owner.fate == doom::none;
    play(owner, is_timer ? end_branch(as_branch(*runner)) : runner);
}

void engine::set_aside(strand& runner) noexcept {
    runner.status = strand_status::held;
    if (!scope_of(runner).halted) return hold_until_skip_ends(runner);
    scope_of(runner).parked.push_back(runner);
    if (runner.wait && runner.wait->step_aside()) runner.status = strand_status::blocked;
}

/// Whether the strand is to be resumed. If not, its turn is over.
bool engine::ask_waiter(script& owner, strand& runner) noexcept {
    using verdict = waiter::verdict;
    owner.busy = true;
    current = &runner;
    verdict answer = verdict::resume;
    if (std::exception_ptr thrown = exception_from([&] { answer = runner.wait->poll(); })) {
        trail = failure_trail::note(runner, thrown);
        error = std::move(thrown);
    }
    current = nullptr;

    if (owner.fate != doom::none) {
        destroy(owner, script_state::cancelled);
        return false;
    }
    if (answer == verdict::resume) {
        runner.wait = nullptr;
        return true;
    }
    if (answer == verdict::abandon) {
        abandon(owner, runner);
        return false;
    }

    if (answer == verdict::keep_waiting) {
        runner.status = strand_status::blocked;
    } else {
        runner.status = strand_status::next_tick;
        scope_of(runner).line->next_tick.push_back(runner);
    }
    if (answer == verdict::go_next_tick) {
        begin_turn(owner);
        end_turn(owner);
    } else {
        owner.busy = false;
    }
    return false;
}

// Running

COFRAME_INLINE void engine::begin_turn(script& owner) noexcept {
    owner.busy = true;
    progressed_ = true;
    if (owner.progress == stage::started)
        return tell([&](observer& watcher) { watcher.on_resume(info_of(owner)); });
    owner.progress = stage::unnamed;
    if (owner.has_name()) announce(owner);
}

/// Resumes strands of one script for as long as one leads straight to another.
COFRAME_INLINE void engine::play(script& owner, strand* runner) noexcept {
    while (runner && owner.fate == doom::none) {
        current = runner;
        do {
            runner->leaf->coroutine().resume();
        } while (reason == yield_reason::new_leaf && runner->leaf && owner.fate == doom::none);
        runner = follow(owner, *runner);
    }
    end_turn(owner);
}

COFRAME_INLINE void engine::end_turn(script& owner) noexcept {
    current = nullptr;
    if (owner.leaf && owner.fate == doom::none)
        tell([&](observer& watcher) { watcher.on_suspend(info_of(owner)); });

    if (owner.fate != doom::none) [[unlikely]]
        destroy(owner, script_state::cancelled);
    else if (!owner.leaf)
        conclude(owner, error ? script_state::failed : script_state::finished);
    else
        owner.busy = false;
    if (trail) [[unlikely]]
        trail = {};
}

/// Acts on why `runner` gave control back. Gives the strand that goes on at once, if any.
COFRAME_INLINE strand* engine::follow(script& owner, strand& runner) noexcept {
    if (owner.fate != doom::none) return nullptr;
    if (reason == yield_reason::new_leaf) {
        if (runner.leaf) return &runner;
        return &runner == &owner ? nullptr : end_branch(as_branch(runner));
    }
    if (reason == yield_reason::forked) return start_branch(join_of(runner));
    if (reason == yield_reason::next_frame) wait_for_next_frame(runner);
    return &runner == &owner ? nullptr : after_suspension(runner);
}

COFRAME_INLINE void engine::wait_for_next_frame(strand& runner) noexcept {
    runner.set_time({});
    timeline& line = *scope_of(runner).line;
    if (is_branch(runner) || &line != &main_line) {
        runner.status = strand_status::next_tick;
        return line.next_tick.push_back(runner);
    }
    runner.status = strand_status::express;
    table.express.add(runner.slot);
    table[runner.slot].leaf = runner.leaf->coroutine();
}

bool engine::count_wait() noexcept {
    script& owner = owner_of(*current);
    owner.enter_round(round_);
    if (++owner.waits > most_waits_in_a_round) [[unlikely]]
        condemn(owner, doom::runaway);
    return !stops_here(owner);
}

// Branches

strand* engine::start_branch(join& siblings) noexcept {
    branch& next = siblings.branches[siblings.started++];
    const promise_base& combinator = *siblings.forker->leaf;
    if (next.leaf->fits_in(combinator)) [[likely]] {
        next.leaf->start_in(combinator);
        return &next;
    }
    std::exchange(next.leaf, nullptr)->coroutine().destroy();
    error = exception_from(refuse_deep_task);
    return end_branch(next);
}

/// While a combinator is starting, a branch that stops gives way to the next.
strand* engine::after_suspension(strand& runner) noexcept {
    for (strand* stopped = &runner; is_branch(*stopped);) {
        join& siblings = *as_branch(*stopped).parent;
        if (!siblings.starting) break;
        if (siblings.started != siblings.size) {
            branch& next = siblings.branches[siblings.started];
            if (next.leaf) return start_branch(siblings);
            if (!start_timer(static_cast<timed_join&>(siblings), next)) return end_branch(next);
        }
        siblings.starting = false;
        stopped = siblings.forker;
    }
    return nullptr;
}

/// False if it is over at once.
COFRAME_INLINE bool engine::start_timer(timed_join& siblings, branch& timer) noexcept {
    ++siblings.started;
    current = &timer;
    bool sleeps = false;
    if (std::exception_ptr bad = exception_from([&] { sleeps = sleep(*this, siblings.limit); }))
        error = std::move(bad);
    return sleeps;
}

strand* engine::end_branch(branch& ended) noexcept {
    join& siblings = *ended.parent;
    ended.status = strand_status::ended;
    --siblings.live;
    const bool decides = error || siblings.live == 0 || siblings.rule == join_rule::first ||
                         (siblings.rule == join_rule::leftmost && &ended == siblings.branches);
    if (!decides) return after_suspension(ended);

    current = nullptr;
    for (std::size_t i = siblings.size; siblings.live != 0 && i-- > 0;)
        if (siblings.branches[i].status != strand_status::ended) dismantle(siblings.branches[i]);
    branches -= siblings.size;
    siblings.winner = static_cast<std::uint32_t>(&ended - siblings.branches);

    strand& forker = *siblings.forker;
    forker.has_branches = false;
    forker.wait = nullptr;
    forker.status = strand_status::idle;
    forker.set_time(ended.time());
    return &forker;
}

} // namespace coframe::detail
