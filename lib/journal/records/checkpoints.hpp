#pragma once

#include "record.hpp"

#include <optional>

// A replay gives restore() the value of a checkpoint, and goes on from there. So it must begin at the records
// of the right lap. Those between two checkpoints are the *tail* of one lap and then the *head* of the next,
// and nothing marks the border but their places in the code.
//
// So a checkpoint is mostly kept only when the next one comes. Each record between them at which the lap may
// begin stays, with the flag `may_be_tail`. A replay begins at the first that suits it, or drops them all if
// it comes to its checkpoint first. Where that could be the wrong one, nothing is forgotten, since a replay
// from an earlier lap is always right.

namespace coframe::detail {

struct promise_base;

/// What one track had recorded when the first checkpoint within it came.
struct first_head {
    int source_line = 0;           // the first that is known
    int last_line = 0;             // the highest
    std::uint32_t hash = 0;        // of the site of its first wait
    std::uint64_t count = 0;       // of the waits with that site
    std::uint64_t effects_end = 0; // the serial of the last effect that may stand before the loop
    bool may_forget = true;        // false if the tracks around it have the records of earlier laps

    /// Whether it does not show how a lap begins.
    [[nodiscard]] bool is_blank() const noexcept { return source_line == 0 && count == 0; }
};

/// The loop of restore() and checkpoint(). It relies on its tree to keep the tracks of its calls alive.
class checkpoint_loop {
public:
    /// Where restore() or checkpoint() was called.
    struct call {
        record_track* track;
        int source_line; // in the coroutine that called restore(), or 0 if that is not known
        int own_line;    // of the call itself, wherever that is written
        bool is_direct;  // it is written in that coroutine
    };

    [[nodiscard]] bool has_begun() const noexcept { return home_ != nullptr; }
    [[nodiscard]] std::uint64_t checkpoints() const noexcept { return checkpoints_; }

    /// The serial at the last checkpoint, or else at restore().
    [[nodiscard]] std::uint64_t lap_start() const noexcept { return last_ ? last_->serial : start_; }

    void begin(owned_json value, const call& where) noexcept;
    void end_lap(owned_json value, const call& where) noexcept;

    std::optional<owned_json> kept; // what restore() is to give
    // These are of the call of restore(), and are only compared.
    const promise_base* frame = nullptr;
    const char* function = nullptr;

private:
    struct checkpoint {
        owned_json value;
        call where;
        std::uint64_t serial;
    };

    /// Which lap begins with a checkpoint's value. One with restore()'s value, after some records, may be
    /// that of a lap which has changed nothing, or of a counter which is raised later. It is unknown until
    /// two in a row agree.
    enum class value_of : std::uint8_t { unknown, this_lap, next_lap };

    void note_first(const checkpoint& first) noexcept;
    void note_heads(record_track& track, bool may_forget) const noexcept;
    [[nodiscard]] bool is_in_loop_header(const checkpoint& now) const noexcept;
    [[nodiscard]] bool forget_laps(checkpoint& now) noexcept;
    [[nodiscard]] bool forget_before_head(checkpoint& from, checkpoint& to) noexcept;
    void keep(record_track& track, owned_json value, std::uint64_t after, std::uint64_t last) noexcept;

    record_track* home_ = nullptr;
    value_of values_ = value_of::unknown;
    int restore_line_ = 0;
    int first_own_line_ = 0;         // of the first checkpoint, or 0 before that
    std::uint64_t start_ = 0;        // the serial at restore()
    std::uint64_t loaded_start_ = 0; // how far the script had come in its save by then
    std::uint64_t checkpoints_ = 0;
    std::optional<checkpoint> last_; // neither has been kept
    std::optional<checkpoint> earlier_;
};

} // namespace coframe::detail
