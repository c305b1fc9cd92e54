#pragma once

#include "../replay/journal_run.hpp"
#include "laps.hpp"
#include "record.hpp"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

namespace coframe::detail {

/// The records of one journal, a *book*, which the journal shares with the steps that are under way.
///
/// In a replay each step claims the first record with its name and arm. The loser of a race claims its own
/// record, which keeps it from running. If it has none, as in version 1, it may claim a later step's. That
/// one finished after the winner, so the loser is cancelled before its turn, and gives the record back.
class journal_state {
public:
    explicit journal_state(std::shared_ptr<journal_run> shared = share_pooled<journal_run>()) noexcept
        : run(std::move(shared)), loop(*this) {}
    journal_state(const journal_state&) = delete;
    ~journal_state();

    [[nodiscard]] unsigned level() const noexcept { return level_; }
    [[nodiscard]] bool is_deepest() const noexcept;
    [[nodiscard]] std::shared_ptr<journal_state> make_inner() const;

    /// Adds a record that is no step's yet.
    step_record& append(std::string_view name, step_kind kind);

    /// To be called once all of a save's records have been appended and filled in.
    void open_for_replay();

    /// The first loaded record of that name that no step has: in that arm, or else in none.
    [[nodiscard]] step_record* claim(const step_request& request, std::uint64_t arm_number);

    /// The same in any arm, for a script whose branches have changed.
    [[nodiscard]] step_record* claim_anywhere(const step_request& request, std::uint64_t arm_number);

    void give_back(step_record& record) noexcept;

    /// Whether the race that a loaded record lost has been replayed.
    [[nodiscard]] bool is_stale(const step_record& record) const noexcept {
        return record.lost && record.beaten_by <= latest_replayed_;
    }

    /// Whether a save can do without it.
    [[nodiscard]] bool is_spent(const step_record& record) const noexcept {
        return !record.reached && !record.is_claimed && latest_replayed_ != 0 && is_stale(record);
    }

    /// Whether a step with no record has to wait, in case it is the loser of a recorded race.
    [[nodiscard]] bool has_something_to_replay() const noexcept;

    /// Whether the game that was saved had been further than the script is now.
    [[nodiscard]] bool is_behind_save() const noexcept;

    /// The script has come to a step for good: to one that it had claimed, or else to a new one.
    step_record& reach(step_record* claimed, const step_request& request, frame_rate rate);

    void forget(step_record& record) noexcept;

    /// Forgets the loaded records that `is_unwanted` picks among those that no step has.
    template <class Choice>
    void forget_unclaimed(Choice is_unwanted) noexcept {
        last_finished_ = last_position_ = 0;
        records.for_each([&](step_record& record) {
            if (record.reached) return;
            if (!record.is_claimed && is_unwanted(record)) return forget(record);
            note_position(record);
        });
    }

    /// For an unfinished step whose script is cancelled: a save still holds it, unless another step comes.
    void set_aside(step_record& record) noexcept { stopped_.push_back(record); }
    void forget_stopped() noexcept;

    std::shared_ptr<journal_run> run;   // shared with the inner journals
    list<step_record, in_book> records; // in the order in which their steps began
    laps loop;
    arm base;                      // the arm of the step around it
    std::uint64_t last_finish = 0; // a moment
    std::size_t steps_here = 0;    // that the script has come to and not left
    std::size_t steps_beaten = 0;  // those of them that have claimed a lost record
    bool starts_late = false;      // its script was saved before its first turn

private:
    /// Patches first, then by name, arm and position.
    using key = std::tuple<bool, std::string_view, std::uint64_t, std::size_t>;
    struct by_key {
        using is_transparent = void;
        static key of(const key& plain) noexcept { return plain; }
        static key of(const step_record* record) noexcept {
            return {record->kind == step_kind::patched, record->name, record->arm_number, record->position};
        }
        template <class A, class B>
        bool operator()(const A& a, const B& b) const noexcept {
            return of(a) < of(b);
        }
    };

    [[nodiscard]] step_record* first_unclaimed(const step_request& request, std::uint64_t least_arm,
                                               std::uint64_t most_arm);
    step_record* take(step_record* record) noexcept;
    void note_position(const step_record& record) noexcept;

    unsigned level_ = 1;
    list<step_record> stopped_;

    // A script mostly comes to its records in their order. They are sorted only when it does not.
    list<step_record> unsorted_;
    pooled_set<step_record*, by_key> sorted_;

    std::size_t unreached_ = 0;
    std::size_t last_finished_ = 0; // these three are positions
    std::size_t last_position_ = 0;
    std::size_t furthest_reached_ = 0;
    std::uint64_t latest_replayed_ = 0; // a moment of the save
};

/// Visits each record, and then those of its inner journal if `visit` gives true. `visit` is also given the
/// records around it, outermost first. It keeps its own stack, since some platforms have little.
template <class Visitor>
void walk_records(const journal_state& top, Visitor visit) {
    pooled_vector<step_record*> around;
    const auto after = [&](const step_record& record) {
        return (around.empty() ? top : *around.back()->inner).records.after(record);
    };
    for (step_record* record = top.records.front(); record || !around.empty();) {
        if (!record) {
            record = around.back();
            around.pop_back();
            record = after(*record);
        } else if (visit(*record, std::as_const(around)) && record->inner) {
            around.push_back(record);
            record = record->inner->records.front();
        } else {
            record = after(*record);
        }
    }
}

/// As "outer/inner".
[[nodiscard]] std::string path_of(const step_record& record, const pooled_vector<step_record*>& around);

} // namespace coframe::detail
