#include "format.hpp"

#include "../format/limits.hpp"

#include <coframe/detail/scheduler/whereabouts.hpp>
#include <coframe/detail/support/errors.hpp>
#include <coframe/journal_error.hpp>

#include <algorithm>
#include <cmath>

// What the formats of a journal and of a whole game share.

namespace coframe::detail {

using nlohmann::json;

frame_time time_near(double count) noexcept {
    const frame_time size =
        frame_time::from_frames(std::min(std::abs(count), static_cast<double>(most_saved_frames)));
    return count < 0 ? frame_time{} - size : size;
}

frame_time time_at(frame_time time, frame_rate from, frame_rate to) noexcept {
    if (from == to) return time;
    const double ratio = static_cast<double>(to.numerator()) * from.denominator() /
                         (static_cast<double>(to.denominator()) * from.numerator());
    return time_near(time.in_frames() * ratio);
}

void require_between_ticks(const char* call) {
    if (is_inside_any_scheduler())
        wrong_state(std::string{call} + " was called from inside a script, while the world is in the middle "
                                        "of a frame; set a flag, and do it between ticks");
}

json write_time(frame_time time) {
    const std::int64_t whole = std::clamp(time.frames, -most_saved_frames, most_saved_frames);
    if (time.part == 0 || whole != time.frames) return whole;
    // A double holds the nine decimals of no more than six digits.
    if (whole <= -1'000'000 || whole >= 1'000'000) return json::array({whole, time.part});
    constexpr std::int64_t unit = frame_time::parts_per_frame;
    return static_cast<double>(whole * unit + time.part) / unit;
}

json write_rate(frame_rate rate) {
    return json::array({rate.numerator(), rate.denominator()});
}

std::uint64_t event_reader::read(const save_field& saved) {
    const auto moment = static_cast<std::uint64_t>(saved.whole(1, INT64_MAX));
    if (moment == repeated_ && std::exchange(seen_, true)) saved.refuse("another step has the same number");
    taken_.push_back(moment);
    return moment;
}

bool event_reader::find_repeat() {
    std::sort(taken_.begin(), taken_.end());
    const auto found = std::adjacent_find(taken_.begin(), taken_.end());
    if (found != taken_.end()) repeated_ = *found;
    return repeated_ != 0;
}

void check_version(const save_field& saved, const char* key, int newest, const char* what) {
    if (saved.raw().is_string())
        throw journal_error("coframe: the save is a string; parse it first, or load it from a std::istream");
    if (!saved.raw().contains(key))
        throw journal_error(std::string{"coframe: this is not "} + what + ": it has no \"" + key + '"');
    const save_field stated = saved.at(key);
    // Nothing else has been looked at yet, and a message may quote only what is sound.
    if (!stated.raw().is_number()) stated.refuse("expected a number");
    const std::int64_t version = stated.whole(1, INT64_MAX);
    if (version > newest)
        throw journal_error(std::string{"coframe: the save is from a newer release: /"} + key +
                            " is version " + std::to_string(version) + ", and this one reads up to version " +
                            std::to_string(newest));
    if (const auto flaw = find_flaw(saved.raw(), most_json_levels)) flaw->raise("the save");
}

frame_time read_time(const save_field& time) {
    if (!time.raw().is_array()) return time_near(time.number(static_cast<double>(most_saved_frames)));
    time.count(2, 2);
    return {time.item(0).whole(-most_saved_frames, most_saved_frames),
            static_cast<std::uint32_t>(time.item(1).whole(0, frame_time::parts_per_frame - 1))};
}

frame_rate read_rate(const save_field& rate) {
    rate.count(2, 2);
    return {rate.item(0).whole(1, frame_rate::largest_term), rate.item(1).whole(1, frame_rate::largest_term)};
}

} // namespace coframe::detail
