#pragma once

#include "backlog.hpp"
#include "checkpoints.hpp"
#include "laps.hpp"
#include "record.hpp"

#include <coframe/detail/journal/type_codec.hpp>
#include <coframe/detail/scheduler/call_site.hpp>

#include <memory>

namespace coframe::detail {

/// The records of a script, a step, or one branch in one run of a combinator. A
/// script of scope::run writes on its caller's track.
struct record_track {
    static constexpr std::uint64_t largest_number = (std::uint64_t{1} << 48U) - 1;

    record_track(record_tree& in, record* forked_by) noexcept : owner(&in), fork(forked_by) {}
    record_track(const record_track&) = delete;

    /// The track that has run the combinator, or null.
    [[nodiscard]] record_track* parent() const noexcept { return fork ? fork->home : nullptr; }
    [[nodiscard]] bool is_within(const record_track& outer) const noexcept;

    /// The first record whose serial is above that, or null. It searches from the back.
    [[nodiscard]] record* first_after(std::uint64_t serial) const noexcept;

    record_tree* owner;
    record* fork;
    list<record> records;            // those that the script has reached, in that order
    std::unique_ptr<backlog> loaded; // those that it has not

    // These are for a track that is running.
    record_track* innermost = this;  // that of the step which its strand is in
    std::uint64_t branch_number = 0; // how release 1.1 knew its branch
    std::uint64_t sealed = 0;        // no run is added to a record whose serial is this or less
    std::uint32_t doomed_calls = 0;  // those around its strand whose callees the replay is to cancel
    bool is_in_race = false;
    pooled_vector<endless_loop> loops; // outermost first
    std::optional<first_head> head;
};

/// One run of a combinator. Its record and its join share it.
struct fork_run final : counted {
    /// It has no record where nothing is recorded.
    fork_run(record_tree& in, record* own) noexcept : owner(&in), entry(own) {}

    [[nodiscard]] record_track& branch_at(std::uint32_t index) {
        return tracks.try_emplace(index, *owner, entry).first->second;
    }

    record_tree* owner;
    record* entry;
    pooled_map<std::uint32_t, record_track> tracks; // those that have been used
};

/// How a step that is under way goes on after a load.
enum class tree_mode : std::uint8_t {
    exact,
    starts_over, // it has had a wait that no save can hold, so it may have no marks
    restartable, // nothing in it is recorded or refused, but for a wait that is all of its work
};

/// The records of a script, or of a step that is under way.
class record_tree final : public counted {
public:
    explicit record_tree(record* step) noexcept;
    ~record_tree() override;

    /// Adds a record that the script has just come to.
    record& append(record_track& track, record_kind kind);

    /// The same for one that it had claimed from a backlog.
    void reach(record_track& track, record& claimed, bool is_in_replay) noexcept;

    /// A length that took a named record may have been a new one, and not that wait without its name. If the
    /// script now comes to the name, and to no mark in between, this claims the record again.
    [[nodiscard]] record* reclaim_lent(record_track& track, std::string_view name) noexcept;

    // For a reached record that has just been given its name, its answer or its asset, or that has ended.
    void note_name() noexcept { ++marks_; }
    void note_answer() noexcept { ++answers_; }
    void note_asset(record& one) noexcept { with_assets_.push_back(one); }
    void note_end(record& one) noexcept;

    /// Instead of that, for a step that a replay has to run again. A save has it as one that is under way,
    /// and began with that credit.
    void leave_unfolded(record& step, frame_time credit) noexcept;

    /// Destroys a record with all that is under it, at any depth.
    void forget(record& one) noexcept;

    /// The same for the reached records of a track whose serials are above `after` and up to `last`.
    void forget_range(record_track& track, std::uint64_t after, std::uint64_t last) noexcept;

    /// The first record within that range whose hold or subscription lives on, or null.
    [[nodiscard]] record* find_live_asset(const record_track& track, std::uint64_t after,
                                          std::uint64_t last) noexcept;

