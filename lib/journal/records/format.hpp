#pragma once

#include "../format/field.hpp"
#include "journal_state.hpp"

#include <nlohmann/json.hpp>

#include <memory>
#include <utility>

// The format of a journal, which docs/save-format.md describes. Every later release must read what any
// release wrote.

namespace coframe::detail {

inline constexpr int save_version = 2;

/// Throws std::logic_error from inside a script.
void require_between_ticks(const char* call);

/// Numbers the events of a save from 1, without gaps. What this run has not reached keeps its loaded order,
/// after all that it has.
class event_numbers {
public:
    /// Brings the records of running steps up to date on the way.
    void add(journal_state& book);
    void add(std::uint64_t moment, std::uint64_t& number) {
        number = events_.size();
        events_.emplace_back(moment, &number);
    }
    void assign();

    /// For a moment of this run, such as a script's spawn.
    void add(std::uint64_t moment) { add(moment, spawns_[moment]); }
    [[nodiscard]] std::uint64_t of(std::uint64_t moment) const { return spawns_.at(moment); }

private:
    pooled_map<std::uint64_t, std::uint64_t> spawns_;
    pooled_vector<std::pair<std::uint64_t, std::uint64_t*>> events_;
};

[[nodiscard]] nlohmann::json write_time(frame_time time);
[[nodiscard]] nlohmann::json write_rate(frame_rate rate);

/// Adds "checkpoint" and "steps" to an object, for a book whose events have been numbered.
void write_book(const journal_state& book, frame_rate rate, nlohmann::json& into);

[[nodiscard]] nlohmann::json write_save(journal_state& book);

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

/// From the "checkpoint" and "steps" of an object.
[[nodiscard]] std::shared_ptr<journal_state> read_book(const save_field& saved, frame_rate rate,
                                                       event_reader& events);

[[nodiscard]] std::shared_ptr<journal_state> read_save(const nlohmann::json& saved);

} // namespace coframe::detail
