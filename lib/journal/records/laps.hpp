#pragma once

#include "record.hpp"

#include <optional>

// The two ways in which a journal forgets the laps of a loop. A replay from an earlier lap is always right,
// so both forget only what they are sure of.
//
// In a branch, a lap that suspends the strand always stays. Without one, a replay could end the combinator
// before the branches to the right had begun.

namespace coframe::detail {

struct promise_base;

/// An endless `repeated`, or the run of a state machine. Each lap is replayed as if it were the first, so one
/// can be forgotten if it has left the script's locals as they were.
class endless_loop {
public:
    /// `locals` sums up the frames around the loop, at the start of its first lap.
    endless_loop(const promise_base* coroutine, record_track& track, std::uint64_t locals) noexcept;

    void begin_next_lap(record_track& track, std::uint64_t locals) noexcept;

    const promise_base* frame; // the loop's own

private:
    void begin_lap(record_track& track, std::uint64_t locals) noexcept;

    std::uint64_t locals_ = 0;
    std::uint64_t checkpoints_ = 0;
    // These are serials.
    std::uint64_t lap_start_ = 0;
    std::optional<std::uint64_t> spare_start_; // of the lap before, if it stays only because it suspends
};

/// The loop of restore() and checkpoint().
///
/// A replay gives restore() the checkpoint's value, and goes on from there. So it must not meet the records
/// of the *tail*, which is whatever the script does between the checkpoint and the start of the next lap.
/// Nothing tells where that is but the places in the code, so a checkpoint is mostly kept only when the next
/// one comes, and those places have shown where the lap between them began.
class checkpoint_loop {
public:
    /// Where restore() or checkpoint() was called.
    struct call {
        record_track* track;
        int source_line; // in the coroutine that called restore(), or 0 if that is not known
        bool is_direct;  // that is the call's own line, and not that of the last co_await
    };

    [[nodiscard]] bool has_begun() const noexcept { return home_ != nullptr; }
    [[nodiscard]] std::uint64_t checkpoints() const noexcept { return checkpoints_; }

    /// The serial at the last checkpoint, or else at restore().
    [[nodiscard]] std::uint64_t lap_start() const noexcept { return waiting_ ? waiting_->serial : start_; }

    void begin(owned_json value, const call& where, const promise_base* caller) noexcept;
    void end_lap(owned_json value, const call& where) noexcept;

    std::optional<owned_json> kept;      // what restore() is to give
    const promise_base* frame = nullptr; // the coroutine that called restore(); it is only compared

private:
    struct checkpoint {
        owned_json value;
        call where;
        std::uint64_t serial;
    };

    /// How the first lap on a track began, up to its checkpoint.
    struct lap_head {
        const record_track* track = nullptr;
        record_site site;
        int first_line = 0;      // the first that is known
        std::uint64_t count = 0; // of the waits and marks with that site
    };

    [[nodiscard]] bool is_in_loop_header(const call& where) const noexcept;
    void note_first_checkpoint(const owned_json& value, const record_track& track) noexcept;
    void keep_waiting_checkpoint(record_track& track) noexcept;
    void learn_head(const record_track& track) noexcept;
    [[nodiscard]] record* find_lap_start(record& first) const noexcept;
    [[nodiscard]] bool is_surely_tail(const record& one) const noexcept;
    void keep(record_track& track, owned_json value, std::uint64_t last_forgotten) noexcept;

    /// What came between restore() and the first checkpoint.
    enum class opening : std::uint8_t {
        unknown,
        records,
        same_value, // nothing, and it has restore()'s value: so it begins its lap
        next_value, // nothing, and it has another: so all of its lap is tail
    } opening_ = opening::unknown;

    record_track* home_ = nullptr;
    int restore_line_ = 0;
    std::uint64_t start_ = 0;        // the serial at restore()
    std::uint64_t loaded_start_ = 0; // how far the script had come in its save by then
    std::uint64_t checkpoints_ = 0;
    std::optional<checkpoint> waiting_;
    lap_head head_;
};

} // namespace coframe::detail
