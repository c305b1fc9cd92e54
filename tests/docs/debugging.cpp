#include "playing.hpp"

#include <coframe/trace.hpp>

#include <filesystem>
#include <fstream>

using namespace std::chrono_literals;

namespace {

coframe::task<> talk(coframe::gate& input) {
    co_await coframe::with_timeout(input.opened(), 2s);
}

} // namespace

TEST_CASE("the manual's snapshot says who holds the gate and how long is left") {
    coframe::scheduler scripts;
    coframe::gate input;
    const coframe::hold walking = input.block("walk");
    const coframe::scope town = scripts.make_scope("town");
    town.spawn(talk(input));
    play_to(scripts, 30);

    const std::string tree = to_string(scripts.snapshot());
    CHECK(tree.starts_with("frame 30\n"
                           "  scope \"town\"\n"
                           "    script 1 \"talk\", since frame 0: waits for with_timeout\n"
                           "      in talk ("));
    CHECK(tree.ends_with("      branch 0: waits for gate, held by \"walk\"\n"
                         "      branch 1: waits for time, 90 frames left\n"));
}

TEST_CASE("the manual's trace reaches its file") {
    coframe::scheduler scripts;
    std::ofstream file{"scripts.json"};
    coframe::trace_writer trace{scripts, file};
    scripts.spawn("intro", 100ms);
    scripts.update(100ms);
    trace.close();

    file.close();
    std::string text;
    std::getline(std::ifstream{"scripts.json"}, text, '\0');
    std::filesystem::remove("scripts.json");
    CHECK_THAT(text, contains("\"intro\"") && contains("\"finished\""));
}
