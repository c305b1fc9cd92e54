#include "edited_stories.hpp"
#include "whole_games.hpp"

#include <iostream>
#include <string>
#include <string_view>

// Tries more generated games than the tests do. Given one seed, it shrinks a game that has a fault.

namespace {

using namespace whole_games;

verdict try_seed(sort what, std::uint32_t seed, bool shrinks) {
    const game_plan plan = plan_of(what, seed);
    verdict result = try_game(what, plan);
    if (result.fault.empty() || !shrinks) return result;
    const game_plan small =
        shrunk(plan, [what](const game_plan& p) { return !try_game(what, p).fault.empty(); });
    result.fault = try_game(what, small).fault + '\n' + to_string(small);
    return result;
}

} // namespace

int main(int count, char** arguments) {
    if (count != 3 && count != 4) {
        std::cerr << "usage: journal_long_run FIRST_SEED SEEDS [good|unnamed|careless|edited]\n";
        return 2;
    }
    const auto first = static_cast<std::uint32_t>(std::stoul(arguments[1]));
    const auto seeds = static_cast<std::uint32_t>(std::stoul(arguments[2]));
    int faults = 0;
    std::uint64_t saves = 0;
    const auto run = [&](std::string_view name, const auto& attempt) {
        if (count == 4 && name != arguments[3]) return;
        verdict total;
        for (std::uint32_t seed = first; seed - first < seeds; ++seed) {
            const verdict one = attempt(seed);
            total.saves += one.saves;
            total.alarms += one.alarms;
            if (one.fault.empty()) continue;
            ++faults;
            const std::size_t shown = seeds == 1 ? one.fault.size() : one.fault.find('\n');
            std::cout << name << ' ' << one.fault.substr(0, shown) << '\n' << std::flush;
        }
        saves += total.saves;
        std::cout << name << ": " << total.saves << " saves, " << total.alarms << " alarms\n" << std::flush;
    };
    run("good", [&](std::uint32_t seed) { return try_seed(sort::good, seed, seeds == 1); });
    run("unnamed", [&](std::uint32_t seed) { return try_seed(sort::unnamed, seed, seeds == 1); });
    run("careless", [&](std::uint32_t seed) { return try_seed(sort::careless, seed, seeds == 1); });
    run("edited", try_edited_story);
    return faults == 0 && saves != 0 ? 0 : 1;
}
