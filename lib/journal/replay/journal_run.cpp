#include "journal_run.hpp"

#include "../format/limits.hpp"

#include <coframe/detail/scheduler/strand_queries.hpp>
#include <coframe/detail/waits/joins.hpp>

#include <algorithm>

namespace coframe::detail {
namespace {

const branch* branch_around(const strand* runner) noexcept {
    while (runner && runner->slot != strand::no_slot) runner = enclosing(*runner);
    return static_cast<const branch*>(runner);
}

std::uint32_t index_of(const branch& own) noexcept {
    return static_cast<std::uint32_t>(&own - own.parent->branches);
}

fork_run& fork_of(const branch& own) noexcept {
    return static_cast<fork_run&>(*own.parent->note);
}

/// A branch that uses its track for the first time also learns where it stands.
record_track& enter_branch(const branch& own) {
    fork_run& fork = fork_of(own);
    record_track& track = fork.branch_at(index_of(own));
    if (track.branch_number == 0 && fork.entry) {
        const record_track& parent = *fork.entry->home;
        track.branch_number =
            (parent.branch_number * 1'000'003 + index_of(own) + 1) & record_track::largest_number;
        track.is_in_race = parent.is_in_race || own.parent->policy != &join_rule::last;
        track.doomed_calls = parent.doomed_calls;
    }
    return track;
}

journal_error mixed_step(const record_tree& owner, call_site where) {
    return refusal(where,
                   "step '" + excerpt(*owner.outer->name) +
                       "' has a wait that no save can hold, so a load starts it again, and would repeat the "
                       "marks inside it; put that wait in a step of its own");
}

} // namespace

void journal_run::open(ref<game_context> shared, ref<record_tree> records) noexcept {
    context_ = std::move(shared);
    records_ = std::move(records);
}

record_track& journal_run::base_track_of(const strand& runner) {
    const branch* known = branch_around(&runner);
    if (!known) return records_->root;
    if (known->parent->note) return enter_branch(*known);

    pooled_vector<const branch*> unnoted;
    for (; known && !known->parent->note; known = branch_around(known->parent->forker))
        unnoted.push_back(known);
    record_track* track = known ? &enter_branch(*known) : &records_->root;
    for (; !unnoted.empty(); unnoted.pop_back()) {
        join& combinator = *unnoted.back()->parent;
        combinator.note = ref<counted>{begin_fork(*track->innermost, *combinator.forker).get()};
        track = &enter_branch(*unnoted.back());
    }
    return *track;
}

ref<fork_run> journal_run::begin_fork(record_track& track, const strand& forker) {
    record_tree& owner = *track.owner;
    owner.is_untouched = false;
    if (owner.mode != tree_mode::exact) return ref<fork_run>{new fork_run{owner, nullptr}};
    record* fork = owner.loaded ? owner.loaded->claim_next(track, {record_kind::branches}) : nullptr;
    if (fork)
        owner.reach(track, *fork, is_catching_up_);
    else
        fork = &owner.append(track, record_kind::branches);
    if (owner.loop.has_begun()) fork->site = site_of(forker, owner.loop.frame);
    return fork->branches;
}

const record_tree& journal_run::tree_of(const strand& runner) const noexcept {
    for (const branch* own = branch_around(&runner); own; own = branch_around(own->parent->forker)) {
        if (!own->parent->note) continue;
        const auto found_track = fork_of(*own).tracks.find(index_of(*own));
        return found_track == fork_of(*own).tracks.end() ? *fork_of(*own).owner
                                                         : *found_track->second.innermost->owner;
    }
    return *records_->root.innermost->owner;
}

void journal_run::admit_unsaved_wait(record_tree& owner, const strand& runner, const std::string& why) const {
    if (!owner.outer) throw refusal(place_of(runner), why);
    if (owner.marks() != 0 || owner.loop.has_begun()) throw mixed_step(owner, place_of(runner));
    owner.mode = tree_mode::starts_over;
    owner.unsaved_wait = place_of(runner);
}

void journal_run::admit_mark(const record_tree& owner) {
    if (owner.level > most_levels)
        past_limit("journals are nested more than 256 levels deep, at step '" + excerpt(*owner.outer->name) +
                   "'");
    if (owner.mode == tree_mode::starts_over) throw mixed_step(owner, owner.unsaved_wait);
}

void journal_run::admit_wait(const record_tree& owner, const strand& runner) const {
    if (context_->release) return;
    for (const record_tree* around = &owner; around;
         around = around->outer ? around->outer->home->owner : nullptr) {
        // A step with no marks in it names its one question.
        if (around->answers() > (around->outer && around->marks() == 0 ? 1U : 0U))
            throw refusal(
                place_of(runner),
                "an earlier answer has no name, so after a patch a load could give it to another question; "
                "put its wait in journal::step, or call set_release");
    }
}

void journal_run::tell_of_size(strand& runner) noexcept {
    has_told_of_size_ = true;
    if (is_catching_up_) return; // the game that was saved has told
    report_failure(runner, exception_from([&] {
                       throw refusal(
                           place_of(runner),
                           "the journal has passed 10,000 records, and its saves grow with it; give the "
                           "loop a checkpoint, or write it with repeated. The script goes on");
                   }));
}

void journal_run::note_orphans(record_tree& inner) noexcept {
    while (record* one = inner.find_live_asset(inner.root, 0, UINT64_MAX)) {
        one->link<of_tree>::unlink();
        std::erase_if(orphans_, [](const orphan& old) { return !old.asset->is_alive(); });
        // Without memory the save goes without this warning.
        static_cast<void>(exception_from(
            [&] { orphans_.push_back({one->name.value_or(*inner.outer->name), one->asset}); }));
    }
}

const pooled_string* journal_run::first_orphan() const noexcept {
    const auto alive =
        std::find_if(orphans_.begin(), orphans_.end(), [](auto& one) { return one.asset->is_alive(); });
    return alive == orphans_.end() ? nullptr : &alive->name;
}

void journal_run::stop_catching_up() noexcept {
    unlink();
    is_catching_up_ = false;
}

bool journal_run::expects_record(const record_tree& owner) const noexcept {
    return is_catching_up_ && owner.loaded;
}

bool journal_run::may_pass_length() noexcept {
    if (had_diverged || context_->queue.has_restarted() || passed_lengths_ == most_passed_lengths)
        return false;
    ++passed_lengths_;
    return true;
}

void journal_run::note_new_step(const record_track& track, std::string_view name) noexcept {
    passed_lengths_ = most_passed_lengths;
    if (found.new_step || !is_catching_up_ || context_->queue.has_restarted()) return;
    found.new_step.emplace();
    static_cast<void>(exception_from([&] {
        if (const record* outer = track.owner->outer) found.new_step->append(path_of(*outer)).push_back('/');
        found.new_step->append(name);
    }));
}

void journal_run::note_unverified(const record& one) noexcept {
    if (found.unverified || !is_catching_up_ || !context_->is_other_release) return;
    found.unverified.emplace();
    static_cast<void>(exception_from([&] { found.unverified->append(path_of(one)); }));
}

void journal_run::note_restart(const record& one) {
    if (is_catching_up_) found.restarted.emplace_back(path_of(one));
}

} // namespace coframe::detail
