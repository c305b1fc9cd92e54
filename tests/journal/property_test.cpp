#include "fuzz_target.hpp"
#include "program.hpp"
#include "support/catch.hpp"

#include <cstdlib>
#include <random>

using namespace playing;

namespace {

std::uint32_t scripts_to_try() {
    const char* wanted = std::getenv("COFRAME_JOURNAL_SCRIPTS");
    return wanted ? static_cast<std::uint32_t>(std::stoul(wanted)) : 60;
}

} // namespace

TEST_CASE("a generated script that is saved after any tick plays on as if it had never stopped") {
    for (std::uint32_t seed = 0; seed < scripts_to_try(); ++seed) {
        const script played = generated_script(seed);
        const int end = world_after(played, 50).ended_on;
        INFO("seed " << seed);
        REQUIRE(first_difference(played, end < 0 ? 50 : end + 2) == "");
    }
}

TEST_CASE("whatever loads of a save with a changed digit can be played, saved and loaded again") {
    std::mt19937 random{1};
    for (std::uint32_t seed = 0; seed < 40; ++seed) {
        game g{generated_script(seed)};
        g.tick(static_cast<int>(random() % 20));
        json saved = g.j.save();
        saved["seed"] = seed;
        std::string text = saved.dump();
        for (int change = 0; change < 3; ++change) {
            const std::size_t digit = text.find_first_of("0123456789", random() % text.size());
            if (digit != std::string::npos) text[digit] = static_cast<char>('0' + random() % 10);
            INFO(text);
            CHECK_NOTHROW(
                LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()));
        }
    }
}
