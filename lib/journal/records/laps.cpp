#include "laps.hpp"

#include "record_tree.hpp"

#include <coframe/assert.hpp>

namespace coframe::detail {
namespace {

/// The first record of a track whose serial is above `after`, or null.
record* first_after(const record_track& track, std::uint64_t after) noexcept {
    record* first = nullptr;
    for (record* one = track.records.back(); one && one->serial > after; one = track.records.before(*one))
        first = one;
    return first;
}

record* next_of(const record& one) noexcept {
    return one.home->records.after(one);
}

/// Whether a replay of the records from `first` on lets the branches to the right begin.
bool lets_branches_begin(const record_track& track, const record* first) noexcept {
    while (track.fork && first && !first->is_held_in_replay) first = next_of(*first);
    return !track.fork || first;
}

std::uint64_t count_at(const record* first, std::uint64_t last, record_site site) noexcept {
    std::uint64_t count = 0;
    for (const record* one = first; one && one->serial <= last; one = next_of(*one))
        if (one->site.hash == site.hash) count += one->count;
    return count;
}

bool has_namesake_after(const record& one) noexcept {
    const record* other = next_of(one);
    while (other && other->name != one.name) other = next_of(*other);
    return other != nullptr;
}

/// The innermost track that both are within. Null if they run side by side.
record_track* shared_track(record_track& a, record_track& b) noexcept {
    const record* fork_of_a = nullptr;
    record_track* shared = &a;
    for (; !b.is_within(*shared); shared = shared->parent()) fork_of_a = shared->fork;
    const record_track* below = &b;
    while (below != shared && below->parent() != shared) below = below->parent();
    return below != shared && below->fork == fork_of_a ? nullptr : shared;
}

} // namespace

endless_loop::endless_loop(const promise_base* coroutine, record_track& track, std::uint64_t locals) noexcept
    : frame(coroutine) {
    begin_lap(track, locals);
}

void endless_loop::begin_lap(record_track& track, std::uint64_t locals) noexcept {
    locals_ = locals;
    checkpoints_ = track.owner->loop.checkpoints();
    track.sealed = lap_start_ = track.owner->last_serial();
}

void endless_loop::begin_next_lap(record_track& track, std::uint64_t locals) noexcept {
    record_tree& owner = *track.owner;
    if (locals != locals_ || owner.loop.checkpoints() != checkpoints_ ||
        owner.find_live_asset(track, lap_start_, UINT64_MAX)) {
        spare_start_.reset();
    } else if (track.fork && lets_branches_begin(track, first_after(track, lap_start_))) {
        if (spare_start_) owner.forget_range(track, *spare_start_, lap_start_);
        spare_start_ = lap_start_;
    } else {
        owner.forget_range(track, lap_start_, UINT64_MAX);
    }
    begin_lap(track, locals);
}

void checkpoint_loop::begin(owned_json value, const call& where, const promise_base* caller) noexcept {
    COFRAME_ASSERT(!has_begun());
    kept = std::move(value);
    frame = caller;
    home_ = where.track;
    restore_line_ = where.is_direct ? where.source_line : 0;
    const record_tree& owner = *home_->owner;
    home_->sealed = start_ = owner.last_serial();
    loaded_start_ = owner.loaded ? owner.loaded->furthest : 0;
    // The track must outlast this loop's use of it, so an endless loop around it may not forget this lap.
    ++checkpoints_;
}

void checkpoint_loop::end_lap(owned_json value, const call& where) noexcept {
    ++checkpoints_;
    record_track& track = *where.track;
    const std::uint64_t now = track.owner->last_serial();
    if (opening_ == opening::unknown) note_first_checkpoint(value, track);
    if (is_in_loop_header(where) && !track.owner->find_live_asset(track, start_, now)) {
        waiting_.reset();
        return keep(track, std::move(value), now);
    }
    record_track* shared = waiting_ ? shared_track(*waiting_->where.track, track) : nullptr;
    if (shared && shared->is_within(*home_)) keep_waiting_checkpoint(*shared);
    waiting_ = checkpoint{std::move(value), where, now};
    track.sealed = now;
}

void checkpoint_loop::note_first_checkpoint(const owned_json& value, const record_track& track) noexcept {
    // The record of a combinator that the checkpoint is in counts for nothing.
    bool has_records = false;
    const record* fork = nullptr;
    for (const record_track* around = &track; around; fork = around->fork, around = around->parent())
        has_records =
            has_records || first_after(*around, start_) != (fork && fork->serial > start_ ? fork : nullptr);
    opening_ = has_records ? opening::records : *value == **kept ? opening::same_value : opening::next_value;
}

/// In `for (int lap = restore(0);; checkpoint(++lap))`, with the body on later lines, there is no tail.
bool checkpoint_loop::is_in_loop_header(const call& where) const noexcept {
    if (!where.is_direct || where.source_line != restore_line_ || where.track != home_ || home_->fork)
        return false;
    bool has_later_line = false;
    for (const record* one = first_after(*home_, lap_start()); one; one = next_of(*one)) {
        if (one->site.line == restore_line_) return false;
        has_later_line = has_later_line || one->site.line > restore_line_;
    }
    return has_later_line;
}

void checkpoint_loop::learn_head(const record_track& track) noexcept {
    const record* first = first_after(track, start_);
    head_ = {};
    if (!first || first->serial > waiting_->serial) return;
    head_ = {&track, first->site, 0, count_at(first, waiting_->serial, first->site)};
    for (; first && first->serial <= waiting_->serial && head_.first_line == 0; first = next_of(*first))
        head_.first_line = first->site.line;
}

bool checkpoint_loop::is_surely_tail(const record& one) const noexcept {
    const int checkpoint_line = waiting_->where.source_line;
    if (opening_ == opening::next_value) return checkpoint_line != 0 && one.site.line > checkpoint_line;
    return head_.first_line != 0 && head_.first_line <= checkpoint_line && one.site.line > checkpoint_line;
}

/// The first record from `first` on that is surely of the next lap, or null.
record* checkpoint_loop::find_lap_start(record& first) const noexcept {
    const bool is_as_often = count_at(&first, UINT64_MAX, head_.site) == head_.count;
    bool has_unplaced = false;
    for (record* one = &first; one; one = next_of(*one)) {
        const int track = one->site.line;
        if (track != 0 && track < waiting_->where.source_line) {
            // What only the first lap began with may have stood between restore() and the loop.
            const bool begins_alike = track <= head_.first_line && (head_.site.line != 0 || has_unplaced);
            return begins_alike ? one : nullptr;
        }
        // A tail may be at the same place, but then the lap has more of them than the first had.
        if (one->site.hash == head_.site.hash && is_as_often) return one;
        has_unplaced = has_unplaced || track == 0;
    }
    return nullptr;
}

void checkpoint_loop::keep_waiting_checkpoint(record_track& track) noexcept {
    record* const first = first_after(track, waiting_->serial);
    if (!first) return;
    record* start = nullptr; // of the next lap; null if that has no record yet
    if (opening_ == opening::records) {
        if (head_.track != &track) learn_head(track);
        start = head_.track ? find_lap_start(*first) : nullptr;
        if (!start) return;
    } else {
        // A later lap may begin with something that the first did not.
        for (const record* one = first; one; one = next_of(*one))
            if (one->site.line != 0 && one->site.line < waiting_->where.source_line) return;
        if (waiting_->where.track != &track) return;
        if (opening_ == opening::same_value) start = first;
    }
    if (!lets_branches_begin(track, start)) return;

    // What may be of either lap stays, if a replay can tell by its name whether it comes to it.
    record* unsure = start;
    for (record* one = start ? track.records.before(*start) : track.records.back();
         one && one->serial >= first->serial; one = track.records.before(*one)) {
        if (is_surely_tail(*one)) break;
        if (!one->name || has_namesake_after(*one)) return;
        unsure = one;
    }
    const std::uint64_t last_forgotten = unsure ? unsure->serial - 1 : track.owner->last_serial();
    if (track.owner->find_live_asset(track, start_, last_forgotten)) return;
    for (record* one = unsure; one != start; one = next_of(*one)) one->may_be_tail = true;
    keep(track, std::move(waiting_->value), last_forgotten);
}

void checkpoint_loop::keep(record_track& track, owned_json value, std::uint64_t last_forgotten) noexcept {
    record_tree& owner = *track.owner;
    kept = std::move(value);
    owner.forget_range(track, start_, last_forgotten);
    if (owner.loaded) owner.loaded->forget_passed(owner, track, loaded_start_);
}

} // namespace coframe::detail
