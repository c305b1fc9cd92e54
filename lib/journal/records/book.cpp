#include "book.hpp"

#include <coframe/assert.hpp>

namespace coframe::detail {
namespace {

void empty_backlog(backlog& loaded, list<record>& into) noexcept {
    for (list<record>* part : {&loaded.claimed, &loaded.ahead, &loaded.passed}) into.splice(*part);
}

void empty_track(track& line, list<record>& into) noexcept {
    into.splice(line.records);
    if (line.loaded) empty_backlog(*line.loaded, into);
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

bool track::is_within(const track& outer) const noexcept {
    const track* line = this;
    while (line && line != &outer) line = line->parent();
    return line != nullptr;
}

book::book(record* step) noexcept : outer(step), level(step ? step->home->owner->level + 1 : 1) {}

book::~book() {
    list<record> doomed;
    give_up_records(doomed);
    destroy_all(doomed);
}

void book::give_up_records(list<record>& doomed) noexcept {
    empty_track(root, doomed);
    if (!loaded) return;
    for (auto& [arm, flat] : loaded->by_arm) empty_backlog(flat, doomed);
    loaded.reset();
}

/// What is under a record joins the list, and is not destroyed in place, so that any depth is safe.
void book::destroy_all(list<record>& doomed) noexcept {
    while (record* next = doomed.front()) {
        if (next->branches)
            for (auto& [index, line] : next->branches->tracks) empty_track(line, doomed);
        if (next->inner) next->inner->give_up_records(doomed);
        delete next;
    }
}

void book::enlist(track& line, record& one) noexcept {
    COFRAME_ASSERT(line.owner == this);
    one.home = &line;
    one.serial = ++serials_;
    line.records.push_back(one);
    ++size_;
}

record& book::append(track& line, record_kind kind) {
    auto made = std::make_unique<record>(kind);
    if (kind == record_kind::branches) made->branches = ref<fork_run>{new fork_run{*this, made.get()}};
    enlist(line, *made);
    return *made.release();
}

void book::reach(track& line, record& claimed) noexcept {
    COFRAME_ASSERT(loaded && claimed.place == record::standing::claimed);
    loaded->note_reached(*this, claimed);
    claimed.place = record::standing::reached;
    claimed.queue = nullptr;
    claimed.may_be_tail = claimed.is_reported = claimed.was_passed = false;
    enlist(line, claimed);
    if (claimed.name) note_name();
    if (claimed.is_unnamed_answer()) ++answers_;
}

void book::note_end(record& one) noexcept {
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

void book::forget(record& one) noexcept {
    list<record> own;
    own.push_back(one);
    // Its tracks must outlast the records that are counted here, so none is destroyed yet.
    for (record* next = &one; next; next = own.after(*next)) {
        if (next->branches)
            for (auto& [index, line] : next->branches->tracks) empty_track(line, own);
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

void book::forget_range(track& line, std::uint64_t after, std::uint64_t last) noexcept {
    for (record* next = line.records.back(); next && next->serial > after;) {
        record& one = *std::exchange(next, line.records.before(*next));
        if (one.serial <= last) forget(one);
    }
}

record* book::find_live_asset(const track& line, std::uint64_t after, std::uint64_t last) noexcept {
    for (record* next = with_assets_.back(); next;) {
        record& one = *std::exchange(next, with_assets_.before(*next));
        if (!one.asset || !one.asset->is_alive())
            one.link<of_book>::unlink();
        else if (one.serial > after && one.serial <= last && one.home->is_within(line))
            return &one;
    }
    return nullptr;
}

bool book::is_saved() const noexcept {
    const record* only = sole_reached();
    return mode == book_mode::exact || (mode == book_mode::restartable && only && only->running);
}

record* book::sole_reached() const noexcept {
    return sole_in(root.records);
}

record* book::sole_loaded() const noexcept {
    return root.loaded && loaded->by_arm.empty() && !loop.kept ? sole_in(root.loaded->ahead) : nullptr;
}

} // namespace coframe::detail
