#include "record_tree.hpp"

#include <coframe/assert.hpp>

namespace coframe::detail {
namespace {

void empty_backlog(backlog& loaded, list<record>& into) noexcept {
    for (list<record>* part : {&loaded.claimed, &loaded.ahead, &loaded.passed}) into.splice(*part);
}

void empty_track(record_track& track, list<record>& into) noexcept {
    into.splice(track.records);
    if (track.loaded) empty_backlog(*track.loaded, into);
}

record* sole_in(const list<record>& records) noexcept {
    record* first = records.front();
    return first && first == records.back() && !first->name && !first->branches ? first : nullptr;
}

/// Whether `next`, which has just finished, is one more of the run that `run` stands for.
bool continues(const record& run, const record& next) noexcept {
    if (run.kind != next.kind || run.name || next.name || run.stage != record_stage::finished || run.error)
        return false;
    if (run.serial <= run.home->sealed || run.count == record::longest_run) return false;
    if (run.site.hash != next.site.hash || (run.is_prompt && !next.is_prompt)) return false;
    if (next.kind == record_kind::wait) return !next.error;
    return next.kind == record_kind::frame && run.tick.frame + 1 == next.tick.frame &&
           run.tick.delta == next.tick.delta;
}

} // namespace

bool record_track::is_within(const record_track& outer) const noexcept {
    const record_track* track = this;
    while (track && track != &outer) track = track->parent();
    return track != nullptr;
}

record* record_track::first_after(std::uint64_t serial) const noexcept {
    record* first = nullptr;
    for (record* one = records.back(); one && one->serial > serial; one = records.before(*one)) first = one;
    return first;
}

record_tree::record_tree(record* step) noexcept
    : outer(step), level(step ? step->home->owner->level + 1 : 1) {}

record_tree::~record_tree() {
    list<record> doomed;
    give_up_records(doomed);
    destroy_all(doomed);
}

void record_tree::give_up_records(list<record>& doomed) noexcept {
    empty_track(root, doomed);
    if (!loaded) return;
    for (auto& [branch_number, flat] : loaded->by_branch) empty_backlog(flat, doomed);
    loaded.reset();
}

/// What is under a record joins the list, and is not destroyed in place, so that any depth is safe.
void record_tree::destroy_all(list<record>& doomed) noexcept {
    while (record* next = doomed.front()) {
        if (next->branches)
            for (auto& [index, track] : next->branches->tracks) empty_track(track, doomed);
        if (next->inner) next->inner->give_up_records(doomed);
        delete next;
    }
}

void record_tree::enlist(record_track& track, record& one) noexcept {
    COFRAME_ASSERT(track.owner == this);
    one.home = &track;
    one.serial = ++serials_;
    track.records.push_back(one);
    ++size_;
}

record& record_tree::append(record_track& track, record_kind kind) {
    auto made = std::make_unique<record>(kind);
    if (kind == record_kind::branches) made->branches = ref<fork_run>{new fork_run{*this, made.get()}};
    enlist(track, *made);
    return *made.release();
}

void record_tree::reach(record_track& track, record& claimed, bool is_in_replay) noexcept {
    COFRAME_ASSERT(loaded && claimed.place == record::standing::claimed);
    loaded->note_reached(claimed, is_in_replay);
    claimed.place = record::standing::reached;
    claimed.queue = nullptr;
    claimed.may_be_tail = claimed.ends_lap = claimed.is_reported = claimed.was_passed = false;
    enlist(track, claimed);
    if (claimed.name) note_name();
    if (claimed.is_unnamed_answer()) ++answers_;
}

record* record_tree::reclaim_lent(record_track& track, std::string_view name) noexcept {
    record* first = nullptr;
    for (record* one = track.records.back(); one && (!one->name || one->lent != record::lending::none);
         one = track.records.before(*one))
        if (one->lent == record::lending::lent && one->name == name) first = one;
    if (!first || !loaded->claim_again(track, *first)) return nullptr;
    --size_;
    --marks_;
    return first;
}

void record_tree::note_end(record& one) noexcept {
    COFRAME_ASSERT(one.has_ended() && !one.running);
    if (one.is_held_in_replay)
        for (record* fork = one.home->fork; fork && !fork->is_held_in_replay; fork = fork->home->fork)
            fork->is_held_in_replay = true;
    record* run = one.home->records.before(one);
    if (one.stage != record_stage::finished || !run || !continues(*run, one)) return;
    if (run->count++ == 1) run->first_moment = run->moment;
    run->moment = one.moment;
    run->credit = one.credit;
    run->tick = one.tick;
    forget(one);
}

void record_tree::leave_unfolded(record& step, frame_time credit) noexcept {
    COFRAME_ASSERT(step.home->owner == this && step.stage == record_stage::waiting);
    static_cast<record_state&>(step) = {};
    step.credit = credit;
    step.running = nullptr;
}

void record_tree::forget(record& one) noexcept {
    list<record> own;
    own.push_back(one);
    // Its tracks must outlast the records that are counted here, so none is destroyed yet.
    for (record* next = &one; next; next = own.after(*next)) {
        if (next->branches)
            for (auto& [index, track] : next->branches->tracks) empty_track(track, own);
        if (next->place != record::standing::reached) {
            loaded->unindex(*next);
            continue;
        }
        --size_;
        if (next->name) --marks_;
        if (next->is_unnamed_answer()) --answers_;
    }
    destroy_all(own);
}

void record_tree::forget_range(record_track& track, std::uint64_t after, std::uint64_t last) noexcept {
    for (record* next = track.records.back(); next && next->serial > after;) {
        record& one = *std::exchange(next, track.records.before(*next));
        if (one.serial <= last) forget(one);
    }
}

record* record_tree::find_live_asset(const record_track& track, std::uint64_t after,
                                     std::uint64_t last) noexcept {
    for (record* next = with_assets_.back(); next;) {
        record& one = *std::exchange(next, with_assets_.before(*next));
        if (!one.asset || !one.asset->is_alive())
            one.link<of_tree>::unlink();
        else if (one.serial > after && one.serial <= last && one.home->is_within(track))
            return &one;
    }
    return nullptr;
}

bool record_tree::is_saved() const noexcept {
    const record* only = sole_reached();
    return mode == tree_mode::exact || (mode == tree_mode::restartable && only && only->running);
}

record* record_tree::sole_reached() const noexcept {
    return sole_in(root.records);
}

record* record_tree::sole_loaded() const noexcept {
    return root.loaded && loaded->by_branch.empty() && !loop.kept ? sole_in(root.loaded->ahead) : nullptr;
}

} // namespace coframe::detail
