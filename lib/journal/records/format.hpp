#pragma once

#include "../format/field.hpp"
#include "record_tree.hpp"

#include <coframe/frame_rate.hpp>

#include <nlohmann/json.hpp>

#include <utility>

// The format of a script's records, which docs/save-format.md describes. Every later release must read what
// any release wrote.

namespace coframe::detail {

/// The last version of a journal that was saved by itself.
inline constexpr int single_journal_version = 2;

/// More frames than 100 years have at any rate.
inline constexpr std::int64_t most_saved_frames = 4'000'000'000'000'000;

/// The keys of the stages before `finished`. `doomed` is `done` with a flag.
inline constexpr std::array<const char*, 4> resumption_names{"restarts", "waiting", "ready", "done"};
inline constexpr std::array<const char*, 3> callee_start_names{"at once", "late", "never"};

/// The nearest time to a finite count of frames of either sign, within most_saved_frames.
[[nodiscard]] frame_time time_near(double count) noexcept;

/// The same time at another rate.
[[nodiscard]] frame_time time_at(frame_time time, frame_rate from, frame_rate to) noexcept;

/// Throws std::logic_error from inside a script.
void require_between_ticks(const char* call);

/// Numbers the events of a save from 1, without gaps. What this run has not reached keeps its loaded order,
/// after all that it has.
class event_numbers {
public:
    void add(const record_tree& top);

    /// For a moment of this run, such as a script's spawn.
    void add(std::uint64_t moment);

    void assign();

    [[nodiscard]] std::uint64_t of(std::uint64_t moment) const { return numbers_[spawns_.at(moment)]; }

    /// The numbers of a tree's events, in the order in which write_tree() comes to them.
    [[nodiscard]] const std::uint64_t* of(const record_tree& top) const {
        return numbers_.data() + trees_.at(&top);
    }

private:
    pooled_vector<std::uint64_t> numbers_; // the moments, until they are assigned
    pooled_map<std::uint64_t, std::size_t> spawns_;
    pooled_map<const record_tree*, std::size_t> trees_;
};

[[nodiscard]] nlohmann::json write_time(frame_time time);
[[nodiscard]] nlohmann::json write_rate(frame_rate rate);

/// Adds "steps", and perhaps "lap" and "flat", to an object. It changes nothing in the tree.
void write_tree(const record_tree& top, const event_numbers& numbers, nlohmann::json& into);

/// Reads the numbers of a save's events, which must all differ.
class event_reader {
public:
    [[nodiscard]] std::uint64_t read(const save_field& saved);

    /// Calls `read_all`. If it read a number twice, it is called again, to refuse the second with its place.
    template <class Reader>
    auto checking(Reader read_all) {
        auto whole = read_all();
        if (find_repeat()) static_cast<void>(read_all());
        return whole;
    }

private:
    bool find_repeat();

    pooled_vector<std::uint64_t> taken_;
    std::uint64_t repeated_ = 0;
    bool seen_ = false;
};

/// Refuses what is not a save with that key, or is newer than `newest`. `what` is as in "a journal's save".
void check_version(const save_field& saved, const char* key, int newest, const char* what);

[[nodiscard]] frame_time read_time(const save_field& time);
[[nodiscard]] frame_rate read_rate(const save_field& rate);

/// From an object that write_tree() has filled, or that a release before it has. Its times are converted from
/// the one rate to the other.
[[nodiscard]] ref<record_tree> read_tree(const save_field& saved, frame_rate saved_rate, frame_rate rate,
                                         event_reader& events);

/// From what journal::save wrote. With no rate, its times stay as they are.
[[nodiscard]] ref<record_tree> read_single_journal(const nlohmann::json& saved,
                                                   std::optional<frame_rate> rate);

} // namespace coframe::detail
