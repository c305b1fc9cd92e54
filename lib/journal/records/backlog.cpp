#include "backlog.hpp"

#include "record_tree.hpp"

#include <coframe/assert.hpp>

namespace coframe::detail {
namespace {

/// A loaded record's serial has its backlog's order in the upper half, and its place in the save in the
/// lower.
std::uint64_t place_in_save(const record& one) noexcept {
    return one.serial & UINT32_MAX;
}

} // namespace

void loaded_records::add(record_track& track, std::uint64_t branch_number, std::unique_ptr<record> one) {
    if (branch_number == 0 && !track.loaded) track.loaded = std::make_unique<backlog>();
    backlog& queue = branch_number == 0 ? *track.loaded : by_branch[branch_number];
    if (queue.order == 0) queue.order = ++backlogs_;
    one->home = &track;
    one->queue = &queue;
    one->serial = queue.order << 32U | ++added_;
    one->place = one->was_passed ? record::standing::passed : record::standing::ahead;
    if (one->ends_lap) queue.lap_end = one->serial;
    if (one->name) unsorted_.push_back(*one);
    list<record>& part = one->was_passed ? queue.passed : queue.ahead;
    part.push_back(*one.release());
}

backlog* loaded_records::backlog_of(record_track& track) noexcept {
    if (track.loaded || !is_flat || track.branch_number == 0) return track.loaded.get();
    // Version 1 does not number its branches.
    if (by_branch.empty()) return track.owner->root.loaded.get();
    const auto found = by_branch.find(track.branch_number);
    return found == by_branch.end() ? nullptr : &found->second;
}

/// In a flat tree all runs of a combinator share a backlog, so a loser may be left from an earlier one.
bool loaded_records::is_stale(const record& one) const noexcept {
    return is_flat && one.stage == record_stage::lost && one.moment < latest_replayed;
}

record* loaded_records::claim(record* one) noexcept {
    if (!one) return nullptr;
    COFRAME_ASSERT(one->place == record::standing::ahead || one->place == record::standing::passed);
    unindex(*one);
    one->place = record::standing::claimed;
    one->queue->claimed.push_back(*one);
    if (is_flat && one->may_be_tail && !std::exchange(has_begun_lap_, true)) forget_tails_before(*one);
    return one;
}

/// In a flat tree the branches of a tail have no record around them, which would take them with it.
void loaded_records::forget_tails_before(const record& first) noexcept {
    record_tree& owner = *first.home->owner;
    const auto forget_in = [&](const backlog& queue) {
        queue.ahead.for_each([&](record& one) {
            if (one.may_be_tail && place_in_save(one) < place_in_save(first)) owner.forget(one);
        });
    };
    if (owner.root.loaded) forget_in(*owner.root.loaded);
    for (const auto& [number, queue] : by_branch) forget_in(queue);
}

bool loaded_records::claim_again(record_track& track, record& lent) noexcept {
    lent.queue = backlog_of(track);
    if (!lent.queue) return false;
    lent.serial = lent.queue->order << 32U;
    lent.lent = record::lending::reclaimed;
    lent.is_prompt = lent.was_passed = true; // it has had its turn, and has moved the script's place
    lent.place = record::standing::claimed;
    lent.queue->claimed.push_back(lent);
    return true;
}

void loaded_records::unindex(record& one) noexcept {
    if (std::exchange(one.is_indexed, false)) sorted_.erase(&one);
    one.link<of_tree>::unlink();
}

void loaded_records::give_back(record& claimed) noexcept {
    COFRAME_ASSERT(claimed.place == record::standing::claimed);
    if (claimed.name) unsorted_.push_back(claimed);
    claimed.place = claimed.was_passed ? record::standing::passed : record::standing::ahead;
    if (claimed.was_passed) return claimed.queue->passed.push_front(claimed);
    list<record>& ahead = claimed.queue->ahead;
    record* next = ahead.front();
    while (next && next->serial < claimed.serial) next = ahead.after(*next);
    next ? claimed.link<>::link_before(*next) : ahead.push_back(claimed);
}

record* loaded_records::find_named(std::string_view name, bool is_patch, std::uint64_t least,
                                   std::uint64_t most, bool can_lose) {
    while (record* one = unsorted_.front()) {
        sorted_.insert(one);
        one->is_indexed = true;
        one->link<of_tree>::unlink();
    }
    const auto end = sorted_.upper_bound(key{is_patch, name, most, UINT64_MAX});
    for (auto next = sorted_.lower_bound(key{is_patch, name, least, 0}); next != end;) {
        record& one = **next++;
        if (!is_stale(one) && (can_lose || one.stage != record_stage::lost)) return &one;
        one.home->owner->forget(one);
    }
    return nullptr;
}

record* loaded_records::claim_named(record_track& track, std::string_view name, bool is_patch) {
    backlog* queue = backlog_of(track);
    record* found = queue && queue->passed.empty() ? queue->ahead.front() : nullptr;
    if (found && found->name == name && (found->kind == record_kind::patched) == is_patch &&
        !is_stale(*found))
        return claim(found);
    found = queue ? find_named(name, is_patch, queue->order, queue->order, true) : nullptr;
    const backlog* unnumbered = is_flat ? track.owner->root.loaded.get() : nullptr;
    if (!found && unnumbered && unnumbered != queue)
        found = find_named(name, is_patch, unnumbered->order, unnumbered->order, true);
    return claim(found);
}

record* loaded_records::claim_anywhere(const record_track& track, std::string_view name, bool is_patch) {
    // A step that is in no race any more cannot lose one.
    return claim(find_named(name, is_patch, 0, UINT64_MAX, track.fork != nullptr));
}

bool loaded_records::suits(const record& one, wait_shape shape) const noexcept {
    const bool can_throw = shape.kind == record_kind::condition || is_timed(shape.kind);
    const bool has_outcome = one.stage == record_stage::finished || one.stage == record_stage::done;
    const bool gives_it = !has_outcome || (one.error ? can_throw || shape.kind == record_kind::call
                                                     : one.result.has_value() == shape.has_value);
    if (!is_step(one.kind)) return one.kind == shape.kind && gives_it;

    // The script has dropped the name of a step that was just one wait.
    if (!is_timed(shape.kind) && !is_untimed_wait(shape.kind)) return false;
    if (!one.name) return is_untimed_wait(shape.kind);
    if (one.inner) return one.inner->sole_loaded() && suits(*one.inner->sole_loaded(), shape);
    if (one.stage == record_stage::restarts) return is_flat || shape.kind != record_kind::wait;
    if (!has_outcome) return one.has_ended() || is_untimed_wait(shape.kind);
    if (one.sole_wait != record_kind::step) return one.sole_wait == shape.kind && gives_it;
    const bool was_free = one.kind == record_kind::restartable && one.has_ended();
    return gives_it && (was_free || is_untimed_wait(shape.kind));
}

record* loaded_records::claim_next(record_track& track, wait_shape shape) noexcept {
    const backlog* queue = backlog_of(track);
    for (record* next = queue ? queue->ahead.front() : nullptr; next; next = queue->ahead.after(*next)) {
        if (is_stale(*next)) continue;
        if (suits(*next, shape)) {
            if (is_flat && next->stage == record_stage::restarts) dropped_restart = next->moment;
            return claim(next);
        }
        if (!next->may_be_tail && (next->name || !next->is_finished_length())) break;
    }
    return nullptr;
}

void loaded_records::note_reached(record& claimed, bool is_in_replay) noexcept {
    backlog& queue = *claimed.queue;
    furthest = std::max(furthest, place_in_save(claimed));
    if (claimed.was_passed) return;
    for (record* one = queue.ahead.front(); one && one->serial < claimed.serial; one = queue.ahead.front()) {
        if (one->may_be_tail || (one->is_finished_length() && !one->name && !claimed.name)) {
            one->home->owner->forget(*one);
        } else {
            one->place = record::standing::passed;
            queue.passed.push_back(*one);
        }
    }
    // Two marks have changed places, so what followed the earlier one is ahead again. After the replay it is
    // not, since a save in between would have left it out.
    if (!is_in_replay) return;
    for (record* one = queue.passed.back(); one && one->serial > claimed.serial && !one->was_passed;
         one = queue.passed.back()) {
        one->place = record::standing::ahead;
        queue.ahead.push_front(*one);
    }
}

bool loaded_records::has_finished_ahead(record_track& track) noexcept {
    const backlog* queue = backlog_of(track);
    const record* next = queue ? queue->ahead.front() : nullptr;
    while (next && (next->may_be_tail || next->stage == record_stage::lost)) next = queue->ahead.after(*next);
    return next && next->has_ended();
}

bool loaded_records::has_any_ahead(record_track& track) noexcept {
    const backlog* queue = backlog_of(track);
    return queue && !queue->ahead.empty();
}

void loaded_records::forget_passed(record_track& track, std::uint64_t after) noexcept {
    if (backlog* queue = backlog_of(track))
        queue->passed.for_each([&](record& one) {
            if (place_in_save(one) > after) track.owner->forget(one);
        });
}

void loaded_records::forget_tail(record_track& track, bool has_new_value) noexcept {
    const backlog* queue = backlog_of(track);
    // A checkpoint with the old value may come before the saved lap. Release 1.1 does not say whether it
    // does.
    if (!queue || (!has_new_value && (is_flat || queue->lap_end != 0))) return;
    for (const list<record>* part : {&queue->ahead, &queue->passed})
        part->for_each([&](record& one) {
            if (one.may_be_tail || one.serial <= queue->lap_end) track.owner->forget(one);
        });
}

} // namespace coframe::detail
