#pragma once

#include "../records/record_tree.hpp"
#include "game_context.hpp"
#include "loose_ends.hpp"
#include "places.hpp"

#include <coframe/detail/journal/mark.hpp>

namespace coframe::detail {

/// What a replay has met in one script, for the load to report.
struct replay_findings {
    std::optional<pooled_string> new_step; // the first wait or mark that the save does not have
    std::optional<pooled_string> unverified;
    pooled_vector<pooled_string> restarted;
};

/// One run of one saved script: its records, where each of its strands writes, and the rules of first play.
/// The link is for the queue's list of those that are catching up.
class journal_run : public link<> {
public:
    /// A journal with more records than this tells on_error.
    static constexpr std::size_t many_records = 10'000;

    /// While it lives, a function of a wait's own is running.
    class callback {
    public:
        explicit callback(journal_run& run) noexcept : run_(run) { ++run_.callbacks; }
        callback(const callback&) = delete;
        ~callback() { --run_.callbacks; }

    private:
        journal_run& run_;
    };

    /// The journal of the running strand's script, which must have one.
    [[nodiscard]] static journal_run& of(const strand& runner) noexcept;

    void open(ref<game_context> shared, ref<record_tree> records) noexcept;
    [[nodiscard]] game_context& context() const noexcept { return *context_; }
    [[nodiscard]] record_tree& records() const noexcept { return *records_; }
    [[nodiscard]] std::uint64_t next_moment() const noexcept { return ++context_->moments; }

    /// The track of the branch that the strand is in, or else the script's. Its `innermost` is where the
    /// strand writes. The combinators around the strand get their records here, when they first need them.
    [[nodiscard]] record_track& base_track_of(const strand& runner);
    [[nodiscard]] record_track& track_of(const strand& runner) { return *base_track_of(runner).innermost; }

    /// The tree that the strand writes in. It changes nothing.
    [[nodiscard]] const record_tree& tree_of(const strand& runner) const noexcept;

    /// Whether what the running strand does now is part of an effect, or of a wait's own function. Its marks
    /// then need no record.
    [[nodiscard]] bool is_in_callback(const strand& runner) const noexcept {
        return callbacks != 0 || runner.wait;
    }

    // The rules of first play. Each throws journal_error for what would go wrong in a replay.

    /// For a wait that no save can hold. `why` goes on from "in a saved script, ".
    void admit_unsaved_wait(record_tree& owner, const strand& runner, const std::string& why) const;
    static void admit_mark(const record_tree& owner);
    void admit_wait(const record_tree& owner, const strand& runner) const;

    /// Tells on_error, once, if the tree has grown large.
    void note_size(const record_tree& owner, strand& runner) noexcept {
        if (owner.size() > many_records && !has_told_of_size_) tell_of_size(runner);
    }

    /// For a step that is about to lose its inner tree, and with it the way to give back a hold that lives
    /// on.
    void note_orphans(record_tree& inner) noexcept;

    /// The name of such a hold or subscription, or null.
    [[nodiscard]] const pooled_string* first_orphan() const noexcept;

    // The replay.

    /// From its load until all that it had done has been replayed.
    [[nodiscard]] bool is_catching_up() const noexcept { return is_catching_up_; }
    void begin_catching_up() noexcept { is_catching_up_ = true; }
    void stop_catching_up() noexcept;

    /// Whether a wait or mark of that tree ought to have a record.
    [[nodiscard]] bool expects_record(const record_tree& owner) const noexcept;

    /// Counts a length that has no record, and takes no time since the save had gone beyond it. False if the
    /// script may have left the saved path, and so has to wait.
    [[nodiscard]] bool may_pass_length() noexcept;

    void note_new_step(const record_track& track, std::string_view name) noexcept;
    void note_on_path() noexcept { passed_lengths_ = 0; }
    void note_unverified(const record& one) noexcept;
    void note_restart(const record& one);

    /// In its save it was at a wait or mark with no record yet, which a load has reported.
    bool had_diverged = false;
    replay_findings found;
    loose_ends loose;
    const mark_label* next_label = nullptr;
    const promise_base* own_wait = nullptr; // the hidden task whose next wait is the journal's own doing
    unsigned callbacks = 0;                 // effects, and functions of waits, that are running
    unsigned effects = 0;
    std::size_t unrecorded_steps = 0; // those that a replay has held back, until their turns

private:
    struct orphan {
        pooled_string name;
        ref<record_asset> asset;
    };

    void tell_of_size(strand& runner) noexcept;
    [[nodiscard]] ref<fork_run> begin_fork(record_track& track, const strand& forker);

    static constexpr std::size_t most_passed_lengths = 100'000;

    ref<game_context> context_;
    ref<record_tree> records_;
    pooled_vector<orphan> orphans_;
    std::size_t passed_lengths_ = 0; // since the last record that it took
    bool is_catching_up_ = false;
    bool has_told_of_size_ = false;
};

} // namespace coframe::detail
