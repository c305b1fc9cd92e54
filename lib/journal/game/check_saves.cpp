#include "problems.hpp"
#include "saved_game.hpp"

#include <deque>

namespace coframe::detail {
namespace {

/// The game that never stopped, after one frame.
struct reference_frame {
    std::string save;
    nlohmann::json values;
};

std::optional<save_mismatch> follow_save(const checked_game& loaded, std::uint64_t saved_in,
                                         const std::deque<reference_frame>& expected) {
    save_mismatch found{
        saved_in, saved_in, {}, loaded.saves->load(nlohmann::json::parse(expected.front().save))};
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
        const nlohmann::json values = journal_access::game_of(*loaded.saves).write_values().take();
        if (std::optional<std::string> place = first_difference(expected[ahead].values, values)) {
            found.place = std::move(*place);
            return found;
        }
    }
    if (found.problems.empty()) return std::nullopt;
    found.place = found.problems.front().place;
    return found;
}

} // namespace

std::optional<save_mismatch> find_mismatch(const std::function<checked_game()>& make,
                                           const save_check_options& options) {
    // One game plays ahead, so that each load is compared with frames that were played only once.
    const checked_game straight = make();
    std::deque<reference_frame> expected;
    std::uint64_t played = 0;
    for (std::uint64_t saved_in = 1; saved_in <= options.frames; ++saved_in, expected.pop_front()) {
        while (expected.size() <= options.follow) {
            straight.play(++played);
            expected.push_back({played <= options.frames ? straight.saves->save().dump() : std::string{},
                                journal_access::game_of(*straight.saves).write_values().take()});
        }
        if (std::optional<save_mismatch> found = follow_save(make(), saved_in, expected)) return found;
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
