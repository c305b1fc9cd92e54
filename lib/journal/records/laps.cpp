#include "laps.hpp"

#include "../format/limits.hpp"
#include "journal_state.hpp"

#include <coframe/detail/scheduler/strand_queries.hpp>

namespace coframe::detail {
namespace {

/// Sums up the lines of the innermost tasks, to tell apart two steps of one name. It is never saved.
std::uint64_t site_of(const strand& runner) noexcept {
    std::uint64_t site = 0;
    int left = 32;
    for (const strand* around = &runner; around && left > 0; around = enclosing(*around))
        for (const promise_base* task = around->leaf; task && left-- > 0; task = task->parent)
            site = site * 1'000'003 + static_cast<std::uint64_t>(task->is_hidden ? 0 : task->line);
    return site;
}

} // namespace

void laps::begin(nlohmann::json value, const strand* caller) {
    if (restored_)
        wrong_state("restore was called twice on one journal, which keeps one checkpoint; give the second "
                    "loop an inner journal, with step(name, [](journal& inner) { ... })");
    if (caller) home_ = arm{*caller};
    restored_ = true;
    kept = std::move(value);
}

void laps::end_lap(nlohmann::json value, const strand* caller, call_site where) {
    if (!restored_) wrong_state("checkpoint was called before restore, so nothing would read its value back");
    const arm branch = caller ? arm{*caller} : arm{};
    if (caller && book_.run->is_checked(*caller)) refuse_subscriptions(branch, where);
    if (waiting_ && !book_.run->is_replaying()) keep_with_tail(branch);
    ++count_;
    waiting_ = checkpoint{std::move(value), branch};
    if (!caller) keep(branch, [](const step_record&) { return true; });
}

void laps::refuse_subscriptions(const arm& branch, call_site where) const {
    records_.for_each([&](const step_record& record) {
        const step_asset* asset = record.asset.get();
        if (asset && asset->what() == step_asset::sort::subscription && asset->is_alive() &&
            !record.branch.is_beside(branch))
            throw refusal(where, "a checkpoint would forget subscription '" + excerpt(record.name) +
                                     "', which lives on; subscribe before restore, or end it within the lap");
    });
}

template <class Choice>
void laps::keep(const arm& around, Choice is_over) noexcept {
    kept = std::move(waiting_->value);
    if (!(around == last_loop_)) {
        outside_.splice(records_);
        records_.splice(outside_);
        last_loop_ = around;
    }
    records_.for_each([&](step_record& record) {
        if (!record.branch.is_within(around)) {
            record.in_lap = record.may_be_tail = false;
            outside_.push_back(record);
            return;
        }
        record.may_be_tail = !is_over(record);
        if (!record.may_be_tail && record.finished && !(record.asset && record.asset->is_alive()))
            book_.forget(record);
    });
    waiting_.reset();

    // A changed script has left out some steps of the saved lap. If it has reached none of that lap's steps
    // they stay, because they may be what came after the loop.
    if (saved_lap_ != saved_lap::entered) return;
    saved_lap_ = saved_lap::forgotten;
    book_.forget_unclaimed([](const step_record& record) { return record.in_lap; });
}

void laps::keep_with_tail(const arm& next) {
    const arm last = waiting_->branch;
    if (last.is_beside(next)) return;
    const arm around = last.shared_with(next);
    const auto is_over = [&](const step_record& record) {
        return record.stamp.lap < count_ || record.branch.shares_combinator(last, around);
    };

    // A replay could not tell a tail that has the head's name from the head.
    bool has_namesake = false;
    for (const step_record* record = records_.front(); record; record = records_.after(*record)) {
        if (is_over(*record) || !record->branch.is_within(around)) continue;
        if (record->stamp.is_head && has_namesake) return;
        if (record->stamp.is_head) break;
        has_namesake = has_namesake || record->name == head_name_;
    }
    keep(around, is_over);
}

lap_stamp laps::arrive(const step_request& request, const strand& runner, const arm& branch,
                       const step_record* claimed) {
    if (!restored_ || (home_ && !branch.is_within(*home_))) return {};
    if (!head_name_) {
        head_name_ = request.name;
        head_site_ = site_of(runner);
    }
    if (has_tail_ && claimed && claimed->may_be_tail) {
        has_tail_ = false;
        book_.forget_unclaimed([&](const step_record& record) {
            return record.may_be_tail && record.position < claimed->position;
        });
    }
    const bool is_head = request.name == *head_name_ && site_of(runner) == head_site_;
    if (waiting_ && waiting_->is_fresh && !branch.is_beside(waiting_->branch)) {
        waiting_->is_fresh = false;
        if (is_head && !claimed && !book_.run->is_replaying())
            keep(branch.shared_with(waiting_->branch), [](const step_record&) { return true; });
    }
    return {count_, true, is_head};
}

void laps::add(step_record& record, const arm& branch, lap_stamp stamp) noexcept {
    if (stamp.in_loop && record.in_lap && saved_lap_ == saved_lap::untouched) saved_lap_ = saved_lap::entered;
    record.in_lap = stamp.in_loop;
    if (!stamp.in_loop) return;
    record.branch = branch;
    record.stamp = stamp;
    records_.push_back(record);
}

} // namespace coframe::detail
