#include "edited_stories.hpp"
#include "whole_games.hpp"

#include <iostream>
#include <string>

// Tries generated games of every sort, and shrinks each that has a fault: journal_long_run FIRST_SEED SEEDS

namespace {

using namespace whole_games;

verdict try_and_shrink(sort what, std::uint32_t seed) {
    const game_plan plan = plan_of(what, seed);
    verdict result = try_game(what, plan);
    if (result.fault.empty()) return result;
    const game_plan small =
        shrunk(plan, [what](const game_plan& p) { return !try_game(what, p).fault.empty(); });
    result.fault = try_game(what, small).fault + '\n' + to_string(small);
    return result;
}

} // namespace

int main(int count, char** arguments) {
    if (count != 3) {
        std::cerr << "usage: journal_long_run FIRST_SEED SEEDS\n";
        return 2;
    }
    const auto first = static_cast<std::uint32_t>(std::stoul(arguments[1]));
    const auto seeds = static_cast<std::uint32_t>(std::stoul(arguments[2]));
    int faults = 0;
    const auto run = [&](const char* name, const auto& attempt) {
        verdict total;
        for (std::uint32_t seed = first; seed - first < seeds; ++seed) {
            const verdict one = attempt(seed);
            total.saves += one.saves;
            total.alarms += one.alarms;
            if (one.fault.empty()) continue;
            ++faults;
            std::cout << one.fault << '\n' << std::flush;
        }
        std::cout << name << ": " << total.saves << " saves, " << total.alarms << " alarms\n" << std::flush;
    };
    run("good games", [](std::uint32_t seed) { return try_and_shrink(sort::good, seed); });
    run("games without their names", [](std::uint32_t seed) { return try_and_shrink(sort::unnamed, seed); });
    run("careless games", [](std::uint32_t seed) { return try_and_shrink(sort::careless, seed); });
    run("edited stories", try_edited_story);
    return faults == 0 ? 0 : 1;
}
