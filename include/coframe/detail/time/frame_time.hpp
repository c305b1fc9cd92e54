#pragma once

#include <cstdint>

namespace coframe::detail {

/// A moment or a stretch of a scope's time: `frames + part / 1,000,000,000`. Integers, so that it does not
/// drift and is the same on every platform.
struct frame_time {
    static constexpr std::uint32_t parts_per_frame = 1'000'000'000;
    /// Differences smaller than this many parts, 1/1000 frame, are ignored.
    static constexpr std::uint32_t tolerance = 1'000'000;

    std::int64_t frames = 0;
    std::uint32_t part = 0; // less than parts_per_frame

    /// Whether a wait with this much left is over.
    [[nodiscard]] bool is_used_up() const noexcept { return frames < 0 || (frames == 0 && part < tolerance); }

    /// How many ticks at speed 1 a wait takes that has this much left, which is not negative.
    [[nodiscard]] std::uint64_t ticks_to_use_up() const noexcept {
        return static_cast<std::uint64_t>(frames) + (part >= tolerance ? 1 : 0);
    }

    [[nodiscard]] double in_frames() const noexcept {
        return static_cast<double>(frames) + static_cast<double>(part) / parts_per_frame;
    }

    /// The nearest value to a count of frames that is not negative.
    static frame_time from_frames(double count) noexcept {
        const auto whole = static_cast<std::int64_t>(count);
        const auto halves =
            static_cast<std::uint32_t>((count - static_cast<double>(whole)) * (2.0 * parts_per_frame));
        const std::uint32_t parts = (halves + 1) / 2;
        return parts == parts_per_frame ? frame_time{whole + 1, 0} : frame_time{whole, parts};
    }

    friend frame_time operator+(frame_time a, frame_time b) noexcept {
        const std::uint32_t sum = a.part + b.part;
        const bool carry = sum >= parts_per_frame;
        return {a.frames + b.frames + carry, carry ? sum - parts_per_frame : sum};
    }

    friend frame_time operator-(frame_time a, frame_time b) noexcept {
        const bool borrow = a.part < b.part;
        return {a.frames - b.frames - borrow, borrow ? a.part + parts_per_frame - b.part : a.part - b.part};
    }

    friend bool operator<(frame_time a, frame_time b) noexcept {
        return a.frames != b.frames ? a.frames < b.frames : a.part < b.part;
    }

    friend bool operator==(frame_time, frame_time) noexcept = default;
};

} // namespace coframe::detail
