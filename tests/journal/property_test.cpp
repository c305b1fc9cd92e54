#include "fuzz_target.hpp"
#include "program.hpp"
#include "support/catch.hpp"

#include <cstdlib>

using namespace playing;

namespace {

std::uint32_t scripts_to_try() {
    const char* wanted = std::getenv("COFRAME_JOURNAL_SCRIPTS");
    return wanted ? static_cast<std::uint32_t>(std::stoul(wanted)) : 30;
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

TEST_CASE("whatever loads of a damaged save can be played, saved and loaded again") {
    std::string text;
    for (std::uint32_t seed = 0; seed < 150; ++seed) {
        text = mutated(seed % 4 == 0 ? "" : text, seed);
        INFO(text);
        CHECK_NOTHROW(
            LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()));
    }
}
