#pragma once

#include "record.hpp"

#include <optional>

namespace coframe::detail {

struct promise_base;

/// Whether a replay of the records from `first` on lets the branches to the right begin. In a branch, a loop
/// always keeps a lap that suspends the strand. Without one, a replay could end the combinator too soon.
[[nodiscard]] bool lets_branches_begin(const record_track& track, const record* first) noexcept;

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

} // namespace coframe::detail
