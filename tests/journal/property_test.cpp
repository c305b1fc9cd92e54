#include "edited_stories.hpp"
#include "fuzz_target.hpp"
#include "support/catch.hpp"
#include "whole_games.hpp"

using playing::mutated;
using whole_games::sort;
using whole_games::verdict;

namespace {

/// Requires that no seed has a fault, and gives the sums.
verdict try_seeds(std::uint32_t seeds, const std::function<verdict(std::uint32_t)>& attempt) {
    verdict total;
    for (std::uint32_t seed = 0; seed < seeds; ++seed) {
        const verdict one = attempt(seed);
        REQUIRE(one.fault == "");
        total.saves += one.saves;
        total.alarms += one.alarms;
    }
    return total;
}

/// Saves of frames in a row are much alike, so the time is better spent on more games.
verdict try_games(sort what, std::uint32_t seeds) {
    return try_seeds(seeds, [what](std::uint32_t seed) { return try_game(what, plan_of(what, seed), 6); });
}

} // namespace

TEST_CASE("whatever loads of a damaged save can be played, saved and loaded again") {
    std::string text;
    for (std::uint32_t seed = 0; seed < 150; ++seed) {
        text = mutated(seed % 4 == 0 ? "" : text, seed);
        INFO(text);
        CHECK_NOTHROW(
            LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()));
    }
}

TEST_CASE("a generated game that keeps the rules goes on the same from any save, with no problem reported") {
    CHECK(try_games(sort::good, 30).saves == 30 * 20);
}

TEST_CASE("a generated game that has dropped its names goes on the same from any save that had them") {
    CHECK(try_games(sort::unnamed, 8).saves == 8 * 15);
}

TEST_CASE("a generated game that breaks a rule goes on the same, or coframe says that it may not") {
    // Seeds take the slips in turn, so this tries each once.
    CHECK(try_games(sort::careless, static_cast<std::uint32_t>(whole_games::slip::count) - 1).alarms > 0);
}

TEST_CASE("no edit of a story repeats or loses an effect, or mistakes an answer, without a report") {
    const verdict total = try_seeds(100, whole_games::try_edited_story);
    CHECK(total.alarms > total.saves / 10);
    CHECK(total.alarms < total.saves * 2 / 3);
}

TEST_CASE("a story whose new line has taken a named line's record saves cleanly again") {
    for (const std::uint32_t seed : {2997U, 4494U, 4574U, 5231U})
        CHECK(whole_games::try_edited_story(seed).fault == "");
}
