#include "fuzz_target.hpp"
#include "game_plan.hpp"
#include "support/catch.hpp"
#include "whole_games.hpp"

using namespace playing;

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
    for (std::uint32_t seed = 0; seed < 20; ++seed) {
        const whole_games::verdict result = whole_games::try_good_game(seed);
        REQUIRE(result.fault == "");
        CHECK(result.saves == 120);
    }
}

TEST_CASE("a generated game that breaks a rule goes on the same, or coframe says that it may not") {
    std::uint64_t alarms = 0;
    // Seeds take the slips in turn, so this tries each once.
    for (std::uint32_t seed = 0; seed + 1 < static_cast<std::uint32_t>(whole_games::slip::count); ++seed) {
        const whole_games::verdict result = whole_games::try_careless_game(seed);
        REQUIRE(result.fault == "");
        alarms += result.alarms;
    }
    CHECK(alarms > 0);
}
