#include "change_watch.hpp"
#include "problems.hpp"

#include <algorithm>
#include <deque>

namespace coframe::detail {
namespace {

using nlohmann::json;

/// The game that never stopped, after one frame. It has only what is going to be looked at.
struct reference_frame {
    std::string save;
    json values;
    std::vector<unmarked_change> changes;
};

std::string text_of(call_site place, const char* otherwise) {
    return place.file ? std::string{place.file} + ':' + std::to_string(place.line) : otherwise;
}

bool covers(const unmarked_change& change, const std::string& path) {
    const json::json_pointer place{path};
    const bool was_there = change.before.contains(place);
    return was_there != change.after.contains(place) ||
           (was_there && change.before.at(place) != change.after.at(place));
}

/// As load(), but a changed value is traced to the code that has changed it.
std::vector<load_problem> load_and_trace(saved_scripts& saves, const json& file) {
    change_watch watch;
    watch.turn_to(&journal_access::game_of(saves));
    std::vector<load_problem> problems = saves.load(file);
    const std::vector<unmarked_change> changes = watch.take_changes();
    for (load_problem& problem : problems) {
        if (problem.kind != load_problem_kind::changed_value) continue;
        const auto cause = std::find_if(changes.begin(), changes.end(),
                                        [&](const auto& change) { return covers(change, problem.place); });
        if (cause == changes.end()) continue;
        problem.script = cause->script;
        problem.name = cause->kind;
        problem.message = "the script changes this value between " + text_of(cause->from, "its start") +
                          " and " + text_of(cause->to, "the end of that turn") +
                          ", and would do so again at each load; put that in journal::once";
    }
    return problems;
}

std::optional<save_mismatch> follow_save(const checked_game& loaded, std::uint64_t saved_in,
                                         const std::deque<reference_frame>& expected) {
    save_mismatch found{
        saved_in, saved_in, {}, load_and_trace(*loaded.saves, json::parse(expected.front().save))};
    for (std::size_t ahead = 0; found.problems.empty() && ahead < expected.size(); ++ahead) {
        found.differs_in = saved_in + ahead;
        try {
            if (ahead != 0) loaded.play(found.differs_in);
        } catch (const script_error& error) {
            const script_failure& first = error.failures().front();
            found.problems.push_back(
                {load_problem_kind::failed, {}, first.name, place_of(first), to_string(first)});
            break;
        }
        const owned_json values = journal_access::game_of(*loaded.saves).write_values();
        if (std::optional<std::string> place = first_difference(expected[ahead].values, *values)) {
            found.place = std::move(*place);
            return found;
        }
    }
    if (found.problems.empty()) return std::nullopt;
    found.place = found.problems.front().place;
    return found;
}

/// Takes back what was changed in place. What was added or removed stays, since scripts may refer to it.
void take_back(const json& before, const json& after, json& now) {
    if (before == after) return;
    if (!before.is_structured() && !after.is_structured()) {
        if (now == after) now = before;
    } else if (before.is_object() && after.is_object() && now.is_object()) {
        for (const auto& [key, value] : before.items())
            if (after.contains(key) && now.contains(key)) take_back(value, after[key], now[key]);
    } else if (before.is_array() && after.is_array() && now.is_array()) {
        if (before.size() != after.size() || now.size() != after.size()) return;
        for (std::size_t index = 0; index < now.size(); ++index)
            take_back(before[index], after[index], now[index]);
    }
}

/// Code that sets a value looks harmless in a replay for as long as nothing else changes that value. So this
/// changes it back, and sees whether a replay sets it again. Code whose records have been folded does not.
std::optional<save_mismatch> try_changes(const checked_game& loaded, std::uint64_t saved_in,
                                         const reference_frame& frame) {
    json file = json::parse(frame.save);
    for (auto change = frame.changes.rbegin(); change != frame.changes.rend(); ++change)
        take_back(change->before, change->after, file["kept"]);
    std::vector<load_problem> problems;
    try {
        problems = load_and_trace(*loaded.saves, file);
    } catch (const journal_error&) {
        return std::nullopt; // the values do not fit together that way
    }
    std::erase_if(problems, [](const load_problem& problem) {
        return problem.kind != load_problem_kind::changed_value || !problem.script;
    });
    if (problems.empty()) return std::nullopt;
    return save_mismatch{saved_in, saved_in, problems.front().place, problems};
}

/// Plays the game that never stops, and keeps what each load is compared with.
class reference_game {
public:
    reference_game(const std::function<checked_game()>& make, const save_check_options& options)
        : options_(options), game_(make()) {
        const bool watches_start = options.from <= 1;
        watch_.turn_to(watches_start ? &journal_access::game_of(*game_.saves) : nullptr);
        while (next_ < options.from) play_next();
        watch_.turn_to(&journal_access::game_of(*game_.saves));
    }

    [[nodiscard]] bool saves_after(std::uint64_t frame) const noexcept {
        return frame <= options_.frames && (frame - options_.from) % options_.stride == 0;
    }

    [[nodiscard]] reference_frame next() {
        const std::uint64_t frame = next_;
        if (frame > options_.frames) watch_.turn_to(nullptr);
        play_next();
        reference_frame seen{{}, {}, watch_.take_changes()};
        if (saves_after(frame) || !seen.changes.empty()) seen.save = game_.saves->save().dump();
        if ((frame - options_.from) % options_.stride <= options_.follow)
            seen.values = journal_access::game_of(*game_.saves).write_values().take();
        return seen;
    }

private:
    void play_next() {
        if (next_ != 0) game_.play(next_);
        ++next_;
    }

    save_check_options options_;
    change_watch watch_;
    checked_game game_;
    std::uint64_t next_ = 0;
};

} // namespace

std::optional<save_mismatch> find_mismatch(const std::function<checked_game()>& make,
                                           const save_check_options& options) {
    if (options.stride == 0) bad_value("the stride of check_saves is 0");
    if (options.from > std::max<std::uint64_t>(options.frames, 1))
        bad_value("check_saves would check nothing, since `from` is past `frames`");

    // One game plays ahead, so that each load is compared with frames that were played only once.
    reference_game straight{make, options};
    std::deque<reference_frame> expected;
    for (std::uint64_t saved_in = options.from; saved_in <= options.frames;
         ++saved_in, expected.pop_front()) {
        while (expected.size() <= options.follow) expected.push_back(straight.next());
        std::optional<save_mismatch> found;
        if (straight.saves_after(saved_in)) found = follow_save(make(), saved_in, expected);
        if (!found && !expected.front().changes.empty())
            found = try_changes(make(), saved_in, expected.front());
        if (found) return found;
    }
    return std::nullopt;
}

} // namespace coframe::detail

namespace coframe {

std::string to_string(const save_mismatch& mismatch) {
    std::string text = "saved in frame " + std::to_string(mismatch.saved_in) + ", it differs in frame " +
                       std::to_string(mismatch.differs_in) + " at " + mismatch.place;
    for (const load_problem& problem : mismatch.problems) text += "\n  " + to_string(problem);
    return text;
}

} // namespace coframe
