#pragma once

#include "record.hpp"

#include <string_view>
#include <tuple>

// Which loaded record belongs to the wait or the mark that a script has come to.
//
// A mark is known by its name, its track, and how often that name has come up there. Anything else is known
// by its track, its order and its kind: it takes the next record, or none. Taking a record moves the script's
// place on the track to there, so what has no name is counted from the last mark.

namespace coframe::detail {

/// The loaded records of one track that the script has not reached.
struct backlog : pooled {
    list<record> claimed; // by steps that are held back
    list<record> ahead;
    list<record> passed;
    std::uint64_t order = 0;   // among its tree's
    std::uint64_t lap_end = 0; // the serial of the record that ends a lap, if any does
};

/// What a wait with no name asks of a record.
struct wait_shape {
    record_kind kind;
    bool has_value = false;
};

/// All that a tree has from a save.
class loaded_records : public pooled {
public:
    /// Adds a record of the save to its track. A flat tree has none but its own, and `branch_number` says
    /// more.
    void add(record_track& track, std::uint64_t branch_number, std::unique_ptr<record> one);

    // Each of these takes a record away from all other steps, or gives null.

    [[nodiscard]] record* claim_named(record_track& track, std::string_view name, bool is_patch);

    /// The same on any track, for a script whose branches have changed.
    [[nodiscard]] record* claim_anywhere(const record_track& track, std::string_view name, bool is_patch);

    [[nodiscard]] record* claim_next(record_track& track, wait_shape shape) noexcept;

    void give_back(record& claimed) noexcept;

    /// Whether that record will do for such a wait, even if it is a step's.
    [[nodiscard]] bool suits(const record& one, wait_shape shape) const noexcept;

    /// Whether the game that was saved had finished something more on that track.
    [[nodiscard]] bool has_finished_ahead(record_track& track) noexcept;

    [[nodiscard]] bool has_any_ahead(record_track& track) noexcept;

    /// Forgets the records that the script has gone past and that come after that place in the save.
    void forget_passed(record_track& track, std::uint64_t after) noexcept;

    /// For a script that has come to its first checkpoint, and so to none of the tail that is still ahead. If
    /// that has a new value, the script is also past the record that ends its lap.
    void forget_tail(record_track& track, bool has_new_value) noexcept;

    // For the tree.
    void note_reached(record& claimed, bool is_in_replay) noexcept;
    [[nodiscard]] bool claim_again(record_track& track, record& lent) noexcept;
    void unindex(record& one) noexcept;

    /// It is from release 1.1 or earlier, which knew branches only by a number, and left some losers out.
    bool is_flat = false;
    pooled_map<std::uint64_t, backlog> by_branch;
    std::uint64_t furthest = 0;        // the last place in the save that has been reached
    std::uint64_t latest_replayed = 0; // a moment of the save
    /// The moment of a step that starts again, if the script has dropped its name. A flat tree has no records
    /// of the waits that were inside it.
    std::uint64_t dropped_restart = 0;

private:
    /// Patches first, then by name, backlog and order.
    using key = std::tuple<bool, std::string_view, std::uint64_t, std::uint64_t>;
    struct by_key {
        using is_transparent = void;
        static key of(const key& plain) noexcept { return plain; }
        static key of(const record* one) noexcept {
            return {one->kind == record_kind::patched, *one->name, one->serial >> 32U, one->serial};
        }
        template <class A, class B>
        bool operator()(const A& a, const B& b) const noexcept {
            return of(a) < of(b);
        }
    };

    [[nodiscard]] backlog* backlog_of(record_track& track) noexcept;
    [[nodiscard]] record* find_named(std::string_view name, bool is_patch, std::uint64_t least,
                                     std::uint64_t most, bool can_lose);
    [[nodiscard]] bool is_stale(const record& one) const noexcept;
    record* claim(record* one) noexcept;
    void forget_tails_before(const record& first) noexcept;

    // A script mostly comes to its marks in their order. They are sorted only when it does not.
    list<record, of_tree> unsorted_;
    pooled_set<record*, by_key> sorted_;
    std::uint64_t backlogs_ = 0;
    std::uint64_t added_ = 0;
    bool has_begun_lap_ = false;
};

} // namespace coframe::detail
