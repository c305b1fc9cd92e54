#pragma once

#include "../format/containers.hpp"
#include "../format/saved_error.hpp"

#include <coframe/detail/journal/owned_json.hpp>
#include <coframe/detail/journal/record_kind.hpp>
#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/support/list.hpp>
#include <coframe/detail/time/frame_time.hpp>
#include <coframe/tick_info.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace coframe::detail {

class record_tree;
struct backlog;
struct fork_run;
struct record_track;

inline constexpr std::array<const char*, 16> record_kind_names{
    "step",      "restartable", "once",    "patched", "wait", "tween",     "animate", "frame",
    "condition", "signal",      "receive", "acquire", "call", "subscribe", "state",   "branches"};

[[nodiscard]] constexpr const char* name_of(record_kind kind) noexcept {
    return record_kind_names[static_cast<std::size_t>(kind)];
}

/// Whether it may have a tree of its own.
[[nodiscard]] constexpr bool is_step(record_kind kind) noexcept {
    return kind == record_kind::step || kind == record_kind::restartable;
}

[[nodiscard]] constexpr bool is_timed(record_kind kind) noexcept {
    return kind >= record_kind::wait && kind <= record_kind::animate;
}

/// Whether it is a wait for the world, with no time and no hold of its own.
[[nodiscard]] constexpr bool is_untimed_wait(record_kind kind) noexcept {
    return kind >= record_kind::frame && kind <= record_kind::receive;
}

/// How far a record has come. From `finished` on it has ended.
enum class record_stage : std::uint8_t {
    restarts, // a load begins it again
    waiting,
    ready,  // its wait is over, and takes its outcome in its turn
    done,   // its outcome has come, and it needs only its turn
    doomed, // it is to be abandoned in its turn
    finished,
    lost, // it was cancelled with its branch, as the loser of a race is
    abandoned,
};

/// When the script of a scope::run had its first turn.
enum class callee_start : std::uint8_t { at_once, late, never };

/// How much is left of a length or an animation.
struct record_timing {
    std::optional<frame_time> total; // empty if it never ends
    frame_time left;
};

/// The part of a record that changes while its step is under way.
struct record_state {
    record_stage stage = record_stage::waiting;
    callee_start start = callee_start::at_once;
    frame_time credit; // the strand's when it ended or, if it has not, when it began
    std::optional<record_timing> timing;
    std::optional<owned_json> result;
    ref<saved_error> error;
    owned_json details; // what only the wait itself can read, such as a tween's ends

    [[nodiscard]] bool has_ended() const noexcept { return stage >= record_stage::finished; }
};

/// A step that is under way. A save asks it how things stand, and changes nothing.
class record_source {
public:
    virtual void describe_state(record_state& now) const = 0;

    /// Whether the state of its record's asset still matters to it.
    [[nodiscard]] virtual bool needs_asset() const noexcept { return true; }

    /// Its record is about to be destroyed.
    virtual void lose_record() noexcept = 0;

protected:
    ~record_source() = default;
};

/// Something that a wait has taken or waits for, whose state is in each save and is compared after a load.
class record_asset : public counted {
public:
    enum class sort : std::uint8_t { gate, subscription, scope };

    [[nodiscard]] virtual sort what() const noexcept = 0;

    /// Whether the script still has it, and so needs the record to get it back.
    [[nodiscard]] virtual bool is_alive() const noexcept = 0;

    [[nodiscard]] virtual owned_json describe() const = 0;
};

/// Where in its loop's code a record was made. It tells laps apart on first play, and is never saved.
struct record_site {
    std::uint32_t hash = 0;
    int line = 0; // in the coroutine that called restore(), or 0 if that is not known
};

/// The tag of a tree's list of loaded records with names, and then of its list of those with assets.
struct of_tree;

/// What a journal knows of one wait or mark. The plain link is for its track, or for a backlog until the
/// script has reached it. Whichever list it is in owns it.
struct record final : link<>, link<of_tree>, pooled, record_state {
    /// The most lengths or frames that one record stands for.
    static constexpr std::uint32_t longest_run = 1'000'000;

    explicit record(record_kind what) noexcept;
    record(const record&) = delete;
    ~record();

    /// The only way in which the stage of a reached record changes. An end drops what it needed on the way.
    void become(record_stage next) noexcept;

    /// Why its fields cannot all be so, or null.
    [[nodiscard]] const char* find_flaw() const noexcept;

    /// Whether a script that does not come to it has taken another path.
    [[nodiscard]] bool must_be_reached() const noexcept;

    [[nodiscard]] bool is_finished_length() const noexcept {
        return kind == record_kind::wait && stage == record_stage::finished && !error;
    }

    /// Whether it holds an answer that only its place ties to a question.
    [[nodiscard]] bool is_unnamed_answer() const noexcept;

    // What a save holds.
    std::optional<pooled_string> name;
    record_kind kind;
    /// For a step that has ended: its one wait, `once` if it was anything else, or `step` if that is unknown.
    record_kind sole_wait = record_kind::once;
    bool is_prompt = false;         // it ended before the branches to its right began
    bool may_be_tail = false;       // it may be the end of the lap before, which a replay does not come to
    bool ends_lap = false;          // a checkpoint with the next value came after it
    bool cancels_callee = false;    // the callee that it is in had been cancelled when it ended
    bool is_reported = false;       // a load has said that the script did not come to it
    bool was_passed = false;        // and the script had gone beyond its place
    std::uint32_t count = 1;        // of the lengths or frames in a row that it stands for
    std::uint64_t moment = 0;       // when it ended or else began, in an order that a whole game shares
    std::uint64_t first_moment = 0; // when the first of its run ended, or a call that started late began
    tick_info tick{};               // of a frame that has been reached
    std::optional<owned_json> asset_state; // as it was loaded
    ref<record_tree> inner;
    ref<fork_run> branches;

    // Its part in this run.
    enum class standing : std::uint8_t { ahead, passed, claimed, reached } place = standing::reached;
    bool is_indexed = false;
    /// Whether a finished length with no name has taken it, though it has one, and whether that name has come
    /// since.
    enum class lending : std::uint8_t { none, lent, reclaimed } lent = lending::none;
    bool is_held_in_replay = false; // it, or a record in its branches, suspends the strand in a replay
    std::uint64_t serial = 0;       // it rises along a track, and along a backlog
    record_track* home = nullptr;
    backlog* queue = nullptr; // until it is reached
    record_source* running = nullptr;
    ref<record_asset> asset;
    record_site site;
};

/// Its name or else its kind, after those of the steps around it: "outer/inner".
[[nodiscard]] std::string path_of(const record& one);

} // namespace coframe::detail