    /// Whether a save holds its records.
    [[nodiscard]] bool is_saved() const noexcept;

    /// Its one record, if it has just one and that has no name.
    [[nodiscard]] record* sole_reached() const noexcept;
    [[nodiscard]] record* sole_loaded() const noexcept;

    [[nodiscard]] std::uint64_t last_serial() const noexcept { return serials_; }

    // These count reached records.
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t marks() const noexcept { return marks_; }
    [[nodiscard]] std::size_t answers() const noexcept { return answers_; }

    record* outer; // the step's own record, or null
    unsigned level;
    record_track root{*this, nullptr};
    std::unique_ptr<loaded_records> loaded; // null unless it is from a save
    checkpoint_loop loop;

    tree_mode mode = tree_mode::exact;
    call_site unsaved_wait{nullptr, 0};  // what has made it start over
    const promise_base* frame = nullptr; // the step's coroutine; it is only compared
    bool is_untouched = false;           // it has had no wait, mark or lap yet
    bool sets_outer_local = false;       // a tween in it does, so it stays when its step ends
    bool starts_again = false;           // from a save, until its first wait
    type_finder types = nullptr;         // those in the step's result
    std::size_t steps_here = 0;          // that the script has come to and not left, but for calls
    std::size_t steps_beaten = 0;        // those of them that have claimed a lost record

private:
    void enlist(record_track& track, record& one) noexcept;
    void give_up_records(list<record>& doomed) noexcept;
    static void destroy_all(list<record>& doomed) noexcept;

    list<record, of_tree> with_assets_;
    std::uint64_t serials_ = 0;
    std::size_t size_ = 0;
    std::size_t marks_ = 0;
    std::size_t answers_ = 0;
};

/// Where walk_tree() has found a record.
struct record_place {
    const record* fork;          // null on the tree's own track
    std::uint64_t branch_number; // from 1 in a fork; otherwise 0, or release 1.1's number
};

/// Calls `visit(record, place)` for each record of one tree, reached or not. A fork comes before its
/// branches, which are left out if `visit` gives false. Each track keeps its order.
template <class Visitor>
void walk_tree(const record_tree& whole, Visitor visit) {
    pooled_vector<std::pair<const record_track*, record_place>> tracks;
    const auto visit_list = [&](const list<record>& records, record_place place) {
        records.for_each([&](record& one) {
            if (!visit(one, place) || !one.branches) return;
            for (const auto& [index, track] : one.branches->tracks)
                tracks.emplace_back(&track, record_place{&one, std::uint64_t{index} + 1});
        });
    };
    const auto visit_backlog = [&](const backlog& loaded, record_place place) {
        for (const list<record>* part : {&loaded.claimed, &loaded.ahead, &loaded.passed})
            visit_list(*part, place);
    };
    const auto visit_track = [&](const record_track& track, record_place place) {
        visit_list(track.records, place);
        if (track.loaded) visit_backlog(*track.loaded, place);
    };
    visit_track(whole.root, {nullptr, 0});
    if (whole.loaded)
        for (const auto& [branch_number, loaded] : whole.loaded->by_branch)
            visit_backlog(loaded, {nullptr, branch_number});
    for (std::size_t next = 0; next < tracks.size(); ++next)
        visit_track(*tracks[next].first, tracks[next].second);
}

/// Calls `visit(record)` for each record of a tree, and of the inner trees of those for which it gives true.
template <class Visitor>
void walk_trees(const record_tree& top, Visitor visit) {
    pooled_vector<const record_tree*> trees{&top};
    for (std::size_t next = 0; next < trees.size(); ++next)
        walk_tree(*trees[next], [&](record& one, record_place) {
            const bool goes_in = visit(one);
            if (goes_in && one.inner) trees.push_back(one.inner.get());
            return goes_in;
        });
}

/// Throws std::logic_error, which names the record and the rule, if the tree or one inside it breaks one.
void validate(const record_tree& top);

} // namespace coframe::detail
