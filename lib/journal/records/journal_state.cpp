#include "journal_state.hpp"

#include "../format/limits.hpp"

#include <algorithm>
#include <iterator>

namespace coframe::detail {

journal_state::~journal_state() {
    // The records of inner journals are taken over and not destroyed in place, so any depth is safe.
    while (step_record* record = records.front()) {
        if (record->inner.use_count() == 1) records.splice(record->inner->records);
        if (record->asset && record->asset->is_alive()) run->note_stray(*record);
        delete record;
    }
}

bool journal_state::is_deepest() const noexcept {
    return level_ >= most_levels;
}

std::shared_ptr<journal_state> journal_state::make_inner() const {
    auto inner = share_pooled<journal_state>(run);
    inner->level_ = level_ + 1;
    return inner;
}

step_record& journal_state::append(std::string_view name, step_kind kind) {
    auto record = std::make_unique<step_record>();
    record->name = name;
    record->kind = kind;
    record->rate = run->rate;
    records.push_back(*record);
    return *record.release();
}

void journal_state::note_position(const step_record& record) noexcept {
    if (!record.must_be_reached()) return;
    last_position_ = record.position;
    if (record.finished) last_finished_ = record.position;
}

void journal_state::open_for_replay() {
    std::size_t position = 0;
    bool has_losers = false;
    records.for_each([&](step_record& record) {
        record.position = ++position;
        unsorted_.push_back(record);
        note_position(record);
        if (record.must_be_reached()) ++unreached_;
        has_losers = has_losers || record.lost;
        if (record.may_be_tail) loop.expect_tail();
    });
    if (position != 0) run->await_replay();
    if (!has_losers) return;

    pooled_vector<step_record*> ended;
    records.for_each([&](step_record& record) {
        if (record.finished) ended.push_back(&record);
    });
    std::sort(ended.begin(), ended.end(), [](auto* a, auto* b) { return a->moment < b->moment; });
    std::uint64_t winner = 0;
    for (step_record* record : ended) {
        if (!record->lost) winner = record->moment;
        record->beaten_by = winner;
    }
}

step_record* journal_state::first_unclaimed(const step_request& request, std::uint64_t least_arm,
                                            std::uint64_t most_arm) {
    while (step_record* record = unsorted_.front()) {
        sorted_.insert(record);
        record->link<>::unlink();
    }
    const bool is_patch = request.kind == step_kind::patched;
    for (auto next = sorted_.lower_bound(key{is_patch, request.name, least_arm, 0}); next != sorted_.end();) {
        step_record& record = **next++;
        if ((record.kind == step_kind::patched) != is_patch || record.name != request.name ||
            record.arm_number > most_arm)
            break;
        if (!is_stale(record)) return &record;
        forget(record);
    }
    return nullptr;
}

step_record* journal_state::take(step_record* record) noexcept {
    if (!record) return nullptr;
    if (record->link<>::is_linked())
        record->link<>::unlink();
    else
        sorted_.erase(record);
    record->is_claimed = true;
    return record;
}

step_record* journal_state::claim(const step_request& request, std::uint64_t arm_number) {
    if (sorted_.empty()) {
        step_record* next = unsorted_.front();
        if (!next) return nullptr;
        if (next->kind == request.kind && next->arm_number == arm_number && next->name == request.name &&
            !is_stale(*next))
            return take(next);
    }
    step_record* found = first_unclaimed(request, arm_number, arm_number);
    return take(found || arm_number == 0 ? found : first_unclaimed(request, 0, 0));
}

step_record* journal_state::claim_anywhere(const step_request& request, std::uint64_t arm_number) {
    step_record* found = first_unclaimed(request, 0, UINT64_MAX);
    // A step that is in no race any more cannot lose one.
    while (found && found->lost && arm_number == 0) {
        forget(*found);
        found = first_unclaimed(request, 0, UINT64_MAX);
    }
    return take(found);
}

void journal_state::give_back(step_record& record) noexcept {
    record.is_claimed = false;
    // Sorting could fail for want of memory, so it is left to the next claim.
    step_record* first = unsorted_.front();
    if (!first || record.position < first->position) return unsorted_.push_front(record);
    while (first && first->position < record.position) first = unsorted_.after(*first);
    first ? record.link<>::link_before(*first) : unsorted_.push_back(record);
}

bool journal_state::has_something_to_replay() const noexcept {
    // Records that the script has passed by must not change its order of events for the rest of the run.
    const replay_queue& queue = run->queue();
    return queue.is_loading() || queue.holds_any() ||
           (unreached_ != 0 && (queue.is_catching_up() || last_finished_ > furthest_reached_));
}

bool journal_state::is_behind_save() const noexcept {
    return run->is_replaying() || last_finished_ > furthest_reached_ ||
           (run->queue().is_catching_up() && last_position_ > furthest_reached_);
}

step_record& journal_state::reach(step_record* claimed, const step_request& request, frame_rate rate) {
    step_record& record = claimed ? *claimed : append(request.name, request.kind);
    if (claimed) {
        record.convert_to(rate);
        furthest_reached_ = std::max(furthest_reached_, record.position);
        if (record.finished && !record.lost) latest_replayed_ = std::max(latest_replayed_, record.moment);
        if (record.must_be_reached()) --unreached_;
    }
    record.rate = rate;
    record.reached = true;
    record.is_claimed = false;
    record.moment = run->next_moment();
    return record;
}

void journal_state::forget(step_record& record) noexcept {
    if (!record.reached) {
        if (!record.is_claimed && !record.link<>::is_linked()) sorted_.erase(&record);
        if (record.must_be_reached()) --unreached_;
    }
    delete &record;
}

void journal_state::forget_stopped() noexcept {
    while (step_record* record = stopped_.pop_front()) forget(*record);
}

std::string path_of(const step_record& record, const pooled_vector<step_record*>& around) {
    std::string path;
    for (const step_record* outer : around) path.append(outer->name).push_back('/');
    return path.append(record.name);
}

} // namespace coframe::detail
